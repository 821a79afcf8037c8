//===- HipApi.cpp - AMD's driver ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HipApi.h"

#include "Error.h"

using namespace sweep::rt;
using namespace sweep::rt::streams;

namespace {
class HipApi final : public Api {
public:
  // HIP 5 aborts on an image for another chip.
  HipApi()
      : Api({.name = "HIP",
             .deviceType = kDLROCM,
             .launchEnd = 3,
             .triesOtherChips = false}) {
    SharedLibrary library(
        {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"},
        "install ROCm");
#define SWEEP_BIND(result, name, parameters) library.bind(name, #name);
    SWEEP_HIP_FUNCTIONS(SWEEP_BIND)
#undef SWEEP_BIND
#define SWEEP_BIND(member, cuda, suffix, hip, parameters)                      \
  library.bind(member, #hip);
    SWEEP_STREAM_FUNCTIONS(SWEEP_BIND)
#undef SWEEP_BIND
  }

private:
  std::string describe(Result result) const override {
    return hipGetErrorName(result);
  }

  Gpu inspect(int ordinal) const override {
    HipProperties properties = {};
    check(hipGetDeviceProperties(&properties, ordinal), "query a GPU");
    int version = 0;
    check(getVersion(&version), "query a GPU");
    std::string chip = properties.gcnArchName;
    return {ordinal,
            INT32_MAX,
            UINT32_MAX,
            {Preference::NativeGpu, "hip:" + chip.substr(0, chip.find(':')),
             std::string(properties.name) + ", HIP " +
                 std::to_string(version / 10'000'000) + "." +
                 std::to_string(version / 100'000 % 100)}};
  }

  Scope retain(const Gpu &gpu) const override { return gpu.handle; }
  void release(const Gpu &) const noexcept override {}

  Scope enter(Scope scope) const override {
    int previous = 0;
    check(hipGetDevice(&previous), "find the current GPU");
    check(hipSetDevice(static_cast<int>(scope)), "select the GPU");
    return previous;
  }
  void leave(Scope previous) const noexcept override {
    hipSetDevice(static_cast<int>(previous));
  }

  std::pair<Scope, int> findOwner(Stream stream) const override {
    int ordinal = hipGetStreamDeviceId(stream);
    if (ordinal < 0)
      fail(SWEEP_INVALID_ARGUMENT, "HIP does not know this stream");
    return {ordinal, ordinal};
  }

// NOLINTBEGIN(bugprone-macro-parentheses): a declarator takes none.
#define SWEEP_DECLARE(result, name, parameters)                                \
  result(*name) parameters = nullptr;
  // NOLINTEND(bugprone-macro-parentheses)
  SWEEP_HIP_FUNCTIONS(SWEEP_DECLARE)
#undef SWEEP_DECLARE
};
} // namespace

std::unique_ptr<Driver> sweep::rt::createHipDriver() {
  return createDriver(std::make_unique<HipApi>());
}
