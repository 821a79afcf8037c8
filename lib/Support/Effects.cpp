//===- Effects.cpp - What an op may do to a buffer ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Support/Effects.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

bool sweep::mayDisturb(Operation *op, Value buffer, bool byReads,
                       AliasAnalysis &aliases) {
  auto disturbs = [&](const MemoryEffects::EffectInstance &effect) {
    return !isa<MemoryEffects::Allocate>(effect.getEffect()) &&
           (byReads || !isa<MemoryEffects::Read>(effect.getEffect())) &&
           (!effect.getValue() ||
            !aliases.alias(effect.getValue(), buffer).isNo());
  };
  auto effects = getEffectsRecursively(op);
  return !effects || llvm::any_of(*effects, disturbs);
}
