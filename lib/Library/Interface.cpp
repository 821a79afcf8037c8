//===- Interface.cpp - Entry points and their C names ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interface.h"

#include "sweep-c/Library.h"
#include "sweep/Dialect/ElementTypes.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace sweep;

MemRefType Param::getMemRefType() const {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return MemRefType::get(tensor.getShape(), tensor.getElementType());
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    return MemRefType::get({}, type);
  // The caller allocates a result, densely.
  return flags & SWEEP_PARAM_RESULT
             ? MemRefType::get(memref.getShape(), memref.getElementType())
             : memref;
}

/// Whether C, C++, their library or ours has a use for `name` already.
static bool isReserved(StringRef name) {
  static constexpr StringLiteral kWords =
      " NULL alignas alignof and and_eq asm assert auto bitand bitor bool "
      "break case catch char class co_await co_return co_yield compl concept "
      "const const_cast consteval constexpr constinit continue decltype "
      "default delete do double dynamic_cast else enum errno explicit export "
      "extern false float for fpclassify friend goto if inline int isfinite "
      "isgreater isgreaterequal isless islessequal islessgreater isnormal "
      "isunordered linux long main mutable namespace new noexcept not not_eq "
      "nullptr offsetof operator or or_eq private protected public register "
      "reinterpret_cast requires restrict return short signbit signed sizeof "
      "static static_assert static_cast std struct switch template this "
      "thread_local throw true try typedef typeid typename typeof "
      "typeof_unqual union unix unsigned using virtual void volatile while "
      "xor xor_eq ";
  // The macros of stdint.h, which the header includes.
  static const llvm::Regex limits(
      "^(U?INT(_LEAST|_FAST)?[0-9]+|U?INT(MAX|PTR)|PTRDIFF|SIG_ATOMIC|SIZE|"
      "WCHAR|WINT)_(C|MAX|MIN|WIDTH)$");
  // libm's handle finds libc's symbols too.
  static auto cLibrary =
      llvm::sys::DynamicLibrary::getPermanentLibrary("libm.so.6");
  auto startsWith = [&](StringRef prefix) { return name.starts_with(prefix); };
  return kWords.contains((" " + name + " ").str()) ||
         cLibrary.getAddressOfSymbol(name.str().c_str()) ||
         name.ends_with("_t") || limits.match(name) ||
         llvm::any_of(std::array{"_", "sweep_", "SWEEP_", "DL", "kDL"},
                      startsWith);
}

static std::string makeSymbol(StringRef name) {
  std::string symbol = name.empty() || llvm::isDigit(name.front()) ? "_" : "";
  for (char c : name)
    symbol += llvm::isAlnum(c) ? c : '_';
  return isReserved(symbol) ? symbol + "_" : symbol;
}

static bool isPassable(Type type) {
  if (!isa<RankedTensorType, MemRefType>(type))
    return isElementType(type) && !isa<ComplexType, VectorType>(type);
  auto memref = dyn_cast<MemRefType>(type);
  auto array = cast<ShapedType>(type);
  if (sparse_tensor::getSparseTensorEncoding(type))
    return false;
  return isElementType(array.getElementType()) &&
         array.getRank() <= SWEEP_MAX_RANK &&
         (!memref || (memref.isStrided() && !memref.getMemorySpace()));
}

static FailureOr<Entry> describeEntry(func::FuncOp function) {
  constexpr size_t kMaxParams = 1024;
  Entry entry;
  entry.name = function.getName();
  entry.symbol = makeSymbol(entry.name);
  for (Type type : function.getArgumentTypes())
    entry.params.push_back(
        {type, isa<ShapedType>(type) ? 0U : uint32_t{SWEEP_PARAM_SCALAR}});
  for (Type type : function.getResultTypes())
    entry.params.push_back({type, SWEEP_PARAM_RESULT | SWEEP_PARAM_WRITTEN});

  if (entry.params.size() > kMaxParams)
    return function.emitOpError() << "has more than the limit of " << kMaxParams
                                  << " arguments and results";
  for (const Param &param : entry.params)
    if (!isPassable(param.type))
      return function.emitOpError()
             << "cannot pass " << param.type
             << "; expected an integer, a float, or a dense ranked tensor or "
                "strided "
                "memref of up to "
             << SWEEP_MAX_RANK << " dimensions that holds " << kElementTypes;
  return entry;
}

FailureOr<std::vector<Entry>> sweep::describeEntries(ModuleOp module) {
  std::vector<Entry> entries;
  llvm::StringSet<> symbols;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic())
      continue;
    FailureOr<Entry> entry = describeEntry(function);
    if (failed(entry))
      return failure();
    for (const std::string &symbol : {entry->symbol, entry->symbol + "_query"})
      if (!symbols.insert(symbol).second)
        return function.emitOpError()
               << "needs the C name '" << symbol
               << "', which another function has; rename one of them";
    entries.push_back(std::move(*entry));
  }
  if (entries.empty())
    return emitError(module.getLoc(),
                     "there is no public func.func to compile");
  return entries;
}

std::string sweep::describeLocation(Operation *op) {
  std::string text = op->getName().getStringRef().str();
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    text += (" at " + llvm::sys::path::filename(place.getFilename()) + ":" +
             Twine(place.getLine()) + ":" + Twine(place.getColumn()))
                .str();
  return text;
}
