//===- ExpandBroadcast.cpp - Indexing without division --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An operand's offset is linear in the index and in its quotient at each
// boundary between two runs of dimensions, so no remainder is needed:
//
//   offset = index * s[0] + sum of q[k] * (s[k + 1] - e[k] * s[k])
//
// The tile's base is decoded once. Within the tile, each quotient is the carry
// out of the base's coordinate, which fits 32 bits whatever the extents.
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/Sweep.h"
#include "sweep/Passes.h"
#include "sweep/Support/Emitter.h"
#include "sweep/Support/Inverse.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace sweep {
#define GEN_PASS_DEF_SWEEPEXPANDBROADCAST
#include "sweep/Passes.h.inc"
} // namespace sweep

using namespace mlir;
using namespace sweep;

namespace {
/// Dimensions that the operand walks as one.
struct Run {
  Values extents;
  Value stride;
};

/// The two words of an Inverse, for numerators below 2^31.
using InverseWords = std::array<Value, 2>;

class ExpandBroadcast
    : public sweep::impl::SweepExpandBroadcastBase<ExpandBroadcast> {
  void runOnOperation() override {
    getOperation()->walk([&](BroadcastIndexOp op) { expand(op); });
    passedInverses.clear();
  }

  void expand(BroadcastIndexOp op);
  InverseWords getInverse(Emitter &e, ValueRange extents);

  /// By the kernel's body and its arguments' numbers.
  std::map<std::pair<Block *, SmallVector<unsigned>>, InverseWords>
      passedInverses;
};
} // namespace

static bool isProduct(Value product, Value a, Value b) {
  std::optional<int64_t> x = getConstantIntValue(a), y = getConstantIntValue(b);
  if (x == 0 || y == 0)
    return isZeroInteger(product);
  if (x && y)
    return getConstantIntValue(product) ==
           static_cast<int64_t>(static_cast<uint64_t>(*x) * *y);
  auto multiply = product.getDefiningOp<arith::MulIOp>();
  return (x == 1 && product == b) || (y == 1 && product == a) ||
         (multiply && ((multiply.getLhs() == a && multiply.getRhs() == b) ||
                       (multiply.getLhs() == b && multiply.getRhs() == a)));
}

/// Innermost first.
static SmallVector<Run> findRuns(BroadcastIndexOp op) {
  SmallVector<Run> runs;
  Value innerExtent, innerStride;
  for (size_t dim : llvm::reverse(llvm::seq(op.getExtents().size()))) {
    Value extent = op.getExtents()[dim], stride = op.getStrides()[dim];
    if (isOneInteger(extent))
      continue;
    if (runs.empty() || !isProduct(stride, innerExtent, innerStride))
      runs.push_back({{}, stride});
    runs.back().extents.push_back(extent);
    innerExtent = extent;
    innerStride = stride;
  }
  return runs;
}

static Val multiplyExtents(Emitter &e, ValueRange extents) {
  Val product = e.i64(1);
  for (Value extent : extents)
    product = product * e.wrap(extent);
  return product.max(1);
}

/// A tile cannot wrap a larger extent twice, so that counts as this one.
static Val getDivisor(Val extent) {
  return extent.min(BroadcastIndexOp::kDeltaLimit);
}

static InverseWords computeInverse(Emitter &e, ValueRange extents) {
  Val divisor = getDivisor(multiplyExtents(e, extents));
  auto bitWidth = [&](Val x) {
    return e.i32(32) -
           e.wrap(e.createOrFold<math::CountLeadingZerosOp>(Value(x)));
  };
  auto divideScaled = [&](Val x, Val) {
    return ((x.toI64() << 32) / divisor).toI32();
  };
  auto inverse = Inverse<Val>::of(divisor.toI32(), bitWidth, divideScaled);
  return {inverse.multiplier, inverse.shift};
}

/// Where the extents are a kernel's arguments, the launch computes the inverse.
InverseWords ExpandBroadcast::getInverse(Emitter &e, ValueRange extents) {
  auto kernel = e.getBlock()->getParent()->getParentOfType<gpu::GPUFuncOp>();
  SmallVector<unsigned> arguments;
  for (Value extent : extents)
    if (auto argument = dyn_cast<BlockArgument>(extent);
        kernel && argument && argument.getOwner() == &kernel.front() &&
        argument.getArgNumber() < kernel.getNumArguments())
      arguments.push_back(argument.getArgNumber());
  if (arguments.size() != extents.size())
    return computeInverse(e, extents);
  auto known = passedInverses.find({&kernel.front(), arguments});
  if (known != passedInverses.end())
    return known->second;

  SmallVector<gpu::LaunchFuncOp> launches;
  if (auto uses = SymbolTable::getSymbolUses(kernel, getOperation()))
    for (const SymbolTable::SymbolUse &use : *uses)
      launches.push_back(dyn_cast<gpu::LaunchFuncOp>(use.getUser()));
  if (launches.empty() || llvm::is_contained(launches, gpu::LaunchFuncOp()))
    return computeInverse(e, extents);

  for (gpu::LaunchFuncOp launch : launches) {
    Emitter host(launch);
    InverseWords inverse = computeInverse(
        host, llvm::map_to_vector(arguments, [&](unsigned number) {
          return launch.getKernelOperand(number);
        }));
    launch.getKernelOperandsMutable().append(inverse);
  }
  auto addArgument = [&] {
    unsigned number = kernel.getNumArguments();
    (void)kernel.insertArgument(number, e.getI32Type(), {}, e.getLoc());
    return kernel.getArgument(number);
  };
  return passedInverses[{&kernel.front(), arguments}] = {addArgument(),
                                                         addArgument()};
}

/// Moves what computes `value` ahead of `loop`, if the loop does not change it.
static bool hoist(Value value, Operation *loop) {
  if (!loop->isAncestor(value.getParentBlock()->getParentOp()))
    return true;
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumRegions() != 0 || !isPure(op) ||
      !llvm::all_of(op->getOperands(), [&](Value v) { return hoist(v, loop); }))
    return false;
  op->moveBefore(loop);
  return true;
}

/// The outermost loop around `op` in which only its delta changes, or `op`.
static Operation *findTileScope(BroadcastIndexOp op) {
  Values invariants = {op.getBase()};
  llvm::append_range(invariants, op.getExtents());
  llvm::append_range(invariants, op.getStrides());
  Operation *scope = op;
  for (Operation *parent = op->getParentOp();
       parent && !parent->hasTrait<OpTrait::IsIsolatedFromAbove>();
       parent = parent->getParentOp()) {
    if (!isa<LoopLikeOpInterface>(parent))
      continue;
    if (!llvm::all_of(invariants, [&](Value v) { return hoist(v, parent); }))
      break;
    scope = parent;
  }
  return scope;
}

void ExpandBroadcast::expand(BroadcastIndexOp op) {
  Emitter once(findTileScope(op)), each(op);
  SmallVector<Run> runs = findRuns(op);
  Val base = once.wrap(op.getBase()), baseOffset = once.i64(0);
  // `once` may be the op's own position, so finish it before using `each`.
  struct Boundary {
    Val start, jump;
    InverseWords inverse;
  };
  SmallVector<Boundary> boundaries;
  for (auto [run, next] :
       llvm::zip(runs, llvm::drop_begin(runs, !runs.empty()))) {
    Val extent = multiplyExtents(once, run.extents),
        stride = once.wrap(run.stride);
    Val divisor = getDivisor(extent), outer = base / extent;
    Val coordinate = base - outer * extent;
    baseOffset = baseOffset + coordinate * stride;
    base = outer;
    Val start = divisor - divisor.min(extent - coordinate);
    boundaries.push_back({start.toI32(),
                          once.wrap(next.stride) - extent * stride,
                          getInverse(once, run.extents)});
  }
  if (!runs.empty())
    baseOffset = baseOffset + base * once.wrap(runs.back().stride);

  Val quotient = each.wrap(op.getDelta()), offset = each.wrap(baseOffset);
  if (!runs.empty())
    offset = offset + quotient.toI64() * each.wrap(runs.front().stride);
  for (const Boundary &boundary : boundaries) {
    Inverse<Val> inverse = {each.wrap(boundary.inverse[0]),
                            each.wrap(boundary.inverse[1])};
    Val n = quotient + boundary.start;
    Val high = each.wrap(
        each.emit<arith::MulUIExtendedOp>(n, inverse.multiplier).getHigh());
    quotient = inverse.divideSmall(n, high);
    offset = offset + quotient.toI64() * boundary.jump;
  }
  op.replaceAllUsesWith(Value(offset));
  op.erase();
}
