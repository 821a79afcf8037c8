//===- Emit.cpp - LLVM IR to SPIR-V for OpenCL ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Target/SPIRV/Emit.h"

#include "Steps.h"
#include "sweep/Target/CodeGen.h"

#include "llvm/IR/Module.h"

#include <spirv-tools/libspirv.hpp>

#include <cstring>

using namespace llvm;

namespace sweep::spirv {

// 1.3 is the first version with subgroup shuffles.
static constexpr StringLiteral tripleName = "spirv64v1.3-unknown-unknown";
static constexpr spv_target_env environment = SPV_ENV_UNIVERSAL_1_3;

// Half is optional in OpenCL.
static constexpr Limits limits = {
    .maxLanes = 16, .hasHalf = false, .hasDouble = true};

static Error legalizeKernel(Function &kernel) {
  expandIntrinsics(kernel);
  if (Error error = legalizeTypes(kernel, limits))
    return error;
  lowerMath(kernel);
  lowerAtomics(kernel);
  dropHints(kernel);
  return Error::success();
}

Error legalizeModule(Module &module) {
  auto machine = createTargetMachine(tripleName, "", "");
  if (!machine)
    return machine.takeError();
  module.setTargetTriple((*machine)->getTargetTriple());
  module.setDataLayout((*machine)->createDataLayout());
  if (Error error = verify(module, "on input"))
    return error;
  if (Error error = prepareModule(module))
    return error;
  if (Error error = optimize(module))
    return error;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (Error error = legalizeKernel(function))
      return error;
  }
  if (Error error = verify(module, "after legalisation"))
    return error;
  simplify(module);
  normalize(module);
  return checkLegal(module, limits);
}

/// Runs `action` on the words of `binary`, and reports what it complains of.
static Error withTools(
    StringRef binary,
    function_ref<bool(spvtools::SpirvTools &, const std::vector<uint32_t> &)>
        action) {
  if (binary.empty() || binary.size() % sizeof(uint32_t))
    return createStringError("invalid SPIR-V: not a sequence of 32-bit words");
  std::vector<uint32_t> words(binary.size() / sizeof(uint32_t));
  std::memcpy(words.data(), binary.data(), binary.size());

  std::string messages;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                               const spv_position_t &,
                               const char *message) { messages += message; });
  if (!action(tools, words))
    return createStringError("invalid SPIR-V: " + messages);
  return Error::success();
}

Expected<std::string> emitBinary(Module &module) {
  Expected<std::unique_ptr<TargetMachine>> machine =
      createTargetMachine(tripleName, "", "");
  if (!machine)
    return machine.takeError();
  // The back end's own optimisations would undo legalisation.
  (*machine)->setOptLevel(CodeGenOptLevel::None);
  Expected<std::string> binary =
      generateCode(**machine, module, CodeGenFileType::ObjectFile);
  if (!binary)
    return binary;
  if (Error error = withTools(*binary, [](auto &tools, const auto &words) {
        return tools.Validate(words);
      }))
    return error;
  return binary;
}

Expected<std::string> disassemble(StringRef binary) {
  std::string text;
  if (Error error = withTools(binary, [&](auto &tools, const auto &words) {
        return tools.Disassemble(words, &text,
                                 SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                                     SPV_BINARY_TO_TEXT_OPTION_INDENT);
      }))
    return error;
  return text;
}

} // namespace sweep::spirv
