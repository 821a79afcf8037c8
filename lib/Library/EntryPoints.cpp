//===- EntryPoints.cpp - C functions and the manifest ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The constants here have the layout of the structs in sweep-c/Library.h,
// sweep-c/Runtime.h and sweep/Call/Call.h.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "sweep/Call/Call.h"
#include "sweep/Dialect/ElementTypes.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace sweep;

static_assert(SWEEP_DYNAMIC == mlir::ShapedType::kDynamic);

static DLDataType getDataType(mlir::Type type) {
  auto vector = dyn_cast<mlir::VectorType>(type);
  mlir::Type lane = vector ? vector.getElementType() : type;
  uint8_t code = lane.isInteger(1)              ? SWEEP_DL_BOOL
                 : lane.isBF16()                ? uint8_t{kDLBfloat}
                 : isa<mlir::FloatType>(lane)   ? uint8_t{kDLFloat}
                 : isa<mlir::ComplexType>(lane) ? uint8_t{kDLComplex}
                                                : uint8_t{kDLInt};
  return {code, static_cast<uint8_t>(8 * getStorageBytes(lane)),
          static_cast<uint16_t>(vector ? vector.getNumElements() : 1)};
}

static uint64_t getCpuFeatures(const sweep::Target &target) {
#define SWEEP_NAME(feature) "+" feature,
  constexpr const char *kFeatures[] = {SWEEP_CPU_FEATURES(SWEEP_NAME)};
#undef SWEEP_NAME
  uint64_t mask = 0;
  for (auto [bit, feature] : enumerate(kFeatures))
    mask |= uint64_t{is_contained(target.features, feature)} << bit;
  return mask;
}

namespace {
class ManifestWriter {
public:
  explicit ManifestWriter(Module &module)
      : module(module), b(module.getContext()),
        null(ConstantPointerNull::get(b.getPtrTy())) {}

  void write(const Interface &interface, const sweep::Target &target,
             StringRef image);

private:
  GlobalVariable *define(Constant *value) {
    auto *global =
        new GlobalVariable(module, value->getType(), /*isConstant=*/true,
                           GlobalValue::PrivateLinkage, value);
    global->setAlignment(Align(16));
    return global;
  }
  Constant *record(ArrayRef<Constant *> fields) {
    return ConstantStruct::getAnon(b.getContext(), fields);
  }
  Constant *string(StringRef text) {
    return define(ConstantDataArray::getString(b.getContext(), text));
  }
  Constant *words(ArrayRef<int64_t> values) {
    return define(ConstantDataArray::get(b.getContext(), values));
  }
  /// Hides a function from the library's users. Null if there is none.
  Constant *internal(StringRef name) {
    Function *function = module.getFunction(name);
    if (function)
      function->setLinkage(GlobalValue::InternalLinkage);
    return function ? function : null;
  }
  Function *getCallFunction(StringRef name, Type *last) {
    return cast<Function>(module
                              .getOrInsertFunction(name, b.getInt32Ty(),
                                                   b.getPtrTy(), b.getPtrTy(),
                                                   last)
                              .getCallee());
  }

  Constant *describeParam(const Param &param);
  Constant *describeModule(const Interface &interface,
                           const sweep::Target &target, StringRef image);
  void defineFunction(const Entry &entry, Constant *descriptor, bool isQuery);

  Module &module;
  IRBuilder<> b;
  Constant *null;
};
} // namespace

Constant *ManifestWriter::describeParam(const Param &param) {
  mlir::MemRefType type = param.getMemRefType();
  DLDataType dtype = getDataType(type.getElementType());
  std::string spelling;
  raw_string_ostream(spelling) << param.type;
  return record({string(spelling), words(type.getShape()),
                 type.getLayout().isIdentity()
                     ? null
                     : words(type.getStridesAndOffset().first),
                 record({b.getInt8(dtype.code), b.getInt8(dtype.bits),
                         b.getInt16(dtype.lanes)}),
                 b.getInt32(type.getRank()), b.getInt32(param.flags)});
}

Constant *ManifestWriter::describeModule(const Interface &interface,
                                         const sweep::Target &target,
                                         StringRef image) {
  std::string identity = target.getName() + image.str();
  SmallVector<Constant *> kernels;
  for (const KernelInfo &kernel : interface.kernels) {
    identity += kernel.name;
    kernels.push_back(
        record({string(kernel.name), internal(kernel.name),
                b.getInt32(target.capabilities.groupSize),
                b.getInt32(kernel.numBuffers), b.getInt32(kernel.numWords)}));
  }
  return define(
      record({b.getInt32(SWEEP_ABI_VERSION), b.getInt32(kernels.size()),
              define(record(kernels)), b.getInt64(xxh3_64bits(identity)),
              string(target.getName()), image.empty() ? null : string(image),
              b.getInt64(image.size())}));
}

/// `F(context, params...)` or `F_query(context, params..., size_t *)`.
void ManifestWriter::defineFunction(const Entry &entry, Constant *descriptor,
                                    bool isQuery) {
  mlir::LLVM::TypeToLLVMIRTranslator translator(b.getContext());
  SmallVector<Type *> types = {b.getPtrTy()};
  for (const Param &param : entry.params)
    types.push_back(param.flags & SWEEP_PARAM_SCALAR
                        ? translator.translateType(getStorageType(param.type))
                        : b.getPtrTy());
  if (isQuery)
    types.push_back(b.getPtrTy());
  std::string symbol = entry.symbol + (isQuery ? "_query" : "");
  // A host kernel may have the name, but is reached only through its address.
  if (GlobalValue *kernel = module.getNamedValue(symbol))
    kernel->setName(symbol + ".kernel");
  Function *function = Function::Create(
      FunctionType::get(b.getInt32Ty(), types, /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, symbol, module);

  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", function));
  Value *params = b.CreateAlloca(b.getPtrTy(), b.getInt64(entry.params.size()));
  for (size_t number : seq(entry.params.size())) {
    Value *pointer = function->getArg(number + 1);
    if (Value *scalar = pointer; !scalar->getType()->isPointerTy()) {
      pointer = b.CreateAlloca(scalar->getType());
      b.CreateStore(scalar, pointer);
    }
    b.CreateStore(pointer, b.CreateConstGEP1_64(b.getPtrTy(), params, number));
  }
  b.CreateRet(
      isQuery ? b.CreateCall(
                    getCallFunction("sweep_call_query", b.getPtrTy()),
                    {descriptor, params, function->getArg(types.size() - 1)})
              : b.CreateCall(getCallFunction("sweep_call_run", b.getPtrTy()),
                             {descriptor, function->getArg(0), params}));
}

void ManifestWriter::write(const Interface &interface,
                           const sweep::Target &target, StringRef image) {
  Constant *kernels = describeModule(interface, target, image);
  Constant *constants = define(
      record(map_to_vector(interface.constants, [&](const std::string &bytes) {
        return record({b.getInt64(xxh3_64bits(bytes)), string(bytes),
                       b.getInt64(bytes.size())});
      })));

  SmallVector<Constant *> entries;
  for (const Entry &entry : interface.entries) {
    Constant *params =
        define(record(map_to_vector(entry.params, [&](const Param &param) {
          return describeParam(param);
        })));
    Constant *code = define(record(
        {internal(entry.body), internal(entry.reference), kernels, constants,
         b.getInt64(getCpuFeatures(target)), b.getInt64(entry.hasOneOp)}));
    entries.push_back(
        record({string(entry.name), params, b.getInt32(entry.params.size()),
                b.getInt32(entry.numReferenceRuns), code}));
    Constant *descriptor = define(entries.back());
    defineFunction(entry, descriptor, /*isQuery=*/false);
    defineFunction(entry, descriptor, /*isQuery=*/true);
  }

  GlobalVariable *manifest =
      define(record({b.getInt32(SWEEP_ABI_VERSION), b.getInt32(entries.size()),
                     define(record(entries)), kernels,
                     getCallFunction("sweep_call_run", b.getPtrTy()),
                     getCallFunction("sweep_call_query", b.getPtrTy()),
                     getCallFunction("sweep_call_reference", b.getInt32Ty())}));
  manifest->setName(SWEEP_MANIFEST_SYMBOL);
  // Weak, so that one program can link several objects.
  manifest->setLinkage(GlobalValue::WeakAnyLinkage);
  manifest->setDSOLocal(false);
}

void sweep::addEntryPoints(Module &module, const Interface &interface,
                           const sweep::Target &target, StringRef image) {
  ManifestWriter(module).write(interface, target, image);
}
