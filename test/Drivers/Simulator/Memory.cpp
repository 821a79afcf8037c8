//===- Memory.cpp - Memory whose every access is checked ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"

#include "Workgroup.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>
#include <map>

using namespace sweep::simulator;
using llvm::formatv;

/// Keeps neighbours apart, so that an overrun of one is not inside the next.
constexpr size_t kMargin = 4096, kAlignment = 256;
/// A larger buffer's histories would take too much memory to look for races.
constexpr size_t kMaxRacedBytes = 8 << 20;

namespace {
/// A byte's last write, its last read, and an earlier read that may race where
/// that one does not.
struct History {
  Stamp write, read, otherRead;

  bool operator==(const History &) const = default;
};

struct Buffer {
  std::string describe(size_t offset) const {
    return formatv("byte {0} of {1} in {2} memory", offset, size,
                   space == Space::Workgroup ? "workgroup"
                   : space == Space::Private ? "private"
                                             : "device");
  }
  /// Empty if every byte has been written.
  std::string findUnwritten(size_t offset, size_t bytes) const {
    if (isWritten.empty())
      return "";
    const void *found = std::memchr(&isWritten[offset], 0, bytes);
    return found ? "unwritten " + describe(static_cast<const char *>(found) -
                                           isWritten.data())
                 : "";
  }
  void markWritten(size_t offset, size_t bytes) {
    if (!isWritten.empty())
      std::memset(&isWritten[offset], 1, bytes);
  }

  size_t size;
  Space space;
  std::vector<char> isWritten;
  std::unique_ptr<History[], llvm::FreeDeleter> histories = nullptr;
};
} // namespace

/// Never destroyed, since a context may be closed as the process ends.
static auto &buffers = *new std::map<const char *, Buffer>;

/// The buffer that holds all the bytes, and their offset in it.
static std::pair<Buffer *, size_t> find(const void *address, size_t bytes) {
  const auto *first = static_cast<const char *>(address);
  auto after = buffers.upper_bound(first);
  if (after == buffers.begin())
    return {};
  auto &[start, buffer] = *--after;
  size_t offset = first - start;
  return {offset + bytes <= buffer.size ? &buffer : nullptr, offset};
}

void *sweep::simulator::allocate(size_t bytes, Space space) {
  void *memory = nullptr;
  if (posix_memalign(&memory, kAlignment, bytes + kMargin))
    return nullptr;
  bool tracksWrites = space == Space::Device || space == Space::Workgroup;
  buffers.emplace(
      static_cast<char *>(memory),
      Buffer{bytes, space, std::vector<char>(bytes * tracksWrites)});
  return std::memset(memory, kGarbageByte, bytes);
}

void sweep::simulator::release(void *memory) {
  buffers.erase(static_cast<char *>(memory));
  std::free(memory);
}

void sweep::simulator::copyIn(void *to, const void *from, size_t bytes) {
  auto [buffer, offset] = find(to, bytes);
  if (!buffer)
    refuse("a copy to the device is out of bounds");
  buffer->markWritten(offset, bytes);
  std::memmove(to, from, bytes);
}

void sweep::simulator::copyOut(void *to, const void *from, size_t bytes) {
  auto [buffer, offset] = find(from, bytes);
  if (!buffer)
    refuse("a copy from the device is out of bounds");
  if (std::string fault = buffer->findUnwritten(offset, bytes); !fault.empty())
    refuse("a copy from the device reads " + fault);
  std::memcpy(to, from, bytes);
}

/// Adds an access, and gives the earlier one that it races with.
static std::optional<Stamp> extend(History &history, uint32_t effects,
                                   const Ordering &ordering, uint32_t thread) {
  Stamp now = ordering.stamp(thread, effects & Atomic);
  auto races = [&](Stamp earlier) {
    return !(earlier.isAtomic && now.isAtomic) &&
           !ordering.happensBefore(earlier, thread);
  };
  if (races(history.write))
    return history.write;
  if (!(effects & Writes)) {
    if (!ordering.happensBefore(history.read, thread))
      history.otherRead = history.read;
    history.read = now;
    return std::nullopt;
  }
  for (Stamp read : {history.read, history.otherRead})
    if (races(read))
      return read;
  history.write = now;
  return std::nullopt;
}

std::string sweep::simulator::recordAccess(const void *address, size_t bytes,
                                           uint32_t effects,
                                           const Ordering &ordering,
                                           uint32_t thread) {
  auto [buffer, offset] = find(address, bytes);
  if (!buffer)
    return "out of bounds";
  if (effects & Reads)
    if (std::string fault = buffer->findUnwritten(offset, bytes);
        !fault.empty())
      return fault;
  if (effects & Writes)
    buffer->markWritten(offset, bytes);
  if (buffer->space == Space::Private || buffer->size > kMaxRacedBytes ||
      (effects & HasSpareLanes))
    return "";

  if (!buffer->histories)
    buffer->histories.reset(static_cast<History *>(
        llvm::safe_calloc(buffer->size, sizeof(History))));
  // Neighbouring bytes mostly have the same history.
  History *first = &buffer->histories[offset], *end = first + bytes;
  while (first != end) {
    History *next = std::find_if(
        first + 1, end, [&](const History &other) { return other != *first; });
    if (std::optional<Stamp> rival = extend(*first, effects, ordering, thread))
      return formatv("in a race with thread {0} of workgroup {1}, at {2}",
                     uint32_t{rival->thread}, uint32_t{rival->group},
                     buffer->describe(first - buffer->histories.get()));
    std::fill(first + 1, next, *first);
    first = next;
  }
  return "";
}

void sweep::simulator::forgetAccesses() {
  for (auto &[start, buffer] : buffers)
    buffer.histories.reset();
}
