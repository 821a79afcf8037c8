//===- SweepBase.td - The dialect and its type -------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_SWEEPBASE_TD
#define SWEEP_DIALECT_SWEEPBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Sweep_Dialect : Dialect {
  let name = "sweep";
  let cppNamespace = "::sweep";
  let summary = "Reduce and scan with any associative operator";
  let description = [{
    `sweep.reduce` and `sweep.scan` state what to fold. The `sweep.partial.*`
    ops and `sweep.broadcast_index` appear in the kernels that `sweep-schedule`
    makes of them, and are what the three rewrites work on.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let useDefaultTypePrinterParser = 1;
  let hasConstantMaterializer = 1;
}

class Sweep_Op<string mnemonic, list<Trait> traits = []>
    : Op<Sweep_Dialect, mnemonic, traits>;

def Sweep_PartialType : TypeDef<Sweep_Dialect, "Partial"> {
  let mnemonic = "partial";
  let summary = "an optional partial result";
  let description = [{
    A tuple of fields and a flag that says whether they hold a partial result.
    An unset partial stands in for the neutral element that an operator lacks.
  }];
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$fields);
  let assemblyFormat = "`<` $fields `>`";
  let genVerifyDecl = 1;
}

#endif // SWEEP_DIALECT_SWEEPBASE_TD
