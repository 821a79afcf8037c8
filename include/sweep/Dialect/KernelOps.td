//===- KernelOps.td - Ops inside kernels -------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_KERNELOPS_TD
#define SWEEP_DIALECT_KERNELOPS_TD

include "mlir/Dialect/LLVMIR/LLVMOpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "sweep/Dialect/SweepBase.td"

class Sweep_FieldsMatch<string partial> : RangedTypesMatchWith<
    "fields have the partial's types", partial, "fields",
    "::llvm::cast<::sweep::PartialType>($_self).getFields()">;

def Sweep_PartialMakeOp : Sweep_Op<"partial.make",
    [Pure, Sweep_FieldsMatch<"result">]> {
  let summary = "Builds a partial from its flag and fields";
  let description = [{
    The fields of an unset partial are ignored, but must not be poison.

    ```mlir
    %p = sweep.partial.make %set, (%value, %position) : !sweep.partial<f32, i64>
    ```
  }];
  let arguments = (ins I1:$set, Variadic<AnyType>:$fields);
  let results = (outs Sweep_PartialType:$result);
  let assemblyFormat = [{
    $set `,` ` ` `(` $fields `)` attr-dict `:` qualified(type($result))
  }];
  let hasFolder = 1;
}

def Sweep_PartialUnpackOp : Sweep_Op<"partial.unpack",
    [Pure, Sweep_FieldsMatch<"partial">]> {
  let summary = "Gives a partial's flag and fields";
  let description = [{
    ```mlir
    %set, %value, %position = sweep.partial.unpack %p : !sweep.partial<f32, i64>
    ```
  }];
  let arguments = (ins Sweep_PartialType:$partial);
  let results = (outs I1:$set, Variadic<AnyType>:$fields);
  let assemblyFormat = "$partial attr-dict `:` qualified(type($partial))";
  let builders = [OpBuilder<(ins "::mlir::Value":$partial), [{
    build($_builder, $_state, $_builder.getI1Type(),
          ::llvm::cast<PartialType>(partial.getType()).getFields(), partial);
  }]>];
  let hasFolder = 1;
}

def Sweep_PartialCombineOp : Sweep_Op<"partial.combine",
    [RecursiveMemoryEffects, SameOperandsAndResultType]> {
  let summary = "Combines two partials that may be unset";
  let description = [{
    If both are set, the result is the region applied to the fields of
    `earlier`, then those of `later`. Otherwise it is the one that is set, if
    any, and the region has no observable effect.

    ```mlir
    %c = sweep.partial.combine %a, %b : !sweep.partial<f32> {
    ^bb0(%l: f32, %r: f32):
      %m = arith.maximumf %l, %r : f32
      sweep.yield %m : f32
    }
    ```
  }];
  let arguments = (ins Sweep_PartialType:$earlier, Sweep_PartialType:$later);
  let results = (outs Sweep_PartialType:$result);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = [{
    $earlier `,` $later attr-dict `:` qualified(type($result)) $body
  }];
  let hasRegionVerifier = 1;
}

def Sweep_PartialStoreOp : Sweep_Op<"partial.store"> {
  let summary = "Stores a partial in an array of them";
  let description = [{
    `array` is aligned to 16 bytes. Its elements are laid out as a C struct of
    the fields and a one-byte flag. An array in workgroup memory states its
    `capacity`, which lets `sweep-widen-flags` arrange it differently within the
    same bytes.

    ```mlir
    sweep.partial.store %p, %array[%i] capacity 8
        : !sweep.partial<f64>, !llvm.ptr<3>
    ```
  }];
  let arguments = (ins Sweep_PartialType:$partial,
                       Arg<LLVM_AnyPointer, "", [MemWrite]>:$array, I64:$index,
                       OptionalAttr<I64Attr>:$capacity);
  let assemblyFormat = [{
    $partial `,` $array `[` $index `]` (`capacity` $capacity^)? attr-dict `:`
    qualified(type($partial)) `,` qualified(type($array))
  }];
}

def Sweep_PartialLoadOp : Sweep_Op<"partial.load"> {
  let summary = "Loads what `sweep.partial.store` stored";
  let description = [{
    ```mlir
    %p = sweep.partial.load %array[%i] : !sweep.partial<f64>, !llvm.ptr<1>
    ```
  }];
  let arguments = (ins Arg<LLVM_AnyPointer, "", [MemRead]>:$array, I64:$index,
                       OptionalAttr<I64Attr>:$capacity);
  let results = (outs Sweep_PartialType:$partial);
  let assemblyFormat = [{
    $array `[` $index `]` (`capacity` $capacity^)? attr-dict `:`
    qualified(type($partial)) `,` qualified(type($array))
  }];
}

def Sweep_BroadcastIndexOp : Sweep_Op<"broadcast_index",
    [Pure, AttrSizedOperandSegments]> {
  let summary = "One operand's offset at a linear index";
  let description = [{
    Splits `base + delta` into row-major coordinates over `extents`, and gives
    the sum of each coordinate times its stride. A stride of zero extrudes the
    operand along that dimension. An index beyond the extents gives an unspecified
    offset, and never traps.

    `base` is the start of a tile and may be any non-negative value. `delta` is
    the position within the tile, from 0 to 2^30 - 1.

    ```mlir
    %offset = sweep.broadcast_index %base + %delta
        extents [%rows, %columns] strides [%one, %zero]
    ```
  }];
  let arguments = (ins I64:$base, I32:$delta, Variadic<I64>:$extents,
                       Variadic<I64>:$strides);
  let results = (outs I64:$offset);
  let assemblyFormat = [{
    $base `+` $delta `extents` ` ` `[` $extents `]` `strides` ` ` `[` $strides `]`
    attr-dict
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    static constexpr int64_t kDeltaLimit = int64_t{1} << 30;
  }];
}

#endif // SWEEP_DIALECT_KERNELOPS_TD
