//===- CombineSides.h - The parts of a partial combine ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_REWRITES_COMBINESIDES_H
#define SWEEP_LIB_REWRITES_COMBINESIDES_H

#include "sweep/Dialect/Sweep.h"
#include "sweep/Support/Emitter.h"

#include "mlir/IR/IRMapping.h"

namespace sweep {

/// Emits `block` with `arguments`, and gives what it yields.
inline Values cloneBlock(Emitter &e, mlir::Block &block,
                         mlir::ValueRange arguments) {
  mlir::IRMapping mapping;
  mapping.map(block.getArguments(), arguments);
  for (mlir::Operation &op : block.without_terminator())
    e.clone(op, mapping);
  return llvm::map_to_vector(
      block.getTerminator()->getOperands(),
      [&](mlir::Value value) { return mapping.lookupOrDefault(value); });
}

struct Unpacked {
  Unpacked(Emitter &e, mlir::Value partial) {
    e.createOrFold<PartialUnpackOp>(fields, partial);
    set = e.wrap(fields.front());
    fields.erase(fields.begin());
  }

  Val set;
  Values fields;
};

/// A `sweep.partial.combine` while it is being replaced.
struct CombineSides {
  explicit CombineSides(PartialCombineOp op)
      : op(op), e(op), earlier(e, op.getEarlier()), later(e, op.getLater()) {}

  Values applyOperator() {
    Values both = earlier.fields;
    both.append(later.fields);
    return cloneBlock(e, op.getBody().front(), both);
  }

  void replaceWith(mlir::ValueRange fields) {
    op->replaceAllUsesWith(
        e.emit<PartialMakeOp>(op.getType(), earlier.set | later.set, fields));
    op.erase();
  }

  PartialCombineOp op;
  Emitter e;
  Unpacked earlier, later;
};

} // namespace sweep

#endif // SWEEP_LIB_REWRITES_COMBINESIDES_H
