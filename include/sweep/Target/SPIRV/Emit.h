//===- Emit.h - LLVM IR to SPIR-V for OpenCL --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TARGET_SPIRV_EMIT_H
#define SWEEP_TARGET_SPIRV_EMIT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace sweep::spirv {

/// Optimises and legalises the `spir_kernel` functions of `module`. An error
/// names the type or operation that OpenCL cannot take.
///
/// OpenCL buffers are handles, so each `ptr addrspace(1)` parameter gains an
/// i64 byte offset directly after it.
llvm::Error legalizeModule(llvm::Module &module);

/// Turns a legalised module, which it rewrites, into a validated SPIR-V binary.
llvm::Expected<std::string> emitBinary(llvm::Module &module);

/// Returns the assembly text of a SPIR-V binary.
llvm::Expected<std::string> disassemble(llvm::StringRef binary);

} // namespace sweep::spirv

#endif // SWEEP_TARGET_SPIRV_EMIT_H
