//===- Passes.td - Sweep's passes --------------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_PASSES_TD
#define SWEEP_PASSES_TD

include "mlir/Pass/PassBase.td"

def SweepImport : Pass<"sweep-import"> {
  let summary = "Converts linalg's reductions, and the ops around them";
  let description = [{
    Takes `linalg.reduce`, `linalg.softmax` and `linalg.generic` with reduction
    iterators, on tensors or memrefs. It also takes the elementwise ops, fills,
    broadcasts and transposes that reach a fold, directly or through reshapes
    and each other. Any other op is left alone.

    A body is split into `map` and `combine`, and `outs` becomes `init`. A body
    that is not known to be associative becomes a `serial` reduction, with a
    remark that says why. [linalg.md](linalg.md) lists the known forms.
  }];
  let options = [
    Option<"strict", "strict", "bool", "false",
           "A body that cannot be regrouped is an error">,
    Option<"all", "all", "bool", "false",
           "Convert every linalg op, even a matmul, or fail">
  ];
  let dependentDialects = [
    "::sweep::SweepDialect", "::mlir::bufferization::BufferizationDialect",
    "::mlir::complex::ComplexDialect", "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::tensor::TensorDialect"
  ];
}

def SweepFuse : Pass<"sweep-fuse"> {
  let summary = "Merges folds with the elementwise ops around them";
  let description = [{
    - An elementwise producer moves into the `map` of its readers, if that
      saves memory traffic. One that a reader would broadcast stays, unless it
      only copies or converts. So does one of over 16 ops with several readers.
    - An elementwise op that reads only one fold's outputs moves into that
      fold's `finalize`.
    - Independent reductions of one source along the same dimensions become one
      reduction of a tuple.

    On memrefs, an intermediate must be a `memref.alloc` with one writer, and no
    op moves past another whose memory it may share.
  }];
  let options = [
    Option<"checkedOverlap", "checked-overlap", "bool", "false",
           "A call is refused if a reduction's output overlaps its input, so "
           "fuse even where two arguments might">
  ];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::memref::MemRefDialect",
    "::mlir::tensor::TensorDialect"
  ];
}

def SweepBufferize : Pass<"sweep-bufferize", "::mlir::ModuleOp"> {
  let summary = "Runs one-shot bufferization with Sweep's calling convention";
  let description = [{
    Tensor arguments become row-major memrefs that are never written, even if
    they are the `outs` of an op. Results become row-major memrefs too.
  }];
  let dependentDialects = [
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::memref::MemRefDialect"
  ];
}

def SweepChain : Pass<"sweep-chain"> {
  let summary = "Marks neighbouring folds that can take turns on each row";
  let description = [{
    A chain is a reduction or scan of the last dimensions, on memrefs, and the
    folds and maps after it that read one of its arrays again. No row may depend
    on another. They get the same `sweep.chain` number.

    On a CPU, `sweep-schedule` makes a chain one kernel, which takes a few rows
    through all its ops while they are in the cache. Run no pass between the two
    that adds or moves memory accesses.
  }];
}

def SweepLowerToLoops : Pass<"sweep-lower-to-loops"> {
  let summary = "Lowers reduce and scan on memrefs to serial loops";
  let description = [{
    This is the reference behind `sweep-run --check`. It visits the elements in
    order, keeps floating-point partials in f64, and shares no code with the
    schedules.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::complex::ComplexDialect",
    "::mlir::math::MathDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

class SweepTargetPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let options = [
    Option<"target", "target", "std::string", [{"host"}],
           "The target, such as host, cuda:sm_90 or opencl:cpu">,
    Option<"scheduleFor", "schedule-for", "std::string", "",
           "Use this target's schedules instead">,
    ListOption<"tuning", "tuning", "std::string",
               "Settings such as scan-loads=8, which override the chip's">
  ];
}

def SweepSchedule : SweepTargetPass<"sweep-schedule"> {
  let summary = "Turns reduce and scan on memrefs into kernels and launches";
  let description = [{
    Each op becomes `gpu.func` kernels and the host code that launches one of
    them. With static shapes and strides the plan is made now and folded into
    the kernels. Otherwise the host code calls `sweep_plan`, the same planner.

    Scratch memory is a `memref.alloc`. Counters live in the zero-initialised
    global `@sweep_control`, and every kernel leaves them zero.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::complex::ComplexDialect",
    "::mlir::gpu::GPUDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

def SweepPrintPlan : SweepTargetPass<"sweep-print-plan"> {
  let summary = "Prints the plan that `sweep-schedule` would follow";
  let description = [{
    For static shapes and strides this is the kernel, grid and scratch size. For
    dynamic ones it is the kernels that a call chooses from.
  }];
  let dependentDialects = ["::mlir::memref::MemRefDialect"];
}

def SweepSelectPartials : Pass<"sweep-select-partials"> {
  let summary = "Combines optional partials with selects, not branches";
  let description = [{
    Each `sweep.partial.combine` becomes its operator and at most two selects
    for each field; a flag known to be set needs none. An operator that may trap
    stays under one `scf.if`, and runs only when both operands are set.

    An innermost loop that sets its running partial on every trip has the first
    trip peeled. The rest of the loop then chains the bare operator, with no
    flag and no select.
  }];
  let dependentDialects = ["::mlir::scf::SCFDialect"];
  let statistics = [
    Statistic<"numCombines", "combines", "Combines turned into selects">,
    Statistic<"numLoops", "loops", "Loops that no longer carry a flag">
  ];
}

def SweepWidenFlags : Pass<"sweep-widen-flags"> {
  let summary = "Makes stores of partials write their padding";
  let description = [{
    Lowers `sweep.partial.store` and `sweep.partial.load`. The flag becomes the
    widest aligned integer, up to 64 bits, that fits the padding after the
    fields. Any padding that remains, between fields too, is written as zeros.
    A partial keeps its size.

    With `workgroup-flag-bits=8`, an array in workgroup memory has no padding
    for a flag to fill: its one-byte flags follow all of its values.
  }];
  let options = [
    Option<"workgroupFlagBits", "workgroup-flag-bits", "unsigned", "64",
           "The widest flag in workgroup memory: 8, 16, 32 or 64">
  ];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::complex::ComplexDialect"
  ];
}

def SweepExpandBroadcast : Pass<"sweep-expand-broadcast"> {
  let summary = "Indexes broadcast operands without dividing";
  let description = [{
    Expands `sweep.broadcast_index`. Dimensions that an operand walks as one are
    merged, so an operand of the full shape takes the index as it is, and a
    scalar takes nothing. Each boundary that remains costs one 32-bit multiply
    by an inverse, an add and a shift.

    The tile's 64-bit base is decoded where it is defined, outside the loops
    that use it. The inverse of a kernel argument is computed at the launch.
  }];
  let dependentDialects = ["::mlir::math::MathDialect"];
}

def SweepLowerKernelOps : Pass<"sweep-lower-kernel-ops"> {
  let summary = "Lowers whatever the three rewrites left";
  let description = [{
    This is the plain form that the rewrites improve on: a combine branches on
    both flags, a flag is stored as one byte, and a broadcast index divides in
    64 bits for each dimension. Partials become their flag and fields, so only
    upstream dialects remain.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::complex::ComplexDialect",
    "::mlir::scf::SCFDialect"
  ];
}

#endif // SWEEP_PASSES_TD
