//===- LowerKernelOps.cpp - The form that the rewrites improve ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CombineSides.h"
#include "PartialMemory.h"
#include "sweep/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Transforms/DialectConversion.h"

namespace sweep {
#define GEN_PASS_DEF_SWEEPLOWERKERNELOPS
#include "sweep/Passes.h.inc"
} // namespace sweep

using namespace mlir;
using namespace sweep;

static void lowerWithBranches(PartialCombineOp op) {
  CombineSides sides(op);
  auto ifEarlier = [&] {
    return sides.e.ifElse(
        sides.later.set, [&] { return sides.applyOperator(); },
        [&] { return sides.earlier.fields; });
  };
  sides.replaceWith(sides.e.ifElse(sides.earlier.set, ifEarlier,
                                   [&] { return sides.later.fields; }));
}

static void lowerWithDivision(BroadcastIndexOp op) {
  Emitter e(op);
  Val index = e.wrap(op.getBase()) + e.wrap(op.getDelta()).toI64();
  Val offset = e.i64(0);
  for (size_t dim = op.getExtents().size() - 1; dim > 0; --dim) {
    Val extent = e.wrap(op.getExtents()[dim]).max(1);
    offset = offset + index % extent * e.wrap(op.getStrides()[dim]);
    index = index / extent;
  }
  op.replaceAllUsesWith(
      Value(offset + index * e.wrap(op.getStrides().front())));
  op.erase();
}

namespace {
struct ConvertMake : OpConversionPattern<PartialMakeOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(PartialMakeOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithMultiple(op, {Values(adaptor.getOperands())});
    return success();
  }
};

struct ConvertUnpack : OpConversionPattern<PartialUnpackOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(PartialUnpackOp op, OneToNOpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOp(op, adaptor.getPartial());
    return success();
  }
};

/// Canonicalization turns an scf.if of partials into one.
struct ConvertSelect : OpConversionPattern<arith::SelectOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::SelectOp op, OneToNOpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Values chosen;
    for (auto [first, second] :
         llvm::zip_equal(adaptor.getTrueValue(), adaptor.getFalseValue()))
      chosen.push_back(arith::SelectOp::create(rewriter, op.getLoc(),
                                               adaptor.getCondition().front(),
                                               first, second));
    rewriter.replaceOpWithMultiple(op, {chosen});
    return success();
  }
};
} // namespace

static LogicalResult splitPartials(Operation *root) {
  MLIRContext *context = root->getContext();
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  converter.addConversion([&](PartialType type, SmallVectorImpl<Type> &parts) {
    parts.push_back(IntegerType::get(context, 1));
    llvm::append_range(parts, type.getFields());
    return success();
  });

  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([&](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    return converter.isLegal(op) &&
           (!function ||
            converter.isSignatureLegal(function.getFunctionType()));
  });
  RewritePatternSet patterns(context);
  patterns.add<ConvertMake, ConvertUnpack, ConvertSelect>(converter, context);
  scf::populateSCFStructuralTypeConversions(converter, patterns);
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns,
                                                                 converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  return applyPartialConversion(root, target, std::move(patterns));
}

namespace {
struct LowerKernelOps : sweep::impl::SweepLowerKernelOpsBase<LowerKernelOps> {
  void runOnOperation() override {
    lowerPartialMemory(getOperation(), {.writePadding = false});
    getOperation()->walk([](Operation *op) {
      if (auto combine = dyn_cast<PartialCombineOp>(op))
        lowerWithBranches(combine);
      else if (auto index = dyn_cast<BroadcastIndexOp>(op))
        lowerWithDivision(index);
    });
    if (failed(splitPartials(getOperation())))
      signalPassFailure();
  }
};
} // namespace
