//===- ExpandBitcasts.cpp - Lane packing as shifts ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

using namespace llvm;

namespace sweep::legalize {

/// Whether a value of `type` stays in one piece, with every bit in its place.
static bool keepsLayout(Type *type, Limits limits) {
  return isLegalWidth(type->getScalarSizeInBits()) &&
         (!type->isVectorTy() || limits.allowsLanes(laneCount(type)));
}

static Value *expandBitcast(Builder &b, BitCastInst &cast, Limits limits) {
  Type *from = cast.getSrcTy(), *to = cast.getDestTy();
  if (bitsType(from) == bitsType(to) ||
      (keepsLayout(from, limits) && keepsLayout(to, limits)))
    return nullptr;

  unsigned fromWidth = from->getScalarSizeInBits();
  unsigned toWidth = to->getScalarSizeInBits();
  Value *source = asBits(b, cast.getOperand(0));
  Value *result = PoisonValue::get(bitsType(to));
  for (unsigned lane = 0; lane < laneCount(to); ++lane) {
    unsigned begin = lane * toWidth;
    Value *bits = b.getIntN(toWidth, 0);
    for (unsigned bit = begin; bit < begin + toWidth;
         bit += fromWidth - bit % fromWidth) {
      Value *piece = from->isVectorTy()
                         ? b.CreateExtractElement(source, bit / fromWidth)
                         : source;
      piece = b.CreateLShr(piece, bit % fromWidth);
      piece = b.CreateZExtOrTrunc(piece, bits->getType());
      bits = b.CreateOr(b.CreateShl(piece, bit - begin), bits);
    }
    result =
        to->isVectorTy() ? b.CreateInsertElement(result, bits, lane) : bits;
  }
  return b.CreateBitCast(result, to);
}

/// Lanes of odd widths have no padding in memory, so they move as one integer.
static Value *expandPackedAccess(Builder &b, Instruction &access) {
  Type *type = getLoadStoreType(&access);
  unsigned width = type->getScalarSizeInBits();
  if (!type->isVectorTy() || !type->isIntOrIntVectorTy() || access.isAtomic() ||
      (width >= 8 && isPowerOf2_32(width)))
    return nullptr;
  Type *packed = b.getIntNTy(width * laneCount(type));
  if (auto *store = dyn_cast<StoreInst>(&access))
    return storePart(b, *store,
                     b.CreateBitCast(store->getValueOperand(), packed), 0);
  return b.CreateBitCast(loadPart(b, cast<LoadInst>(access), packed, 0), type);
}

void expandBitcasts(Function &kernel, Limits limits) {
  expandEach(kernel, [&](Builder &b, Instruction &inst) -> Value * {
    if (auto *cast = dyn_cast<BitCastInst>(&inst))
      return expandBitcast(b, *cast, limits);
    if (isa<LoadInst, StoreInst>(inst))
      return expandPackedAccess(b, inst);
    return nullptr;
  });
}

} // namespace sweep::legalize
