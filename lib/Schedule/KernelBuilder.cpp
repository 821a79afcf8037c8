//===- KernelBuilder.cpp - A kernel and its primitives --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelBuilder.h"

#include "sweep-c/Runtime.h"
#include "sweep/Schedule/Schedule.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace sweep;
using LLVM::AtomicOrdering;

constexpr unsigned kGlobalSpace = 1, kWorkgroupSpace = 3;
constexpr StringLiteral kScope = "device";

/// The control words of the whole module, declared on first use.
static Value getControlWords(Emitter &host, ModuleOp module) {
  auto type =
      MemRefType::get(SWEEP_WORKSPACE_CONTROL_BYTES / 4, host.getI32Type());
  if (!module.lookupSymbol(kControlSymbol)) {
    OpBuilder::InsertionGuard guard(host);
    host.setInsertionPointToStart(module.getBody());
    auto zeros = host.getZeroAttr(
        RankedTensorType::get(type.getShape(), type.getElementType()));
    host.emit<memref::GlobalOp>(kControlSymbol, host.getStringAttr("private"),
                                type, zeros, /*constant=*/false, IntegerAttr());
  }
  return host.emit<memref::GetGlobalOp>(type, kControlSymbol);
}

KernelBuilder::KernelBuilder(Emitter &host, gpu::GPUModuleOp module,
                             const Twine &name, const Fold &fold,
                             plan::Kernel kind, PlanReader readPlan,
                             Value scratch)
    : Emitter(host.getLoc(), host.getContext()), fold(fold), kind(kind),
      tile(fold.getTile(kind)), host(host), readPlan(readPlan),
      hostScratch(scratch) {
  function = emit<gpu::GPUFuncOp>(name.str(), getFunctionType({}, {}));
  function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), getUnitAttr());
  function.setKnownBlockSize(ArrayRef<int32_t>{
      static_cast<int32_t>(fold.capabilities.groupSize), 1, 1});
  if (fold.capabilities.isSimt())
    function->setDiscardableAttr(kGroupsPerUnitAttr,
                                 getI32IntegerAttr(tile.groupsPerUnit));
  SymbolTable(module).insert(function);
  setInsertionPointToStart(&function.front());
}

KernelBuilder::KernelBuilder(KernelBuilder &chain, const Fold &fold,
                             plan::Kernel kind, PlanReader readPlan, Val group)
    : Emitter(fold.op.getLoc(), chain.getInsertionBlock(),
              chain.getInsertionPoint()),
      fold(fold), kind(kind), tile(fold.getTile(kind)), host(chain.host),
      readPlan(readPlan), function(chain.function), chain(&chain),
      chainGroup(group) {}

void KernelBuilder::launch(Val hostGroups) {
  emit<gpu::ReturnOp>();
  function.setFunctionType(
      getFunctionType(function.front().getArgumentTypes(), {}));
  Value groups = host.toIndex(hostGroups);
  Value threads = host.toIndex(host.i64(fold.capabilities.groupSize));
  Value one = host.toIndex(host.i64(1));
  host.emit<gpu::LaunchFuncOp>(function, gpu::KernelDim3{groups, one, one},
                               gpu::KernelDim3{threads, one, one},
                               /*dynamicSharedMemorySize=*/Value(),
                               launchOperands);
}

Value KernelBuilder::import(Value hostValue) {
  if (chain)
    return chain->import(hostValue);
  Value &copy = imported[hostValue];
  if (copy)
    return copy;
  Operation *definition = hostValue.getDefiningOp();
  if (definition && definition->hasTrait<OpTrait::ConstantLike>())
    return copy = OpBuilder::atBlockBegin(&function.front())
                      .clone(*definition)
                      ->getResult(0);
  launchOperands.push_back(hostValue);
  return copy = function.front().addArgument(hostValue.getType(), getLoc());
}

Value KernelBuilder::importAddress(Val address) {
  auto type = LLVM::LLVMPointerType::get(getContext(), kGlobalSpace);
  return import(host.emit<LLVM::IntToPtrOp>(type, Value(address)));
}

Value KernelBuilder::importPointer(const Fold::Operand &operand) {
  Value &pointer = operandPointers[&operand];
  if (!pointer)
    pointer = importAddress(fold.getAddress(operand));
  return pointer;
}

Val KernelBuilder::importWord(size_t planOffset) {
  Value &word = planWords[planOffset];
  if (!word)
    word = import(readPlan(planOffset));
  return wrap(word);
}

/// The byte offset of the word that `select` picks from a plan.
static size_t locate(function_ref<const int64_t &(const plan::Plan &)> select) {
  static constexpr plan::Plan kPlan = {};
  return reinterpret_cast<const char *>(&select(kPlan)) -
         reinterpret_cast<const char *>(&kPlan);
}

static const plan::Axis &getAxis(const plan::Plan &plan, Axis axis) {
  return axis == Axis::Kept ? plan.kept : plan.folded;
}

Val KernelBuilder::plan(int64_t plan::Plan::*field) {
  return importWord(locate([&](auto &plan) -> auto & { return plan.*field; }));
}

Val KernelBuilder::plan(Axis axis, int64_t plan::Axis::*field) {
  return importWord(
      locate([&](auto &plan) -> auto & { return getAxis(plan, axis).*field; }));
}

Val KernelBuilder::plan(int64_t operand, int64_t plan::Plan::Operand::*field) {
  return importWord(locate(
      [&](auto &plan) -> auto & { return plan.strides[operand].*field; }));
}

Val KernelBuilder::extent(Axis axis, int64_t dim) {
  return importWord(locate(
      [&](auto &plan) -> auto & { return getAxis(plan, axis).extents[dim]; }));
}

Val KernelBuilder::stride(int64_t operand, Axis axis, int64_t dim) {
  if (!fold.mayAdvance(fold.operands[operand], axis))
    return i64(0);
  return importWord(locate([&](auto &plan) -> auto & {
    const plan::Plan::Operand &strides = plan.strides[operand];
    return (axis == Axis::Kept ? strides.kept : strides.folded)[dim];
  }));
}

Val KernelBuilder::threadId() {
  if (!fold.capabilities.isSimt())
    return i32(0);
  Value id = emit<gpu::ThreadIdOp>(gpu::Dimension::x,
                                   getIndexAttr(fold.capabilities.groupSize));
  return wrap(emit<arith::IndexCastOp>(getI32Type(), id));
}

Val KernelBuilder::groupId() {
  if (chain)
    return wrap(chainGroup);
  Value id = emit<gpu::BlockIdOp>(gpu::Dimension::x);
  return wrap(emit<arith::IndexCastOp>(getI32Type(), id));
}

void KernelBuilder::barrier() {
  if (fold.capabilities.isSimt())
    emit<gpu::BarrierOp>();
}

Value KernelBuilder::shuffle(Value value, gpu::ShuffleMode mode, Val lane,
                             ArrayRef<NamedAttribute> hints) {
  Value width = i32(fold.capabilities.subgroupSize);
  Values words = splitIntoWords(*this, value, 32);
  for (Value &word : words) {
    auto op = emit<gpu::ShuffleOp>(word, lane, width, mode);
    op->setDiscardableAttrs(hints);
    word = op.getShuffleResult();
  }
  return joinWords(*this, words, value.getType());
}

Val KernelBuilder::computeOnce(function_ref<Val()> compute) {
  if (!fold.capabilities.isSimt())
    return compute();
  Value slot = allocateWorkgroupBytes(4);
  ifThen(threadId().equals(0),
         [&] { storeValue(*this, slot, compute(), {4}); });
  barrier();
  return wrap(loadValue(*this, slot, getI32Type(), {4}));
}

PartialArray KernelBuilder::scratch() {
  if (!scratchPointer)
    scratchPointer = importAddress(host.getAlignedAddress(hostScratch));
  return {scratchPointer, {}};
}

Value KernelBuilder::allocateWorkgroupBytes(int64_t bytes) {
  OpBuilder detached(getContext());
  auto global = LLVM::GlobalOp::create(
      detached, getLoc(), LLVM::LLVMArrayType::get(getI8Type(), bytes),
      /*isConstant=*/false, LLVM::Linkage::Internal,
      (function.getName() + "_shared").str(), Attribute(),
      /*alignment=*/bytes < 16 ? 4 : fold.capabilities.vectorBytes,
      kWorkgroupSpace);
  SymbolTable(function->getParentOp()).insert(global, function->getIterator());
  return emit<LLVM::AddressOfOp>(global);
}

PartialArray KernelBuilder::allocateWorkgroupArray(int64_t capacity) {
  int64_t bytes = llvm::alignTo(capacity * tile.partialBytes, 16);
  return {allocateWorkgroupBytes(bytes), getI64IntegerAttr(capacity)};
}

Value KernelBuilder::controlWord(Val word) {
  if (!control)
    control = importAddress(host.getAlignedAddress(
        getControlWords(host, function->getParentOfType<ModuleOp>())));
  return offsetPointer(control, word.toI64() * 4);
}

Val KernelBuilder::increment(Val word) {
  Value pointer = controlWord(word);
  return wrap(emit<LLVM::AtomicRMWOp>(LLVM::AtomicBinOp::add, pointer, i32(1),
                                      AtomicOrdering::monotonic, kScope));
}

Val KernelBuilder::loadAcquire(Val word) {
  return loadAtomic(controlWord(word), getI32Type(), AtomicOrdering::acquire);
}

void KernelBuilder::storeRelease(Val word, Val value) {
  storeAtomic(controlWord(word), value, AtomicOrdering::release);
}

Val KernelBuilder::loadAtomic(Value pointer, Type type,
                              AtomicOrdering ordering) {
  auto load =
      emit<LLVM::LoadOp>(type, pointer, type.getIntOrFloatBitWidth() / 8);
  load.setOrdering(ordering);
  load.setSyncscope(kScope);
  return wrap(load);
}

void KernelBuilder::storeAtomic(Value pointer, Value value,
                                AtomicOrdering ordering) {
  auto store = emit<LLVM::StoreOp>(value, pointer,
                                   value.getType().getIntOrFloatBitWidth() / 8);
  store.setOrdering(ordering);
  store.setSyncscope(kScope);
}

void KernelBuilder::fence(AtomicOrdering ordering) {
  emit<LLVM::FenceOp>(ordering, kScope);
}

void KernelBuilder::reportFault(uint32_t fault) {
  Value pointer = controlWord(i32(0));
  emit<LLVM::AtomicRMWOp>(LLVM::AtomicBinOp::_or, pointer, i32(fault),
                          AtomicOrdering::monotonic, kScope);
}
