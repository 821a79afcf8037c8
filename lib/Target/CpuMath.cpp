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
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace sweep;

static Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

/// Floats of one sign are ordered as their bits are. In the integer order used
/// here, the greater operand is the answer if it is a NaN or has the winning
/// sign, and otherwise the lesser one is.
static void expandExtremum(Operation *op, bool isMaximum) {
  Emitter e(op);
  Type type = op->getResult(0).getType();
  auto element = cast<FloatType>(getElementTypeOrSelf(type));
  Type bits = withElement(type, e.getIntegerType(element.getWidth()));
  Value a = e.emit<arith::BitcastOp>(bits, op->getOperand(0));
  Value b = e.emit<arith::BitcastOp>(bits, op->getOperand(1));
  Value greater = isMaximum ? Value(e.emit<arith::MaxUIOp>(a, b))
                            : e.emit<arith::MaxSIOp>(a, b);
  Value lesser = isMaximum ? Value(e.emit<arith::MinUIOp>(a, b))
                           : e.emit<arith::MinSIOp>(a, b);
  Value worst = createScalarOrSplatConstant(
      e, e.getLoc(), bits,
      APFloat::getInf(element.getFloatSemantics(), /*Negative=*/isMaximum)
          .bitcastToAPInt());
  Value wins = e.emit<arith::CmpIOp>(isMaximum ? arith::CmpIPredicate::sgt
                                               : arith::CmpIPredicate::ugt,
                                     greater, worst);
  op->replaceAllUsesWith(e.emit<arith::BitcastOp>(
      type, Value(e.select(e.wrap(wins), greater, lesser))));
  op->erase();
}

void sweep::expandExtrema(Operation *kernel) {
  kernel->walk([](Operation *op) {
    if (isa<arith::MaximumFOp, arith::MinimumFOp>(op) &&
        isa<VectorType>(op->getResult(0).getType()))
      expandExtremum(op, isa<arith::MaximumFOp>(op));
  });
}

/// 2^n times a Taylor series in the rest. Within 1 ulp, subnormal results too.
static Value emitExp(Emitter &e, Value x) {
  Type type = x.getType(), bits = withElement(type, e.getI32Type());
  auto constant = [&](double value) {
    return createScalarOrSplatConstant(e, e.getLoc(), type,
                                       APFloat(static_cast<float>(value)));
  };
  auto fma = [&](Value a, Value b, Value c) -> Value {
    return e.emit<math::FmaOp>(a, b, c);
  };
  // Beyond these the result is 0 or infinity. A NaN passes.
  for (auto [beyond, limit] : {std::pair{arith::CmpFPredicate::OLT, -104},
                               {arith::CmpFPredicate::OGT, 89}}) {
    Value bound = constant(limit);
    x = e.select(e.wrap(e.emit<arith::CmpFOp>(beyond, x, bound)), bound, x);
  }

  // Adding this rounds to an integer, which the low bits then hold.
  Value rounder = constant(0x1.8p23);
  Value rounded = fma(x, constant(llvm::numbers::log2e), rounder);
  Value n = e.emit<arith::SubFOp>(rounded, rounder);
  constexpr float kLn2High = llvm::numbers::ln2f;
  Value rest = fma(n, constant(-kLn2High), x);
  rest = fma(n, constant(kLn2High - llvm::numbers::ln2), rest);
  Value series = constant(1. / 5040);
  for (double factorial : {720, 120, 24, 6, 2, 1, 1})
    series = fma(series, rest, constant(1 / factorial));

  // 2^n may be out of range where its two halves are not.
  constexpr int64_t kRounderBits = 0x4B400000, kBias = 127, kFraction = 23;
  Val exponents = e.wrap(e.emit<arith::BitcastOp>(bits, rounded)) -
                  (kRounderBits - 2 * kBias);
  Val half = exponents >> 1;
  for (Val exponent : {half, exponents - half})
    series = e.emit<arith::MulFOp>(
        series, e.emit<arith::BitcastOp>(type, Value(exponent << kFraction)));
  return series;
}

void sweep::expandExp(Operation *kernel) {
  kernel->walk([](math::ExpOp op) {
    Type type = op.getType();
    if (getElementTypeOrSelf(type).isF64())
      return;
    Emitter e(op);
    Value x = op.getOperand();
    Type wide = withElement(type, e.getF32Type());
    x = emitExp(e, wide == type ? x : e.emit<arith::ExtFOp>(wide, x));
    op.replaceAllUsesWith(wide == type ? x : e.emit<arith::TruncFOp>(type, x));
    op.erase();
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
