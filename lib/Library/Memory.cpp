//===- Memory.cpp - The workspace and constant arrays ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "Views.h"
#include "sweep/Call/Call.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Schedule/Schedule.h"
#include "sweep/Support/Storage.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace sweep;

static FailureOr<std::string> getBytes(memref::GlobalOp global,
                                       Operation *user) {
  constexpr int64_t kMaxBytes = 256 << 20;
  auto values =
      dyn_cast_or_null<DenseElementsAttr>(global.getConstantInitValue());
  if (!values || !isElementType(values.getElementType()) ||
      !global.getType().getLayout().isIdentity())
    return user->emitError("a global array must be a dense row-major constant");
  Type element = values.getElementType();
  int64_t size = getStorageBytes(element);
  if (values.getNumElements() > kMaxBytes / size)
    return user->emitError(
        "a constant array exceeds the limit of 256 MiB; use a "
        "smaller one, and let it broadcast");

  std::string bytes;
  auto append = [&](const APInt &bits, int64_t width) {
    APInt stored = element.isInteger(1) ? bits.zext(8) : bits.sext(8 * width);
    bytes.append(reinterpret_cast<const char *>(stored.getRawData()), width);
  };
  if (isa<ComplexType>(element))
    for (const std::complex<APFloat> &value :
         values.getValues<std::complex<APFloat>>())
      for (const APFloat &part : {value.real(), value.imag()})
        append(part.bitcastToAPInt(), size / 2);
  else if (isa<FloatType>(element))
    for (const APFloat &value : values.getValues<APFloat>())
      append(value.bitcastToAPInt(), size);
  else
    for (const APInt &value : values.getValues<APInt>())
      append(value, size);
  return bytes;
}

LogicalResult sweep::bindMemory(ModuleOp module, Interface &interface) {
  SymbolTable symbols(module);
  // Buffers past the parameters: the workspace, then each constant.
  llvm::StringMap<int64_t> buffers = {{kControlSymbol, 0}};

  auto bind = [&](Operation *op, const Entry &entry) -> WalkResult {
    if (isa<memref::AllocOp>(op)) {
      replaceWithView(op, [](Emitter &e, Val bytes) {
        return callWithWords(e, "sweep_call_alloc", bytes);
      });
    } else if (auto dealloc = dyn_cast<memref::DeallocOp>(op)) {
      Emitter e(op);
      Val base = e.getAlignedAddress(dealloc.getMemref());
      emitExternalCall(e, "sweep_call_free", {}, {getCall(e), base});
      op->erase();
    } else if (auto use = dyn_cast<memref::GetGlobalOp>(op)) {
      auto [known, isNew] = buffers.try_emplace(use.getName(), buffers.size());
      if (isNew) {
        FailureOr<std::string> bytes =
            getBytes(symbols.lookup<memref::GlobalOp>(use.getName()), op);
        if (failed(bytes))
          return failure();
        interface.constants.push_back(std::move(*bytes));
      }
      int64_t buffer = entry.params.size() + known->second;
      if (buffer >= call::kMaxBuffers)
        return op->emitError()
               << "the module exceeds the limit of " << call::kMaxBuffers
               << " constants and parameters";
      replaceWithView(op, [&](Emitter &e, Val) {
        return callWithWords(e, "sweep_call_address", e.i64(buffer));
      });
    }
    return success();
  };

  for (const Entry &entry : interface.entries)
    for (const std::string &name : {entry.body, entry.reference})
      if (Operation *body = symbols.lookup(name);
          body && body->walk([&](Operation *op) { return bind(op, entry); })
                      .wasInterrupted())
        return failure();
  for (auto global : llvm::to_vector(module.getOps<memref::GlobalOp>()))
    global.erase();
  return success();
}
