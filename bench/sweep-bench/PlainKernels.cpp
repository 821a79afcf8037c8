//===- PlainKernels.cpp - Reads, copies and empty launches ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PlainKernels.h"

#include "llvm/Support/MemoryBuffer.h"

#include <thread>

using namespace sweep::bench;

static constexpr uint32_t gpuGroupSize = 256;
static constexpr size_t gpuVectorBytes = 16;

/// The number that ends a name is the vectors that each thread takes.
static std::vector<sweep_kernel> getDeviceKernels() {
  std::vector<sweep_kernel> kernels = {{"empty", nullptr, 1, 0, 0}};
  for (const char *name :
       {"read_2", "read_4", "read_16", "copy_1", "copy_2", "copy_4"})
    kernels.push_back({name, nullptr, gpuGroupSize, 2, 3});
  return kernels;
}

PlainKernels::PlainKernels(Context context, std::vector<sweep_kernel> kernels,
                           std::vector<char> image)
    : context(std::move(context)), kernels(std::move(kernels)),
      image(std::move(image)),
      module{.abi_version = SWEEP_ABI_VERSION,
             .num_kernels = static_cast<uint32_t>(this->kernels.size()),
             .kernels = this->kernels.data(),
             // Those of compiled libraries are hashes.
             .id = 1,
             .target = this->context.getInfo().target,
             .image = this->image.data(),
             .image_bytes = this->image.size()},
      empty(find("empty").front()) {}

Expected<PlainKernels> PlainKernels::load(const Context &context,
                                          StringRef imagePath) {
  if (context.isHost())
    return PlainKernels(context, getHostKernels(), {});
  if (imagePath.empty())
    return makeError("device '{0}' needs --plain-kernels",
                     context.getInfo().name);
  auto file = llvm::MemoryBuffer::getFile(imagePath);
  if (!file)
    return llvm::createFileError(imagePath, file.getError());
  StringRef image = (*file)->getBuffer();
  return PlainKernels(context, getDeviceKernels(),
                      {image.begin(), image.end()});
}

SmallVector<uint32_t> PlainKernels::find(StringRef prefix) const {
  SmallVector<uint32_t> found;
  for (uint32_t kernel = 0; kernel < kernels.size(); ++kernel)
    if (getName(kernel).starts_with(prefix))
      found.push_back(kernel);
  return found;
}

uint32_t PlainKernels::countGroups(uint32_t kernel, size_t bytes) const {
  if (context.isHost()) {
    // Long runs suit the prefetcher, and spare ones make up for a slow thread.
    constexpr size_t minRunBytes = size_t{512} << 10;
    static const size_t most =
        16 * std::max(std::thread::hardware_concurrency(), 1U);
    return std::clamp<size_t>(bytes / minRunBytes, 1, most);
  }
  size_t vectors = std::stoul(getName(kernel).rsplit('_').second.str());
  return llvm::divideCeil(bytes, gpuGroupSize * vectors * gpuVectorBytes);
}

Error PlainKernels::launch(uint32_t kernel, void *from, void *to, size_t bytes,
                           uint32_t threshold) const {
  uint32_t groups = countGroups(kernel, bytes);
  sweep_buffer_ref buffers[] = {{from, 0}, {to, 0}};
  uint64_t words[] = {bytes, groups, threshold};
  return toError(
      sweep_launch(context.get(), &module, kernel, groups, buffers, words));
}

Error PlainKernels::launchEmpty() const {
  return toError(
      sweep_launch(context.get(), &module, empty, 1, nullptr, nullptr));
}
