//===- SplitAggregates.cpp - Structs and arrays as their fields -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parts of an aggregate are its leaves: the fields, at any depth, that are
// not aggregates themselves.
//
//===----------------------------------------------------------------------===//

#include "Rewrite.h"
#include "Steps.h"

#include "llvm/CodeGen/Analysis.h"

using namespace llvm;

namespace sweep::legalize {
namespace {

class AggregateSplitter : public TypeRewriter {
public:
  using TypeRewriter::TypeRewriter;

private:
  bool isIllegal(Type *type) const override { return type->isAggregateType(); }

  Parts splitConstant(Constant *constant) override {
    Parts leaves;
    for (unsigned i = 0; Constant *field = constant->getAggregateElement(i);
         ++i)
      leaves.append(partsOf(field));
    return leaves;
  }

  std::optional<Parts> rewrite(Instruction &inst) override {
    if (auto *extract = dyn_cast<ExtractValueInst>(&inst)) {
      Value *whole = extract->getAggregateOperand();
      unsigned first =
          ComputeLinearIndex(whole->getType(), extract->getIndices());
      Parts leaves = partsOf(whole);
      return Parts(
          ArrayRef(leaves).slice(first, partTypes(inst.getType()).size()));
    }
    if (auto *insert = dyn_cast<InsertValueInst>(&inst)) {
      unsigned first = ComputeLinearIndex(inst.getType(), insert->getIndices());
      Parts leaves = partsOf(insert->getAggregateOperand());
      copy(partsOf(insert->getInsertedValueOperand()), leaves.begin() + first);
      return leaves;
    }
    if (isa<LoadInst, StoreInst>(inst))
      return splitAccess(inst, leafOffsets(inst));
    return std::nullopt;
  }

  static SmallVector<uint64_t> leafOffsets(Instruction &access) {
    SmallVector<Type *> types;
    SmallVector<TypeSize> offsets;
    ComputeValueTypes(access.getDataLayout(), getLoadStoreType(&access), types,
                      &offsets);
    return SmallVector<uint64_t>(offsets.begin(), offsets.end());
  }
};

} // namespace

Error splitAggregates(Function &kernel) {
  return AggregateSplitter(kernel).runOnce();
}

} // namespace sweep::legalize
