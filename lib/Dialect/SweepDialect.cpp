//===- SweepDialect.cpp - Registration ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/Sweep.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace sweep;

#include "sweep/Dialect/SweepOpsDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "sweep/Dialect/SweepOpsTypes.cpp.inc"

#define GET_OP_CLASSES
#include "sweep/Dialect/SweepOps.cpp.inc"

namespace {
struct SweepInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void SweepDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "sweep/Dialect/SweepOps.cpp.inc"
      >();
  addTypes<PartialType>();
  addInterfaces<SweepInliner>();
  declarePromisedInterfaces<bufferization::BufferizableOpInterface, ReduceOp,
                            ScanOp>();
}

Operation *SweepDialect::materializeConstant(OpBuilder &builder,
                                             Attribute value, Type type,
                                             Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}
