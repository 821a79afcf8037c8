//===- CpuMath.cpp - Math that suits a CPU's vectors ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CpuMath.h"

#include "sweep/Support/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sweep;

static Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

/// A plain select gives its second operand for a NaN or for two zeros, so the
/// two orders differ only then. Their union is a NaN if either is, and -0 wins.
static void expandExtremum(Operation *op, bool isMaximum) {
  Emitter e(op);
  Type type = op->getResult(0).getType();
  unsigned width = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  Type bits = withElement(type, e.getIntegerType(width));
  auto pick = [&](Value a, Value b) {
    Val first = e.wrap(e.emit<arith::CmpFOp>(
        isMaximum ? arith::CmpFPredicate::OGT : arith::CmpFPredicate::OLT, a,
        b));
    return e.wrap(e.emit<arith::BitcastOp>(bits, Value(e.select(first, a, b))));
  };
  Val x = pick(op->getOperand(0), op->getOperand(1));
  Val y = pick(op->getOperand(1), op->getOperand(0));
  Val result = x | y;
  if (isMaximum) {
    Val magnitude = e.wrap(createScalarOrSplatConstant(
        e, e.getLoc(), bits, APInt::getSignedMaxValue(width)));
    result = result & magnitude;
    result = result | (x & y);
  }
  op->replaceAllUsesWith(e.emit<arith::BitcastOp>(type, Value(result)));
  op->erase();
}

void sweep::expandExtrema(Operation *kernel) {
  kernel->walk([](Operation *op) {
    if (isa<arith::MaximumFOp, arith::MinimumFOp>(op) &&
        isa<VectorType>(op->getResult(0).getType()))
      expandExtremum(op, isa<arith::MaximumFOp>(op));
  });
}

/// The name that the x86-64 vector function ABI gives to `op` on `type`.
static std::string getVectorName(Operation *op, VectorType type,
                                 int64_t bytes) {
  StringRef name = isa<math::PowFOp>(op) ? "pow" : op->getName().stripDialect();
  char isa = bytes == 64 ? 'e' : bytes == 32 ? 'd' : 'b';
  return ("_ZGV" + Twine(isa) + "N" + Twine(type.getNumElements()) +
          std::string(op->getNumOperands(), 'v') + "_" + name +
          (type.getElementType().isF32() ? "f" : ""))
      .str();
}

static void callVectorFunction(Operation *op, int64_t vectorBytes) {
  Emitter e(op);
  Type type = op->getResult(0).getType();
  Type element =
      getElementTypeOrSelf(type).isF64() ? e.getF64Type() : e.getF32Type();
  auto vector = dyn_cast<VectorType>(type);
  int64_t lanes = vector ? vector.getNumElements() : 1;
  int64_t width = 8 * vectorBytes / element.getIntOrFloatBitWidth();
  auto whole = VectorType::get(lanes, element),
       piece = VectorType::get(width, element);

  OpBuilder detached(e.getContext());
  LLVM::LLVMFuncOp callee = *LLVM::lookupOrCreateFn(
      detached, SymbolTable::getNearestSymbolTable(op),
      getVectorName(op, piece, vectorBytes),
      SmallVector<Type>(op->getNumOperands(), piece), piece);
  auto shuffle = [&](Value a, Value b, int64_t count,
                     function_ref<int64_t(int64_t)> from) {
    return e.createOrFold<vector::ShuffleOp>(
        a, b, llvm::map_to_vector(llvm::seq(count), from));
  };

  Values operands = op->getOperands();
  for (Value &operand : operands) {
    if (Type wide = withElement(type, element); wide != type)
      operand = e.emit<arith::ExtFOp>(wide, operand);
    operand = e.createOrFold<vector::BroadcastOp>(whole, operand);
  }
  Value result = operands.front();
  for (int64_t first = 0; first < lanes; first += width) {
    Values pieces = llvm::map_to_vector(operands, [&](Value operand) {
      return shuffle(operand, operand, width,
                     [&](int64_t lane) { return (first + lane) % lanes; });
    });
    Value computed = e.emit<LLVM::CallOp>(callee, pieces).getResult();
    computed = shuffle(computed, computed, lanes,
                       [&](int64_t lane) { return lane % width; });
    result = shuffle(result, computed, lanes, [&](int64_t lane) {
      return lane >= first ? lanes + lane : lane;
    });
  }
  if (!vector)
    result = e.emit<vector::ExtractOp>(result, 0);
  if (result.getType() != type)
    result = e.emit<arith::TruncFOp>(type, result);
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

void sweep::callVectorMath(Operation *kernel, int64_t vectorBytes) {
  kernel->walk([&](Operation *op) {
    using namespace math;
    if (isa<AcosOp, AcoshOp, AsinOp, AsinhOp, AtanOp, Atan2Op, AtanhOp, CbrtOp,
            CosOp, CoshOp, ErfOp, ErfcOp, ExpOp, Exp2Op, ExpM1Op, LogOp,
            Log10Op, Log1pOp, Log2Op, PowFOp, SinOp, SinhOp, TanOp, TanhOp>(op))
      callVectorFunction(op, vectorBytes);
  });
}
