//===- FoldOpInterface.td - What both folds share ----------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_DIALECT_FOLDOPINTERFACE_TD
#define SWEEP_DIALECT_FOLDOPINTERFACE_TD

include "mlir/IR/OpBase.td"

def Sweep_FoldOpInterface : OpInterface<"FoldOpInterface"> {
  let cppNamespace = "::sweep";
  let description = [{
    A fold of the iteration space that its inputs span, along some of its
    dimensions.
  }];
  let methods = [
    InterfaceMethod<"", "::mlir::OperandRange", "getInputs">,
    InterfaceMethod<"", "::mlir::OperandRange", "getOutputs">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getOutputsMutable">,
    InterfaceMethod<"", "::mlir::OperandRange", "getInit">,
    InterfaceMethod<"", "::mlir::OperandRange", "getNeutral">,
    InterfaceMethod<"", "::mlir::ArrayAttr", "getIndexingMapsAttr">,
    InterfaceMethod<"", "bool", "getCommutative">,
    InterfaceMethod<"", "::mlir::Region &", "getMap">,
    InterfaceMethod<"", "::mlir::Region &", "getCombine">,
    InterfaceMethod<"", "::mlir::Region &", "getFinalize">,
    InterfaceMethod<"The reduced dimensions, or the scanned one.",
                    "::llvm::SmallVector<int64_t>", "getFoldedDims">,
    InterfaceMethod<"", "bool", "isScan", (ins), "", "return false;">,
    InterfaceMethod<"", "bool", "getSerial", (ins), "", "return false;">,
    InterfaceMethod<"", "bool", "getExclusive", (ins), "", "return false;">,
    InterfaceMethod<"", "bool", "getReverse", (ins), "", "return false;">,
  ];
  let extraClassDeclaration = [{
    /// The types of a partial result's fields.
    ::llvm::SmallVector<::mlir::Type> getPartialTypes();

    /// The number of dimensions of the iteration space.
    int64_t getRank();
    bool isFolded(int64_t dim);
    bool isInput(::mlir::OpOperand &operand);
    bool isOutput(::mlir::OpOperand &operand);

    /// The inputs, outputs, and `init` operands with one value per slice.
    ::llvm::SmallVector<::mlir::OpOperand *> getShapedOperands();

    /// For each dimension of `operand`, the iteration dimension that indexes
    /// it, or kUnitDim if it must have extent 1.
    ::llvm::SmallVector<int64_t> getIterationDims(::mlir::OpOperand &operand);
    static constexpr int64_t kUnitDim = -1;

    /// Whether an extent of 1 in `operand` repeats along its dimension.
    bool extrudes(::mlir::OpOperand &operand);

    /// The iteration space's extents, as far as the operands' types give them.
    ::llvm::SmallVector<int64_t> getStaticShape();

    /// "input 1", "output 0" or "init 2", for messages.
    std::string describe(::mlir::OpOperand &operand);
  }];
}

#endif // SWEEP_DIALECT_FOLDOPINTERFACE_TD
