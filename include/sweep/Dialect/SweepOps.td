//===- SweepOps.td - Reduce and scan -----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_SWEEPOPS_TD
#define SWEEP_DIALECT_SWEEPOPS_TD

include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "sweep/Dialect/FoldOpInterface.td"
include "sweep/Dialect/KernelOps.td"
include "sweep/Dialect/SweepBase.td"

// The verifier checks the strides, once it has checked the rank.
def Sweep_Array : AnyTypeOf<[AnyRankedTensor, AnyMemRef],
                            "ranked tensor or strided memref">;

class Sweep_FoldOp<string mnemonic, dag ownArguments, code ownDeclarations>
    : Sweep_Op<mnemonic, [
        AttrSizedOperandSegments, DestinationStyleOpInterface,
        Sweep_FoldOpInterface,
        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
        DeclareOpInterfaceMethods<ReifyRankedShapedTypeOpInterface,
                                  ["reifyResultShapes"]>]> {
  let arguments = !con((ins
    Variadic<Sweep_Array>:$inputs,
    Variadic<Sweep_Array>:$outputs,
    Variadic<AnyType>:$init,
    Variadic<AnyType>:$neutral,
    OptionalAttr<AffineMapArrayAttr>:$indexing_maps,
    UnitAttr:$commutative), ownArguments);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let regions = (region MaxSizedRegion<1>:$map, SizedRegion<1>:$combine,
                        MaxSizedRegion<1>:$finalize);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let hasCanonicalizer = 1;
  let extraClassDeclaration = ownDeclarations # [{
    ::mlir::MutableOperandRange getDpsInitsMutable() {
      return getOutputsMutable();
    }
  }];
}

def Sweep_ReduceOp : Sweep_FoldOp<"reduce",
    (ins DenseI64ArrayAttr:$dims, UnitAttr:$serial), [{
    ::llvm::SmallVector<int64_t> getFoldedDims() {
      return ::llvm::to_vector(getDims());
    }
  }]> {
  let summary = "Folds some dimensions of its inputs";
  let description = [{
    The inputs broadcast to one iteration space. `map` turns their elements at
    each point into a partial result, `combine` folds the partials along `dims`,
    and `finalize` turns each folded partial into the outputs' elements. Without
    `map` the elements are the partial's fields; without `finalize` the fields
    are the outputs.

    ```mlir
    %sum = sweep.reduce ins(%x, %mean : tensor<?x?xf32>, tensor<?x1xf32>)
                        outs(%out : tensor<?xf32>) dims = [1] commutative
      map (%a: f32, %m: f32) {
        %d = arith.subf %a, %m : f32
        %square = arith.mulf %d, %d : f32
        sweep.yield %square : f32
      }
      combine (%l: f32, %r: f32) {
        %s = arith.addf %l, %r : f32
        sweep.yield %s : f32
      }
    ```

    `combine` must be associative. It takes the earlier partial's fields, then
    the later one's. Partials keep their row-major order unless `commutative` is
    stated or proved. Outputs drop the reduced dimensions or keep them as 1, and
    are only written. `dims = []` is an elementwise map, which needs no `ins` if
    it has `indexing_maps`.

    These clauses may follow `dims`, in any order:

    | Clause | Meaning |
    |---|---|
    | `init(%v, ... : types)` | Folded in once, on the left. Each field is a scalar, or an array with one value per slice. |
    | `neutral(%z, ... : types)` | A neutral element of `combine`. Never required. |
    | `indexing_maps = [...]` | A projected permutation for each input, then optionally for each output, in place of NumPy's broadcast. A result may be the constant 0. |
    | `commutative` | `combine` commutes. |
    | `serial` | `combine` need not be associative. One thread for each output folds the elements into `init`, one at a time. |

    An empty reduced extent gives `init`, else `neutral`, else an error.
  }];
}

def Sweep_ScanOp : Sweep_FoldOp<"scan",
    (ins I64Attr:$dim, UnitAttr:$exclusive, UnitAttr:$reverse), [{
    ::llvm::SmallVector<int64_t> getFoldedDims() {
      return {getDimAttr().getInt()};
    }
    bool isScan() { return true; }
  }]> {
  let summary = "Gives every prefix of a fold along one dimension";
  let description = [{
    Output `i` along `dim` is the fold of `init` and elements `0..i`. Regions
    and clauses are those of `sweep.reduce`; `finalize` applies to each output
    and never feeds the carry.

    ```mlir
    %sums = sweep.scan ins(%x : tensor<?xi32>) outs(%out : tensor<?xi32>) dim = 0
      combine (%l: i32, %r: i32) {
        %s = arith.addi %l, %r : i32
        sweep.yield %s : i32
      }
    ```

    | Clause | Meaning |
    |---|---|
    | `exclusive` | Output `i` leaves out element `i`. Needs `init` or `neutral`. |
    | `reverse` | Flip, scan, flip. |

    On memrefs, an output may be the very same view as an input. Any other
    overlap of an output with an operand is an error.
  }];
}

def Sweep_IndexOp : Sweep_Op<"index", [Pure]> {
  let summary = "The current coordinate along one dimension";
  let description = [{
    Valid inside `map`. The coordinate is the logical one: `reverse` does not
    mirror it.

    ```mlir
    %i = sweep.index 1 : index
    ```
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntNonNegative]>:$dim);
  let results = (outs Index:$result);
  let assemblyFormat = "$dim attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Sweep_YieldOp : Sweep_Op<"yield", [
    Pure, ReturnLike, Terminator,
    ParentOneOf<["ReduceOp", "ScanOp", "PartialCombineOp"]>]> {
  let summary = "Gives a region's values";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

#endif // SWEEP_DIALECT_SWEEPOPS_TD
