//===- MockDriver.h - What the mock drivers share ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU's memory is the host's. Like a real driver, a mock runs its queued work
// only when made to.
//
// An image is either a real one, whose kernels the simulator runs, or the name
// of a chip, which stands for the kernel of AffineKernel.h.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_DRIVERS_MOCKDRIVER_H
#define SWEEP_TEST_DRIVERS_MOCKDRIVER_H

#include "Simulator/Memory.h"
#include "Simulator/Simulator.h"

#include <string_view>
#include <utility>
#include <vector>

namespace sweep::test {

using simulator::Kernel;

struct MockDriver {
  /// Logs a call, and gives the error that it is to return, or zero.
  int log(std::string_view name);

  /// Null if there is too little memory. It starts as garbage.
  void *allocate(size_t bytes,
                 simulator::Space space = simulator::Space::Device);
  void free(void *memory);

  template <typename T>
  T *create(T object = {}) {
    ++liveObjects;
    return new T(std::move(object));
  }
  /// Cannot be made to fail, so that a leak is always the runtime's.
  template <typename T>
  void destroy(T *object) {
    --liveObjects;
    delete object;
  }

  void launch(const Kernel &kernel, std::vector<uint64_t> arguments,
              std::vector<unsigned> sizes, void *on);
  void finishWork();

  /// The calls so far that can be made to fail, without version suffixes.
  std::vector<std::string> calls;
  /// The call at this position in `calls` returns `failure`.
  size_t failingCall = -1;
  int failure = 0;

  /// Contexts, streams, buffers, modules, events and so on.
  int liveObjects = 0;
  std::vector<std::function<void()>> pendingWork;

  /// Of the latest launch: the grid's three sizes, then the workgroup's.
  std::vector<unsigned> geometry;
  void *stream = nullptr;
};

MockDriver &getMock();

Kernel getAffineKernel();

/// A module for CUDA or HIP.
class MockImage {
public:
  /// An image is IR itself, or has it beside the loaded library that holds it.
  MockImage(const void *image, simulator::Machine machine);

  bool runsOn(std::string_view chip) const {
    return !ir.empty() || text == chip;
  }
  /// Empty if there is none.
  Kernel findKernel(const std::string &name) const;

  std::string text;

private:
  simulator::Machine machine;
  std::string ir;
};

/// The arguments in the `extra` options of a CUDA or HIP launch. It ends the
/// process if they are malformed.
std::vector<uint64_t> unpackArguments(void **extra, void *pointerKey,
                                      void *sizeKey, void *endKey);

} // namespace sweep::test

#endif // SWEEP_TEST_DRIVERS_MOCKDRIVER_H
