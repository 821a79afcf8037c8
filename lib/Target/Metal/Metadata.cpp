//===- Metadata.cpp - What Metal reads about kernels ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Legalize/Rewrite.h"
#include "Air.h"

#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace sweep;

namespace {
class Describer {
public:
  explicit Describer(Module &module)
      : module(module), context(module.getContext()) {}

  void describeModule();
  void describeKernel(Function &kernel);

private:
  Metadata *get(Metadata *node) { return node; }
  Metadata *get(StringRef text) { return MDString::get(context, text); }
  Metadata *get(unsigned number) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(context), number));
  }
  template <typename... Items>
  MDNode *node(Items... items) {
    return MDNode::get(context, {get(items)...});
  }
  void add(StringRef name, MDNode *operand) {
    module.getOrInsertNamedMetadata(name)->addOperand(operand);
  }

  MDNode *describeBuffer(Argument &buffer);
  MDNode *describeNumber(Argument &number, StringRef meaning, StringRef name) {
    return node(number.getArgNo(), meaning, "air.arg_type_name", "uint",
                "air.arg_name", name);
  }

  Module &module;
  LLVMContext &context;
};
} // namespace

void Describer::describeModule() {
  for (NamedMDNode &named : make_early_inc_range(module.named_metadata()))
    module.eraseNamedMetadata(&named);
  uint32_t sdk[] = {air::kMacOS.major, air::kMacOS.minor};
  module.addModuleFlag(Module::Warning, "SDK Version",
                       ConstantDataArray::get(context, sdk));
  module.addModuleFlag(Module::Error, "wchar_size", 4);
  for (auto [name, value] : {std::pair{"frame-pointer", 2},
                             {"air.max_device_buffers", 31},
                             {"air.max_constant_buffers", 31},
                             {"air.max_threadgroup_buffers", 31},
                             {"air.max_textures", 128},
                             {"air.max_read_write_textures", 8},
                             {"air.max_samplers", 16}})
    module.addModuleFlag(Module::Max, name, value);

  for (StringRef option :
       {"air.compile.denorms_disable", "air.compile.fast_math_disable",
        "air.compile.framebuffer_fetch_enable"})
    add("air.compile_options", node(option));
  add("llvm.ident", node("Sweep"));
  add("air.version", node(air::kAir.major, air::kAir.minor, 0u));
  add("air.language_version",
      node("Metal", air::kLanguage.major, air::kLanguage.minor, 0u));
}

/// Each buffer's slot is its position.
MDNode *Describer::describeBuffer(Argument &buffer) {
  unsigned slot = buffer.getArgNo(),
           space = buffer.getType()->getPointerAddressSpace();
  bool isWords = space == legalize::ReadOnly;
  std::string name = isWords ? "words" : "buffer" + std::to_string(slot);
  return node(slot, "air.buffer", "air.location_index", slot, 1u,
              isWords ? "air.read" : "air.read_write", "air.address_space",
              space, "air.arg_type_size", 1u, "air.arg_type_align_size", 1u,
              "air.arg_type_name", "uchar", "air.arg_name", StringRef(name));
}

void Describer::describeKernel(Function &kernel) {
  SmallVector<Metadata *> arguments;
  for (Argument &buffer : drop_end(kernel.args(), 2))
    arguments.push_back(describeBuffer(buffer));
  arguments.push_back(describeNumber(
      kernel.arg_end()[-2], "air.thread_position_in_threadgroup", "thread"));
  arguments.push_back(describeNumber(
      kernel.arg_end()[-1], "air.threadgroup_position_in_grid", "group"));
  add("air.kernel", node(ConstantAsMetadata::get(&kernel), node(),
                         MDNode::get(context, arguments)));
}

void air::describeKernels(Module &module) {
  Describer describer(module);
  describer.describeModule();
  for (Function &kernel : module.getFunctionDefs())
    describer.describeKernel(kernel);
}
