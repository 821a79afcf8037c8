//===- OperatorAnalysis.cpp - Facts about a region ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/OperatorAnalysis.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

static bool anyOp(Region &region, function_ref<bool(Operation *)> predicate) {
  return region
      .walk([&](Operation *op) {
        return predicate(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

bool sweep::isScalarOp(Operation *op) {
  auto isArray = llvm::IsaPred<TensorType, BaseMemRefType>;
  return llvm::none_of(op->getOperandTypes(), isArray) &&
         llvm::none_of(op->getResultTypes(), isArray) &&
         (isa<scf::IfOp, cf::AssertOp>(op) ||
          (op->getNumRegions() == 0 && isMemoryEffectFree(op)));
}

bool sweep::mayTrap(Region &region) {
  return anyOp(region, [](Operation *op) {
    // Upstream calls some of these pure, though they divide.
    if (isa<arith::RemSIOp, arith::RemUIOp, arith::FloorDivSIOp>(op)) {
      APInt divisor;
      return !matchPattern(op->getOperand(1), m_ConstantInt(&divisor)) ||
             divisor.isZero() || divisor.isAllOnes();
    }
    if (isa<math::IPowIOp>(op))
      return true;
    // The walk reaches the ops inside an scf.if by itself.
    return op->getNumRegions() == 0 && !isPure(op);
  });
}

bool sweep::rounds(Region &region) {
  return anyOp(region, [](Operation *op) {
    if (isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp>(op))
      return true;
    if (isa<math::AbsFOp, math::CopySignOp, complex::CreateOp, complex::ReOp,
            complex::ImOp, complex::ConstantOp>(op))
      return false;
    StringRef dialect = op->getName().getDialectNamespace();
    StringRef name = op->getName().getStringRef();
    bool computes = dialect == "math" || dialect == "complex" ||
                    name == "vector.fma" || name == "vector.reduction";
    return computes && llvm::any_of(op->getResultTypes(), [](Type type) {
             return isa<FloatType, ComplexType>(getElementTypeOrSelf(type));
           });
  });
}

namespace {
/// Decides whether one value equals another with the two partials swapped.
class MirrorProof {
public:
  explicit MirrorProof(Block &body) : body(body) {}

  bool mirrors(Value a, Value b) {
    if (auto known = proved.find({a, b}); known != proved.end())
      return known->second;
    bool result = prove(a, b);
    return proved[{a, b}] = result;
  }

private:
  bool prove(Value a, Value b) {
    if (a.getParentBlock() != &body || b.getParentBlock() != &body)
      return a == b;
    auto resultA = dyn_cast<OpResult>(a), resultB = dyn_cast<OpResult>(b);
    if (!resultA || !resultB) {
      unsigned count = body.getNumArguments();
      auto argument = dyn_cast<BlockArgument>(a);
      return argument &&
             b == body.getArgument((argument.getArgNumber() + count / 2) %
                                   count);
    }
    Operation *x = resultA.getOwner(), *y = resultB.getOwner();
    if (x->getName() != y->getName() || x->getNumRegions() != 0 ||
        x->getAttrDictionary() != y->getAttrDictionary() ||
        resultA.getResultNumber() != resultB.getResultNumber() ||
        a.getType() != b.getType())
      return false;
    auto mirrored = [&](Value p, Value q) { return mirrors(p, q); };
    if (llvm::equal(x->getOperands(), y->getOperands(), mirrored))
      return true;
    return (x->hasTrait<OpTrait::IsCommutative>() || isa<complex::AddOp>(x)) &&
           llvm::equal(x->getOperands(), llvm::reverse(y->getOperands()),
                       mirrored);
  }

  Block &body;
  DenseMap<std::pair<Value, Value>, bool> proved;
};
} // namespace

bool sweep::isCommutative(FoldOpInterface op) {
  if (op.getCommutative() || op.getSerial())
    return op.getCommutative();
  Region &combine = op.getCombine();
  // An assertion or a division may tell the orders apart by trapping.
  if (mayTrap(combine))
    return false;
  MirrorProof proof(combine.front());
  return llvm::all_of(combine.front().getTerminator()->getOperands(),
                      [&](Value field) { return proof.mirrors(field, field); });
}
