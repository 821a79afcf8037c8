//===- WidenFlags.cpp - Stores that cover their padding -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A type proves nothing: C++ reuses tail padding, and a union's other members
// overlap its inner padding. So bytes count as padding only where the IR leaves
// them undefined, or where the front end says so.
//
//===----------------------------------------------------------------------===//

#include "SlotUses.h"
#include "sweep/LLVMPasses/Passes.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace sweep::llvm_passes;

constexpr StringLiteral kPadding = "sweep.padding",
                        kPartials = "sweep.partials";
/// No type that is aligned to 32 bytes or less has more.
constexpr uint64_t kMaxPadding = 31;

static uint64_t getBytes(const StoreInst &store) {
  return store.getDataLayout()
      .getTypeStoreSize(store.getValueOperand()->getType())
      .getKnownMinValue();
}

/// The bytes between a struct's field and the next one, or the struct's end.
static uint64_t getPaddingAfter(StructType *type, unsigned field,
                                const DataLayout &layout) {
  const StructLayout *fields = layout.getStructLayout(type);
  uint64_t next = field + 1 < type->getNumElements()
                      ? fields->getElementOffset(field + 1)
                      : fields->getSizeInBytes();
  return next - fields->getElementOffset(field) -
         layout.getTypeStoreSize(type->getElementType(field));
}

static bool hasPadding(Type *type, const DataLayout &layout) {
  auto *record = dyn_cast<StructType>(type);
  return record && !record->isScalableTy() &&
         any_of(seq(record->getNumElements()), [&](unsigned field) {
           return getPaddingAfter(record, field, layout) > 0 ||
                  hasPadding(record->getElementType(field), layout);
         });
}

namespace {
class Widener {
public:
  Widener(Function &function, OptimizationRemarkEmitter &remarks);
  bool run();

private:
  void widen(StoreInst &store, uint64_t padding, StringRef proof);
  void decline(Instruction &inst, StringRef reason);
  void widenAnnotated(IntrinsicInst &annotation);
  void widenInSlot(const SlotUses &uses);
  void storeFields(StoreInst &whole, uint64_t padding);
  void visit(StoreInst &store);

  Function &function;
  const DataLayout &layout;
  OptimizationRemarkEmitter &remarks;
  SmallPtrSet<Type *, 4> partials;
  /// The stores that this pass has made or settled.
  SmallPtrSet<Instruction *, 8> done;
  bool changed = false;
};
} // namespace

Widener::Widener(Function &function, OptimizationRemarkEmitter &remarks)
    : function(function), layout(function.getDataLayout()), remarks(remarks) {
  if (NamedMDNode *marked = function.getParent()->getNamedMetadata(kPartials))
    for (MDNode *node : marked->operands())
      for (const MDOperand &example : node->operands())
        if (auto *value = mdconst::dyn_extract_or_null<Constant>(example))
          partials.insert(value->getType());
}

void Widener::decline(Instruction &inst, StringRef reason) {
  remarks.emit([&] {
    return OptimizationRemarkMissed(WidenFlagsPass::kName, "Declined", &inst)
           << "a store is not widened, because " << ore::NV("Reason", reason);
  });
}

/// An integer grows to at most 64 bits, and other stores zero the rest.
void Widener::widen(StoreInst &store, uint64_t padding, StringRef proof) {
  if (padding == 0 || !done.insert(&store).second)
    return;
  if (!store.isSimple())
    return decline(store, "it is volatile or atomic");
  remarks.emit([&] {
    return OptimizationRemark(WidenFlagsPass::kName, "Widened", &store)
           << "a store now covers " << ore::NV("Bytes", padding)
           << " bytes of padding: " << ore::NV("Proof", proof);
  });
  changed = true;
  store.setAAMetadata(AAMDNodes());
  store.setMetadata(kPadding, nullptr);

  IRBuilder<> b(&store);
  Value *value = store.getValueOperand();
  uint64_t bytes = getBytes(store), end = bytes + padding,
           wide = bit_floor(std::min<uint64_t>(end, 8));
  if (value->getType()->isIntegerTy() && wide > bytes) {
    value = b.CreateZExt(value, b.getIntNTy(8 * wide));
    store.setOperand(0, layout.isBigEndian()
                            ? b.CreateShl(value, 8 * (wide - bytes))
                            : value);
    bytes = wide;
  }
  for (; bytes < end; bytes += wide) {
    wide = std::min(bit_floor(std::min<uint64_t>(end - bytes, 8)),
                    MinAlign(bytes, 8));
    done.insert(b.CreateAlignedStore(
        b.getIntN(8 * wide, 0),
        b.CreateConstGEP1_32(b.getInt8Ty(), store.getPointerOperand(), bytes),
        commonAlignment(store.getAlign(), bytes)));
  }
}

/// Clang marks the address of a field that has `annotate("sweep.padding=N")`.
void Widener::widenAnnotated(IntrinsicInst &annotation) {
  StringRef text;
  if (!getConstantStringInfo(annotation.getArgOperand(1), text) ||
      !text.consume_front(kPadding))
    return;
  uint64_t padding = 0;
  if (!text.consume_front("=") || text.getAsInteger(10, padding) ||
      padding > kMaxPadding)
    return function.getContext().emitError(
        &annotation,
        "expected the annotation sweep.padding=N, where N is at most " +
            Twine(kMaxPadding));
  for (User *user : to_vector(annotation.users()))
    if (auto *store = dyn_cast<StoreInst>(user);
        store && store->getPointerOperand() == &annotation)
      widen(*store, padding, "its field is marked");
  // It would hide the field from every other pass.
  annotation.replaceAllUsesWith(annotation.getArgOperand(0));
  annotation.eraseFromParent();
  changed = true;
}

/// Bytes of a slot that nothing ever writes are undefined wherever they go.
void Widener::widenInSlot(const SlotUses &uses) {
  SmallBitVector written(uses.bytes), read(uses.bytes);
  for (const SlotUses::Access &access : uses.accesses)
    (access.writes ? written : read)
        .set(access.offset, access.offset + access.bytes);
  for (const SlotUses::Access &access : uses.accesses) {
    auto *store = dyn_cast<StoreInst>(access.getUser());
    int64_t begin = access.offset + access.bytes, end = begin;
    while (end < uses.bytes && !written[end])
      ++end;
    // Padding ends at a boundary that is further apart than it is long.
    uint64_t padding = end - begin;
    if (!store || padding == 0 || padding > kMaxPadding ||
        end % PowerOf2Ceil(padding + 1) != 0 || !read[begin])
      continue;
    if (!uses.obstacle.empty())
      decline(*store, ("its slot is not private: " + uses.obstacle).str());
    else if (getUnderlyingObject(store->getPointerOperand()) != uses.slot)
      decline(*store, "it may go to another slot");
    else
      widen(*store, padding, "nothing writes them");
    done.insert(store);
  }
}

/// Storing a struct leaves its padding undefined.
void Widener::storeFields(StoreInst &whole, uint64_t padding) {
  Value *value = whole.getValueOperand();
  if (!hasPadding(value->getType(), layout))
    return widen(whole, padding, "a whole struct is stored");
  auto *type = cast<StructType>(value->getType());
  IRBuilder<> b(&whole);
  for (unsigned field : seq(type->getNumElements())) {
    uint64_t offset = layout.getStructLayout(type)->getElementOffset(field);
    Value *part = b.CreateExtractValue(value, field);
    StoreInst *store = b.CreateAlignedStore(
        part,
        b.CreateConstGEP1_32(b.getInt8Ty(), whole.getPointerOperand(), offset),
        commonAlignment(whole.getAlign(), offset));
    storeFields(*store,
                getPaddingAfter(type, field, layout) +
                    (field + 1 == type->getNumElements() ? padding : 0));
  }
  whole.eraseFromParent();
}

void Widener::visit(StoreInst &store) {
  Type *stored = store.getValueOperand()->getType();
  if (done.contains(&store) || stored->isScalableTy())
    return;
  if (MDNode *mark = store.getMetadata(kPadding)) {
    auto *padding =
        mark->getNumOperands() == 1
            ? mdconst::dyn_extract_or_null<ConstantInt>(mark->getOperand(0))
            : nullptr;
    if (!padding || padding->getValue().ugt(kMaxPadding))
      return function.getContext().emitError(
          &store, "expected !sweep.padding to hold one integer of at most " +
                      Twine(kMaxPadding));
    return widen(store, padding->getZExtValue(), "the store is marked");
  }
  if (store.isSimple() && hasPadding(stored, layout))
    return storeFields(store, 0);

  auto *address = dyn_cast<GEPOperator>(store.getPointerOperand());
  if (!address || address->getNumIndices() < 2)
    return;
  SmallVector<Value *> path(drop_end(address->indices()));
  auto *record = dyn_cast<StructType>(
      GetElementPtrInst::getIndexedType(address->getSourceElementType(), path));
  if (!record || record->isScalableTy() ||
      layout.getTypeStoreSize(address->getResultElementType()) !=
          getBytes(store))
    return;
  uint64_t padding = getPaddingAfter(
      record, cast<ConstantInt>(*std::prev(address->idx_end()))->getZExtValue(),
      layout);
  if (partials.contains(record))
    widen(store, padding, "the type is marked");
  else if (padding > 0 && stored->isIntegerTy() &&
           !isa<AllocaInst>(getUnderlyingObject(address)))
    decline(store, "the bytes after it may belong to another object");
}

bool Widener::run() {
  for (Instruction &inst : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<IntrinsicInst>(&inst);
        call && call->getIntrinsicID() == Intrinsic::ptr_annotation)
      widenAnnotated(*call);
  for (AllocaInst *slot : findSlots(function))
    if (slot->getAllocatedType()->isAggregateType())
      widenInSlot(SlotUses(*slot));
  for (Instruction &inst : make_early_inc_range(instructions(function)))
    if (auto *store = dyn_cast<StoreInst>(&inst))
      visit(*store);
  return changed;
}

PreservedAnalyses WidenFlagsPass::run(Function &function,
                                      FunctionAnalysisManager &analyses) {
  // That sanitizer looks for reads of the very bytes that this would write.
  if (function.hasFnAttribute(Attribute::SanitizeMemory) ||
      !Widener(function,
               analyses.getResult<OptimizationRemarkEmitterAnalysis>(function))
           .run())
    return PreservedAnalyses::all();
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
