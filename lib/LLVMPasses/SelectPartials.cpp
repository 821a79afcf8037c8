//===- SelectPartials.cpp - Merged slots become selects -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A merged pointer becomes a number that says where it points. An access
// through it then touches every place that it may, and selects by that number,
// which leaves slots that SROA can promote. If it may also point elsewhere, the
// original access stays, behind a branch.
//
//===----------------------------------------------------------------------===//

#include "SplitCopies.h"
#include "sweep/LLVMPasses/Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace sweep::llvm_passes;

/// SROA leaves a slot of an odd size that is only copied, such as padding.
constexpr int64_t kMaxCopiedBytes = 32;

namespace {
struct Place {
  /// Never zero, which stands for anywhere else.
  uint32_t number;
  AllocaInst *slot;
  int64_t offset;
};

class MergeRewriter {
public:
  explicit MergeRewriter(ArrayRef<SlotUses> slots);
  void run();

private:
  Value *getNumber(Value *pointer);
  bool mayPointElsewhere(Value *pointer) const;
  Value *accessPlaces(Instruction &access, Instruction *before,
                      ArrayRef<Place> own, Value *number);
  void rewrite(Instruction &access, ArrayRef<Place> own);
  void detachSlots();

  MapVector<Value *, SmallVector<Place, 2>> places;
  SmallSetVector<Instruction *, 16> accesses;
  DenseMap<Value *, Value *> numbers;
};
} // namespace

/// An offset adds to a place's number, so each slot has room for all of its
/// own.
MergeRewriter::MergeRewriter(ArrayRef<SlotUses> slots) {
  for (auto [position, uses] : enumerate(slots)) {
    for (auto [pointer, offset] : uses.pointers)
      places[pointer].push_back(
          {static_cast<uint32_t>((position + 1) * 2 * SlotUses::kMaxBytes +
                                 offset),
           uses.slot, offset});
    for (const SlotUses::Access &access : uses.accesses)
      accesses.insert(access.getUser());
  }
}

static auto getSources(Instruction &pointer) {
  if (isa<SelectInst>(pointer))
    return drop_begin(pointer.operands());
  return make_range(pointer.op_begin(), isa<PHINode>(pointer)
                                            ? pointer.op_end()
                                            : pointer.op_begin() + 1);
}

bool MergeRewriter::mayPointElsewhere(Value *pointer) const {
  SmallSetVector<Value *, 8> sources;
  sources.insert(pointer);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value *source = sources[next];
    if (!places.contains(source) && !isa<UndefValue>(source))
      return true;
    if (!isa<AllocaInst, UndefValue>(source))
      sources.insert_range(getSources(*cast<Instruction>(source)));
  }
  return false;
}

Value *MergeRewriter::getNumber(Value *pointer) {
  IRBuilder<> b(pointer->getContext());
  const auto *found = places.find(pointer);
  if (found == places.end() || isa<AllocaInst>(pointer))
    return b.getInt32(found == places.end() ? 0 : found->second.front().number);
  if (Value *known = numbers.lookup(pointer))
    return known;

  auto *inst = cast<Instruction>(pointer);
  b.SetInsertPoint(inst);
  if (auto *phi = dyn_cast<PHINode>(inst)) {
    PHINode *number = b.CreatePHI(b.getInt32Ty(), phi->getNumIncomingValues());
    numbers[phi] = number;
    for (auto [incoming, block] : zip(phi->incoming_values(), phi->blocks()))
      number->addIncoming(getNumber(incoming), block);
    return number;
  }

  SmallVector<Value *, 2> sources;
  for (Value *source : getSources(*inst))
    sources.push_back(getNumber(source));
  Value *number = sources.front();
  if (auto *select = dyn_cast<SelectInst>(inst)) {
    number = b.CreateSelect(select->getCondition(), sources[0], sources[1], "",
                            select);
  } else if (auto *element = dyn_cast<GetElementPtrInst>(inst)) {
    APInt distance(
        inst->getDataLayout().getIndexTypeSizeInBits(inst->getType()), 0);
    element->accumulateConstantOffset(inst->getDataLayout(), distance);
    Value *moved = b.CreateAdd(number, b.getInt(distance.sextOrTrunc(32)));
    number = mayPointElsewhere(inst)
                 ? b.CreateSelect(b.CreateIsNull(number), number, moved)
                 : moved;
  }
  return numbers[pointer] = number;
}

/// Gives a load's result.
Value *MergeRewriter::accessPlaces(Instruction &access, Instruction *before,
                                   ArrayRef<Place> own, Value *number) {
  IRBuilder<> b(before);
  b.SetCurrentDebugLocation(access.getDebugLoc());
  Value *result = nullptr;
  for (const Place &place : own) {
    Value *pointer =
        b.CreateConstInBoundsGEP1_32(b.getInt8Ty(), place.slot, place.offset);
    Align alignment = commonAlignment(place.slot->getAlign(), place.offset);
    auto choose = [&](Value *here, Value *otherwise) {
      return b.CreateSelect(b.CreateICmpEQ(number, b.getInt32(place.number)),
                            here, otherwise);
    };
    auto load = [&] {
      return b.CreateAlignedLoad(getLoadStoreType(&access), pointer, alignment);
    };
    if (auto *store = dyn_cast<StoreInst>(&access))
      b.CreateAlignedStore(own.size() == 1
                               ? store->getValueOperand()
                               : choose(store->getValueOperand(), load()),
                           pointer, alignment);
    else
      result = result ? choose(load(), result) : load();
  }
  return result;
}

void MergeRewriter::rewrite(Instruction &access, ArrayRef<Place> own) {
  Value *pointer = getLoadStorePointerOperand(&access),
        *number = getNumber(pointer);
  if (!mayPointElsewhere(pointer)) {
    if (Value *result = accessPlaces(access, &access, own, number))
      access.replaceAllUsesWith(result);
    access.eraseFromParent();
    return;
  }

  Instruction *elsewhere, *inSlots;
  BasicBlock::iterator at = access.getIterator();
  SplitBlockAndInsertIfThenElse(IRBuilder<>(&access).CreateIsNull(number), at,
                                &elsewhere, &inSlots);
  if (Value *result = accessPlaces(access, inSlots, own, number)) {
    PHINode *merged = PHINode::Create(access.getType(), 2, "", at);
    access.replaceAllUsesWith(merged);
    merged->addIncoming(&access, elsewhere->getParent());
    merged->addIncoming(result, inSlots->getParent());
  }
  access.moveBefore(elsewhere->getIterator());
}

/// Leaves only the pointers that still matter, without the slots among them.
void MergeRewriter::detachSlots() {
  SmallVector<Instruction *> dead;
  for (Value *pointer : make_first_range(places))
    if (!isa<AllocaInst>(pointer) && !mayPointElsewhere(pointer))
      dead.push_back(cast<Instruction>(pointer));
  for (Value *pointer : make_first_range(places))
    if (!isa<AllocaInst>(pointer))
      for (Use &source : getSources(*cast<Instruction>(pointer)))
        if (isa<AllocaInst>(source) && places.contains(source))
          source.set(PoisonValue::get(source->getType()));
  for (Instruction *pointer : dead) {
    pointer->replaceAllUsesWith(PoisonValue::get(pointer->getType()));
    pointer->eraseFromParent();
  }
}

void MergeRewriter::run() {
  for (Instruction *access : accesses)
    rewrite(*access, places.find(getLoadStorePointerOperand(access))->second);
  detachSlots();
}

static bool isOnlyCopied(const SlotUses &uses) {
  return uses.bytes <= kMaxCopiedBytes && !uses.accesses.empty() &&
         all_of(uses.accesses, [](const SlotUses::Access &access) {
           return isa<MemIntrinsic>(access.getUser());
         });
}

static StringRef findObstacle(const SlotUses &uses) {
  bool isPassed = any_of(uses.accesses, [](const SlotUses::Access &access) {
    return !isa<LoadInst, StoreInst, MemIntrinsic>(access.getUser());
  });
  return isPassed ? "a call reads it" : uses.obstacle;
}

static SmallVector<SlotUses, 0>
chooseSlots(Function &function, OptimizationRemarkEmitter &remarks) {
  SmallVector<SlotUses, 0> slots;
  for (AllocaInst *slot : findSlots(function)) {
    SlotUses uses(*slot);
    StringRef obstacle = findObstacle(uses);
    // A slot has no line of its own.
    Instruction *where =
        uses.accesses.empty() ? slot : uses.accesses.front().getUser();
    if (obstacle.empty() && (uses.isMerged || isOnlyCopied(uses))) {
      remarks.emit([&] {
        return OptimizationRemark(SelectPartialsPass::kName, "Promoted", where)
               << "a stack slot of " << ore::NV("Bytes", uses.bytes)
               << " bytes became values";
      });
      slots.push_back(std::move(uses));
    } else if (uses.isMerged) {
      remarks.emit([&] {
        return OptimizationRemarkMissed(SelectPartialsPass::kName, "Declined",
                                        where)
               << "a merged stack slot stays, because "
               << ore::NV("Reason", obstacle);
      });
    }
  }
  return slots;
}

PreservedAnalyses SelectPartialsPass::run(Function &function,
                                          FunctionAnalysisManager &analyses) {
  if (none_of(function.getEntryBlock(), IsaPred<AllocaInst>))
    return PreservedAnalyses::all();
  SmallVector<SlotUses, 0> slots = chooseSlots(
      function,
      analyses.getResult<OptimizationRemarkEmitterAnalysis>(function));
  if (slots.empty())
    return PreservedAnalyses::all();

  splitCopies(slots);
  // A slot is now accessed wherever it might be, alive or not.
  for (SlotUses &uses : slots)
    for (Instruction *marker : uses.lifetimes)
      marker->eraseFromParent();
  // Only unreachable code can define a pointer by itself.
  EliminateUnreachableBlocks(function);
  for (SlotUses &uses : slots)
    uses = SlotUses(*uses.slot);
  MergeRewriter(slots).run();

  analyses.invalidate(function, PreservedAnalyses::none());
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
  return PreservedAnalyses::none();
}
