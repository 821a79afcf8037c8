//===- MockDriver.cpp - What the mock drivers share -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

#include "AffineKernel.h"
#include "Simulator/Workgroup.h"

#include "llvm/Support/MemoryBuffer.h"

#include <link.h>

#include <cstring>

using namespace sweep::test;

MockDriver &sweep::test::getMock() {
  // Never destroyed, since its work may hold compiled kernels.
  static auto *mock = new MockDriver;
  return *mock;
}

int MockDriver::log(std::string_view name) {
  calls.emplace_back(name.substr(0, name.find('_')));
  return calls.size() - 1 == failingCall ? failure : 0;
}

void *MockDriver::allocate(size_t bytes, simulator::Space space) {
  void *memory =
      bytes > size_t{1} << 30 ? nullptr : simulator::allocate(bytes, space);
  liveObjects += memory != nullptr;
  return memory;
}

void MockDriver::free(void *memory) {
  --liveObjects;
  simulator::release(memory);
}

void MockDriver::launch(const Kernel &kernel, std::vector<uint64_t> arguments,
                        std::vector<unsigned> sizes, void *on) {
  geometry = std::move(sizes);
  stream = on;
  pendingWork.emplace_back(
      [kernel, arguments = std::move(arguments), groups = geometry[0],
       threads = geometry[3]] { kernel(arguments, groups, threads); });
}

void MockDriver::finishWork() {
  for (const auto &work : std::exchange(pendingWork, {}))
    work();
}

Kernel sweep::test::getAffineKernel() {
  return [](std::span<const uint64_t> arguments, uint32_t groups, uint32_t) {
    if (arguments.size() != 4)
      simulator::refuse("the affine kernel takes four arguments");
    // Only a copy counts as a write outside a simulated kernel.
    std::vector<uint64_t> results(groups),
        own(arguments.begin(), arguments.end());
    own[1] = reinterpret_cast<uint64_t>(results.data());
    for (uint32_t group = 0; group < groups; ++group)
      affine(own.data(), group);
    simulator::copyIn(reinterpret_cast<void *>(arguments[1]), results.data(),
                      groups * sizeof(uint64_t));
  };
}

/// Enough of an image to tell it from any other.
static std::string getBytes(const void *image) {
  const auto *bytes = static_cast<const char *>(image);
  if (std::strncmp(bytes, ELFMAG, SELFMAG) != 0)
    return bytes;
  return {bytes, static_cast<const Elf64_Ehdr *>(image)->e_shoff};
}

MockImage::MockImage(const void *image, simulator::Machine machine)
    : text(getBytes(image)), machine(machine) {
  auto search = [](dl_phdr_info *library, size_t, void *argument) {
    auto *self = static_cast<MockImage *>(argument);
    auto file =
        llvm::MemoryBuffer::getFile(llvm::Twine(library->dlpi_name) + ".ll");
    for (const auto &segment :
         std::span(library->dlpi_phdr, file ? library->dlpi_phnum : 0)) {
      std::string_view bytes(
          reinterpret_cast<const char *>(library->dlpi_addr + segment.p_vaddr),
          segment.p_filesz);
      if (segment.p_type == PT_LOAD && bytes.find(self->text) != bytes.npos)
        self->ir = (*file)->getBuffer();
    }
    return 0;
  };
  if (text.starts_with("; ModuleID"))
    ir = text;
  else
    dl_iterate_phdr(search, this);
}

Kernel MockImage::findKernel(const std::string &name) const {
  if (ir.empty())
    return name == "affine" ? getAffineKernel() : nullptr;
  return text.find(name) != text.npos ? simulator::loadKernel(ir, name, machine)
                                      : nullptr;
}

std::vector<uint64_t> sweep::test::unpackArguments(void **extra,
                                                   void *pointerKey,
                                                   void *sizeKey,
                                                   void *endKey) {
  if (!extra || extra[0] != pointerKey || extra[2] != sizeKey ||
      extra[4] != endKey)
    simulator::refuse("a launch's extra options are malformed");
  const auto *words = static_cast<const uint64_t *>(extra[1]);
  size_t count = *static_cast<size_t *>(extra[3]) / sizeof(uint64_t);
  return {words, words + count};
}
