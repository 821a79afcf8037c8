//===- Bitcode.cpp - LLVM 14's bitcode, with typed pointers ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This writes only what legalisation leaves. Every constant belongs to the
// module, and the only abbreviation is the string table's.
//
//===----------------------------------------------------------------------===//

#include "Air.h"

#include "llvm/ADT/UniqueVector.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace sweep;

using Record = SmallVector<uint64_t, 8>;

/// The attribute lists, which are also the groups.
enum Attributes : uint64_t {
  kNoAttributes,
  kNoUnwind,
  kConvergentNoUnwind,
  kConvergent
};

namespace {
/// Numbers things from zero, in the order in which they are first added.
template <typename T>
class Numbering {
public:
  void add(T item) { items.insert(item); }
  bool has(T item) const { return items.idFor(item) != 0; }
  uint64_t operator[](T item) const { return items.idFor(item) - 1; }
  size_t size() const { return items.size(); }
  auto begin() const { return items.begin(); }
  auto end() const { return items.end(); }

private:
  UniqueVector<T> items;
};

class Writer {
public:
  Writer(const Module &module, SmallVectorImpl<char> &bytes)
      : module(module), stream(bytes) {}
  void write();

private:
  void addType(Type *type);
  void addValue(const Value *value);
  void addMetadata(const Metadata *item);
  void number();

  void emit(unsigned code, const Record &record) {
    stream.EmitRecord(code, record);
  }
  void emitText(unsigned code, StringRef text) {
    emit(code, Record(text.bytes()));
  }
  void inBlock(unsigned id, function_ref<void()> body) {
    stream.EnterSubblock(id, /*CodeLen=*/4);
    body();
    stream.ExitBlock();
  }
  uint64_t getType(const Value *value) const {
    return types[air::getTypedType(value)];
  }
  uint64_t getPointee(const Value *value) const {
    return types[cast<TypedPointerType>(air::getTypedType(value))
                     ->getElementType()];
  }

  void writeType(Type *type);
  void writeAttributes();
  void writeGlobals();
  void writeConstant(const Constant *constant);
  void writeMetadata();
  void writeBody(const Function &kernel);
  void writeInstruction(const Instruction &inst, uint64_t next);
  void writeModule();
  void writeStringTable();

  const Module &module;
  BitstreamWriter stream;
  Numbering<Type *> types;
  Numbering<const Value *> values;
  Numbering<const Metadata *> metadata;
  /// The current function's values and blocks.
  DenseMap<const Value *, uint64_t> locals;
  std::string names;
};
} // namespace

/// The sign goes in the lowest bit.
static uint64_t encodeSigned(int64_t number) {
  return number >= 0 ? static_cast<uint64_t>(number) << 1
                     : -static_cast<uint64_t>(number) << 1 | 1;
}

static SmallVector<const Constant *> getElements(const Constant *constant) {
  SmallVector<const Constant *> elements;
  if (!isa<UndefValue>(constant) && !constant->isNullValue() &&
      isa<ArrayType, VectorType>(constant->getType()))
    while (const Constant *element =
               constant->getAggregateElement(elements.size()))
      elements.push_back(element);
  return elements;
}

//===----------------------------------------------------------------------===//
// Numbering, with each item after its parts
//===----------------------------------------------------------------------===//

void Writer::addType(Type *type) {
  for (Type *part : type->subtypes())
    addType(part);
  types.add(type);
}

void Writer::addValue(const Value *value) {
  addType(air::getTypedType(value));
  auto *constant = dyn_cast<Constant>(value);
  if (!constant)
    return;
  for (const Constant *element : getElements(constant))
    addValue(element);
  values.add(constant);
}

void Writer::addMetadata(const Metadata *item) {
  if (auto *node = dyn_cast<MDNode>(item))
    for (const Metadata *operand : node->operands())
      addMetadata(operand);
  if (auto *constant = dyn_cast<ConstantAsMetadata>(item))
    addValue(constant->getValue());
  metadata.add(item);
}

void Writer::number() {
  for (const GlobalVariable &global : module.globals())
    addValue(&global);
  for (const Function &function : module)
    addValue(&function);
  for (const GlobalVariable &global : module.globals())
    addValue(global.getInitializer());
  for (const NamedMDNode &named : module.named_metadata())
    for (const MDNode *node : named.operands())
      addMetadata(node);
  for (const Function &function : module)
    for (const Instruction &inst : instructions(function)) {
      addValue(&inst);
      for (const Value *operand : inst.operands())
        addValue(operand);
      if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&inst))
        addValue(shuffle->getShuffleMaskForBitcode());
    }
}

//===----------------------------------------------------------------------===//
// The module's tables
//===----------------------------------------------------------------------===//

void Writer::writeType(Type *type) {
  Record parts = to_vector_of<uint64_t, 8>(
      map_range(type->subtypes(), [&](Type *part) { return types[part]; }));
  switch (type->getTypeID()) {
  case Type::VoidTyID:
    return emit(TYPE_CODE_VOID, {});
  case Type::LabelTyID:
    return emit(TYPE_CODE_LABEL, {});
  case Type::HalfTyID:
    return emit(TYPE_CODE_HALF, {});
  case Type::FloatTyID:
    return emit(TYPE_CODE_FLOAT, {});
  case Type::IntegerTyID:
    return emit(TYPE_CODE_INTEGER, {type->getIntegerBitWidth()});
  case Type::ArrayTyID:
    return emit(TYPE_CODE_ARRAY, {type->getArrayNumElements(), parts[0]});
  case Type::FixedVectorTyID:
    return emit(TYPE_CODE_VECTOR,
                {cast<FixedVectorType>(type)->getNumElements(), parts[0]});
  case Type::TypedPointerTyID:
    return emit(TYPE_CODE_POINTER,
                {parts[0], cast<TypedPointerType>(type)->getAddressSpace()});
  case Type::FunctionTyID:
    parts.insert(parts.begin(), /*isVarArg=*/0);
    return emit(TYPE_CODE_FUNCTION, parts);
  default:
    llvm_unreachable("legalisation leaves no other type");
  }
}

void Writer::writeAttributes() {
  constexpr uint64_t kOnFunction = UINT32_MAX, kIsFlag = 0;
  inBlock(PARAMATTR_GROUP_BLOCK_ID, [&] {
    emit(PARAMATTR_GRP_CODE_ENTRY,
         {kNoUnwind, kOnFunction, kIsFlag, ATTR_KIND_NO_UNWIND});
    emit(PARAMATTR_GRP_CODE_ENTRY,
         {kConvergentNoUnwind, kOnFunction, kIsFlag, ATTR_KIND_CONVERGENT,
          kIsFlag, ATTR_KIND_NO_UNWIND});
    emit(PARAMATTR_GRP_CODE_ENTRY,
         {kConvergent, kOnFunction, kIsFlag, ATTR_KIND_CONVERGENT});
  });
  inBlock(PARAMATTR_BLOCK_ID, [&] {
    for (uint64_t group : {kNoUnwind, kConvergentNoUnwind, kConvergent})
      emit(PARAMATTR_CODE_ENTRY, {group});
  });
}

void Writer::writeGlobals() {
  constexpr uint64_t kExternal = 0, kInternal = 3, kExplicitType = 2;
  auto emitNamed = [&](unsigned code, const GlobalValue &global,
                       const Record &rest) {
    Record record = {names.size(), global.getName().size(),
                     getPointee(&global)};
    record.append(rest);
    names += global.getName();
    emit(code, record);
  };
  for (const GlobalVariable &global : module.globals())
    emitNamed(MODULE_CODE_GLOBALVAR, global,
              {global.getAddressSpace() << 2 | kExplicitType,
               values[global.getInitializer()] + 1, kInternal,
               encode(global.getAlign()), /*section=*/0});
  for (const Function &function : module)
    emitNamed(MODULE_CODE_FUNCTION, function,
              {CallingConv::C, function.isDeclaration(), kExternal,
               function.isConvergent() ? kConvergentNoUnwind : kNoUnwind,
               /*alignment=*/0, /*section=*/0, /*visibility=*/0, /*gc=*/0});
}

void Writer::writeConstant(const Constant *constant) {
  emit(CST_CODE_SETTYPE, {getType(constant)});
  if (isa<UndefValue>(constant))
    return emit(isa<PoisonValue>(constant) ? CST_CODE_POISON : CST_CODE_UNDEF,
                {});
  if (constant->isNullValue())
    return emit(CST_CODE_NULL, {});
  if (constant->getType()->isIntegerTy())
    return emit(CST_CODE_INTEGER,
                {encodeSigned(cast<ConstantInt>(constant)->getSExtValue())});
  if (constant->getType()->isFloatingPointTy())
    return emit(CST_CODE_FLOAT, {cast<ConstantFP>(constant)
                                     ->getValue()
                                     .bitcastToAPInt()
                                     .getZExtValue()});
  Record elements;
  for (const Constant *element : getElements(constant))
    elements.push_back(values[element]);
  emit(CST_CODE_AGGREGATE, elements);
}

void Writer::writeMetadata() {
  auto emitList = [&](unsigned code, auto operands, uint64_t first) {
    Record record;
    for (const Metadata *operand : operands)
      record.push_back(first + metadata[operand]);
    emit(code, record);
  };
  for (const Metadata *item : metadata) {
    if (auto *text = dyn_cast<MDString>(item))
      emitText(METADATA_STRING_OLD, text->getString());
    else if (auto *constant = dyn_cast<ConstantAsMetadata>(item))
      emit(METADATA_VALUE,
           {getType(constant->getValue()), values[constant->getValue()]});
    else
      emitList(METADATA_NODE, cast<MDNode>(item)->operands(), 1);
  }
  for (const NamedMDNode &named : module.named_metadata()) {
    emitText(METADATA_NAME, named.getName());
    emitList(METADATA_NAMED_NODE, named.operands(), 0);
  }
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

/// A binary or cast operation's code is its position in one of these lists.
static uint64_t encodeOperation(unsigned opcode) {
  using I = Instruction;
  constexpr unsigned kIntegers[] = {I::Add,  I::Sub,  I::Mul, I::UDiv, I::SDiv,
                                    I::URem, I::SRem, I::Shl, I::LShr, I::AShr,
                                    I::And,  I::Or,   I::Xor};
  constexpr unsigned kFloats[] = {I::FAdd, I::FSub, I::FMul, 0, I::FDiv};
  constexpr unsigned kCasts[] = {
      I::Trunc,  I::ZExt,    I::SExt,  I::FPToUI,   I::FPToSI,   I::UIToFP,
      I::SIToFP, I::FPTrunc, I::FPExt, I::PtrToInt, I::IntToPtr, I::BitCast};
  for (ArrayRef<unsigned> list :
       {ArrayRef(kIntegers), ArrayRef(kFloats), ArrayRef(kCasts)})
    if (const unsigned *found = find(list, opcode); found != list.end())
      return found - list.begin();
  llvm_unreachable("legalisation leaves no other operation");
}

/// Operands count back from `next`. Blocks are in dominance order, so only a
/// phi looks ahead, and no operand needs its type.
void Writer::writeInstruction(const Instruction &inst, uint64_t next) {
  auto back = [&](const Value *value) {
    return next - (values.has(value) ? values[value] : locals.at(value));
  };
  auto operand = [&](unsigned position) {
    return back(inst.getOperand(position));
  };
  if (inst.isBinaryOp())
    return emit(FUNC_CODE_INST_BINOP,
                {operand(0), operand(1), encodeOperation(inst.getOpcode())});
  if (inst.isCast())
    return emit(FUNC_CODE_INST_CAST, {operand(0), getType(&inst),
                                      encodeOperation(inst.getOpcode())});

  switch (inst.getOpcode()) {
  case Instruction::FNeg:
    return emit(FUNC_CODE_INST_UNOP, {operand(0), UNOP_FNEG});
  case Instruction::ICmp:
  case Instruction::FCmp:
    return emit(FUNC_CODE_INST_CMP2,
                {operand(0), operand(1), cast<CmpInst>(inst).getPredicate()});
  case Instruction::Select:
    return emit(FUNC_CODE_INST_VSELECT, {operand(1), operand(2), operand(0)});
  case Instruction::ExtractElement:
    return emit(FUNC_CODE_INST_EXTRACTELT, {operand(0), operand(1)});
  case Instruction::InsertElement:
    return emit(FUNC_CODE_INST_INSERTELT, {operand(0), operand(1), operand(2)});
  case Instruction::ShuffleVector:
    return emit(
        FUNC_CODE_INST_SHUFFLEVEC,
        {operand(0), operand(1),
         back(cast<ShuffleVectorInst>(inst).getShuffleMaskForBitcode())});
  case Instruction::GetElementPtr:
    return emit(FUNC_CODE_INST_GEP,
                {/*inBounds=*/0, getPointee(&inst), operand(0), operand(1)});
  case Instruction::Load:
    return emit(FUNC_CODE_INST_LOAD,
                {operand(0), getType(&inst),
                 encode(getLoadStoreAlignment(&inst)), inst.isVolatile()});
  case Instruction::Store:
    return emit(FUNC_CODE_INST_STORE,
                {operand(1), operand(0), encode(getLoadStoreAlignment(&inst)),
                 inst.isVolatile()});
  case Instruction::Ret:
    return emit(FUNC_CODE_INST_RET, {});
  case Instruction::Br: {
    Record record;
    for (unsigned successor : seq(inst.getNumSuccessors()))
      record.push_back(locals.at(inst.getSuccessor(successor)));
    if (record.size() > 1)
      record.push_back(back(cast<BranchInst>(inst).getCondition()));
    return emit(FUNC_CODE_INST_BR, record);
  }
  case Instruction::PHI: {
    const auto &phi = cast<PHINode>(inst);
    Record record = {getType(&phi)};
    for (auto [value, block] : zip(phi.incoming_values(), phi.blocks()))
      record.append({encodeSigned(back(value)), locals.at(block)});
    return emit(FUNC_CODE_INST_PHI, record);
  }
  case Instruction::Call: {
    const auto &call = cast<CallInst>(inst);
    const Function *callee = call.getCalledFunction();
    Record record = {call.isConvergent() ? kConvergent : kNoAttributes,
                     1 << CALL_EXPLICIT_TYPE, getPointee(callee), back(callee)};
    append_range(record, map_range(call.args(), back));
    return emit(FUNC_CODE_INST_CALL, record);
  }
  default:
    llvm_unreachable("legalisation leaves no other instruction");
  }
}

void Writer::writeBody(const Function &kernel) {
  locals.clear();
  for (auto [position, block] : enumerate(kernel))
    locals[&block] = position;
  uint64_t next = values.size();
  for (const Argument &argument : kernel.args())
    locals[&argument] = next++;
  // An instruction with no result has the number that the next one takes.
  for (const Instruction &inst : instructions(kernel)) {
    locals[&inst] = next;
    next += !inst.getType()->isVoidTy();
  }

  emit(FUNC_CODE_DECLAREBLOCKS, {kernel.size()});
  for (const Instruction &inst : instructions(kernel))
    writeInstruction(inst, locals.at(&inst));
}

void Writer::writeModule() {
  emit(MODULE_CODE_VERSION, {2});
  inBlock(TYPE_BLOCK_ID_NEW, [&] {
    emit(TYPE_CODE_NUMENTRY, {types.size()});
    for (Type *type : types)
      writeType(type);
  });
  writeAttributes();
  emitText(MODULE_CODE_TRIPLE, module.getTargetTriple().str());
  emitText(MODULE_CODE_DATALAYOUT, module.getDataLayoutStr());
  emitText(MODULE_CODE_SOURCE_FILENAME, module.getSourceFileName());
  writeGlobals();
  inBlock(CONSTANTS_BLOCK_ID, [&] {
    for (const Value *value : values)
      if (!isa<GlobalValue>(value))
        writeConstant(cast<Constant>(value));
  });
  inBlock(METADATA_BLOCK_ID, [&] { writeMetadata(); });
  for (const Function &kernel : module.getFunctionDefs())
    inBlock(FUNCTION_BLOCK_ID, [&] { writeBody(kernel); });
}

void Writer::writeStringTable() {
  auto blob = std::make_shared<BitCodeAbbrev>();
  blob->Add(BitCodeAbbrevOp(STRTAB_BLOB));
  blob->Add(BitCodeAbbrevOp(BitCodeAbbrevOp::Blob));
  stream.EmitRecordWithBlob(stream.EmitAbbrev(std::move(blob)),
                            Record{STRTAB_BLOB}, names);
}

void Writer::write() {
  number();
  for (uint8_t byte : StringRef("BC\xC0\xDE").bytes())
    stream.Emit(byte, 8);
  inBlock(IDENTIFICATION_BLOCK_ID, [&] {
    emitText(IDENTIFICATION_CODE_STRING, "Sweep");
    emit(IDENTIFICATION_CODE_EPOCH, {0});
  });
  inBlock(MODULE_BLOCK_ID, [&] { writeModule(); });
  inBlock(STRTAB_BLOCK_ID, [&] { writeStringTable(); });
}

std::string air::writeBitcode(const Module &module) {
  SmallString<0> bytes;
  Writer(module, bytes).write();
  return std::string(bytes);
}
