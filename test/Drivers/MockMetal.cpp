//===- MockMetal.cpp - A stand-in for Metal and Objective-C ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It has one GPU, and counts references. A real image's kernels are the bitcode
// that it finds in the .metallib.
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

#include <array>
#include <cstdio>
#include <cstring>
#include <map>

using namespace sweep::test;

namespace {
/// Any of Metal's objects.
struct Object {
  int references = 1;
  /// A string, an error's text, or a library's bytes.
  std::string text = {};
  Kernel kernel = {};
  char *contents = nullptr;
  /// A command buffer is its own encoder.
  std::map<size_t, uint64_t> slots = {};

  std::vector<Object *> retained = {};
  Object *queue = nullptr;
  bool isEncoding = false, hasFailed = false;
  size_t status = 0;
};

struct Size {
  size_t width, height, depth;
};
} // namespace

constexpr sweep::simulator::Machine kMachine = {
    .subgroupSize = 32, .workgroupBytes = 32 << 10, .flushesSubnormals = true};
constexpr size_t kCommitted = 2, kCompleted = 4, kError = 5;

static MockDriver &mock = getMock();
/// These are not counted.
static Object gpu, devices;
static std::vector<std::vector<Object *>> pools;

static void require(bool condition, const char *rule) {
  if (condition)
    return;
  std::fprintf(stderr, "Metal: %s\n", rule);
  std::abort();
}

static Object *retain(Object *object) {
  ++object->references;
  return object;
}

static void release(Object *object) {
  if (--object->references > 0)
    return;
  if (object->contents)
    mock.free(object->contents);
  for (Object *held : object->retained)
    release(held);
  mock.destroy(object);
}

static Object *autorelease(Object object) {
  require(!pools.empty(), "an object leaks for want of an autorelease pool");
  return pools.back().emplace_back(mock.create(std::move(object)));
}

/// Nil if this call is to fail.
static Object *create(const char *selector, Object object,
                      Object **error = nullptr, bool isValid = true) {
  if (!mock.log(selector) && isValid)
    return mock.create(std::move(object));
  if (error)
    *error = autorelease({.text = "mock failure"});
  return nullptr;
}

template <typename T>
static T read(const std::string &bytes, size_t at) {
  require(at + sizeof(T) <= bytes.size(), "an offset lies outside the library");
  T value;
  std::memcpy(&value, bytes.data() + at, sizeof(T));
  return value;
}

static Kernel findKernel(const std::string &library, const std::string &name) {
  if (library == "affine")
    return
        [](std::span<const uint64_t> slots, uint32_t groups, uint32_t threads) {
          const auto *words = reinterpret_cast<const uint64_t *>(slots[2]);
          getAffineKernel()(std::array{slots[0] + words[0], slots[1] + words[1],
                                       words[2], words[3]},
                            groups, threads);
        };
  size_t entry = read<uint64_t>(library, 24) + 4;
  for (uint32_t left = read<uint32_t>(library, entry - 4); left > 0;
       --left, entry += read<uint32_t>(library, entry)) {
    std::map<std::string, size_t> tags;
    for (size_t at = entry + 4; library.substr(at, 4) != "ENDT";
         at += 6 + read<uint16_t>(library, at + 4))
      tags[library.substr(at, 4)] = at + 6;
    if (library.c_str() + tags.at("NAME") != name)
      continue;
    size_t blob = read<uint64_t>(library, 72) +
                  read<uint64_t>(library, tags.at("OFFT") + 16);
    return sweep::simulator::loadKernel(
        library.substr(blob + read<uint32_t>(library, blob + 8),
                       read<uint32_t>(library, blob + 12)),
        name, kMachine);
  }
  return nullptr;
}

static void dispatch(Object *commands, void *, Size groups, Size threads) {
  require(commands->isEncoding && commands->kernel, "nothing to dispatch");
  commands->hasFailed = mock.log("dispatchThreadgroups");
  std::vector<uint64_t> slots;
  slots.reserve(commands->slots.size());
  for (size_t slot = 0; slot < commands->slots.size(); ++slot)
    slots.push_back(commands->slots.at(slot));
  std::vector<size_t> sizes = {groups.width,  groups.height,  groups.depth,
                               threads.width, threads.height, threads.depth};
  mock.launch(commands->kernel, slots, {sizes.begin(), sizes.end()},
              commands->queue);
}

static void commit(Object *commands) {
  require(!commands->isEncoding && commands->status == 0,
          "committed twice, or while encoding");
  retain(commands)->status = kCommitted;
  mock.pendingWork.emplace_back([=] {
    commands->status = commands->hasFailed ? kError : kCompleted;
    release(commands);
  });
}

template <typename Method>
static void *erase(Method method) {
  return reinterpret_cast<void *>(+method);
}

/// Each takes the receiver, the selector, and the arguments.
static const std::map<std::string, void *> methods = {
    {"retain", erase(retain)},
    {"release", erase(release)},
    {"stringWithUTF8String:", erase([](Object *, void *, const char *text) {
       return autorelease({.text = text});
     })},
    {"UTF8String", erase([](Object *self) { return self->text.c_str(); })},
    {"localizedDescription", erase([](Object *self) { return self; })},
    {"count", erase([](Object *) { return size_t{1}; })},
    {"objectAtIndex:", erase([](Object *) { return &gpu; })},

    {"name", erase([](Object *) { return autorelease({.text = "Mock GPU"}); })},
    {"maxBufferLength", erase([](Object *) { return size_t{1} << 30; })},
    {"newCommandQueue",
     erase([](Object *) { return create("newCommandQueue", {}); })},
    {"newBufferWithLength:options:",
     erase([](Object *, void *, size_t bytes, size_t options) {
       require(bytes > 0 && bytes <= size_t{1} << 30 && options == 0,
               "a buffer's length or options are wrong");
       Object *buffer = create("newBuffer", {});
       if (buffer)
         buffer->contents = static_cast<char *>(
             mock.allocate(bytes, sweep::simulator::Space::Mapped));
       return buffer;
     })},
    {"newLibraryWithData:error:",
     erase([](Object *, void *, Object *data, Object **error) {
       return create("newLibrary", {.text = data->text}, error,
                     data->text == "affine" || data->text.starts_with("MTLB"));
     })},
    {"newFunctionWithName:", erase([](Object *self, void *, Object *name) {
       Kernel kernel = findKernel(self->text, name->text);
       return create("newFunction", {.kernel = kernel}, nullptr, bool(kernel));
     })},
    {"newComputePipelineStateWithFunction:error:",
     erase([](Object *, void *, Object *function, Object **error) {
       return create("newComputePipelineState", {.kernel = function->kernel},
                     error);
     })},
    {"threadExecutionWidth",
     erase([](Object *) { return size_t{kMachine.subgroupSize}; })},
    {"maxTotalThreadsPerThreadgroup",
     erase([](Object *) { return size_t{384}; })},
    {"storageMode", erase([](Object *) { return size_t{0}; })},
    {"contents", erase([](Object *self) { return self->contents; })},

    {"device", erase([](Object *) { return &gpu; })},
    {"commandBuffer", erase([](Object *self) {
       return mock.log("commandBuffer") ? nullptr
                                        : autorelease({.queue = self});
     })},
    {"computeCommandEncoder", erase([](Object *self) {
       self->isEncoding = true;
       return self;
     })},
    {"setComputePipelineState:",
     erase([](Object *self, void *, Object *pipeline) {
       self->kernel = pipeline->kernel;
     })},
    {"setBuffer:offset:atIndex:", erase([](Object *self, void *, Object *buffer,
                                           size_t offset, size_t slot) {
       require(slot < 31, "there are only 31 slots");
       self->slots[slot] =
           buffer ? reinterpret_cast<uint64_t>(
                        self->retained.emplace_back(retain(buffer))->contents +
                        offset)
                  : 0;
     })},
    {"setBytes:length:atIndex:",
     erase([](Object *self, void *, const char *bytes, size_t length,
              size_t slot) {
       require(slot < 31 && length <= 4096, "too many slots or bytes");
       self->text.assign(bytes, length);
       self->slots[slot] = reinterpret_cast<uint64_t>(self->text.data());
     })},
    {"dispatchThreadgroups:threadsPerThreadgroup:", erase(dispatch)},
    {"endEncoding", erase([](Object *self) { self->isEncoding = false; })},
    {"commit", erase(commit)},
    {"status", erase([](Object *self) { return self->status; })},
    {"error",
     erase([](Object *) { return autorelease({.text = "mock failure"}); })},
    {"waitUntilCompleted", erase([](Object *self) {
       require(self->status >= kCommitted,
               "waiting for a buffer that is not committed");
       mock.finishWork();
     })},
};

// NOLINTBEGIN(readability-identifier-naming): Apple chooses these names.
extern "C" {
/// A selector is its method.
void *sel_registerName(const char *name) { return methods.at(name); }

/// Jumps there with the arguments as they are, unless the receiver is nil.
[[gnu::naked]] void objc_msgSend() {
  asm("xor %eax, %eax; test %rdi, %rdi; jz 1f; jmp *%rsi; 1: ret");
}

Object *objc_getClass(const char *name) {
  return std::strcmp(name, "NSString") == 0 ? &devices : nullptr;
}

void *objc_autoreleasePoolPush() {
  pools.emplace_back();
  return &pools;
}

void objc_autoreleasePoolPop(void *) {
  for (Object *object : pools.back())
    release(object);
  pools.pop_back();
}

Object *MTLCopyAllDevices() {
  return mock.log(__func__) ? nullptr : retain(&devices);
}

Object *dispatch_data_create(const char *bytes, size_t size, void *, void *) {
  return mock.create<Object>({.text = {bytes, size}});
}
}
// NOLINTEND(readability-identifier-naming)
