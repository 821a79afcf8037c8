//===- CudaApi.cpp - NVIDIA's driver --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CudaApi.h"

using namespace sweep::rt;
using namespace sweep::rt::streams;

namespace {
class CudaApi final : public Api {
public:
  CudaApi()
      : Api({.name = "CUDA",
             .deviceType = kDLCUDA,
             .launchEnd = 0,
             .triesOtherChips = true}) {
    SharedLibrary library({"libcuda.so.1"}, "install NVIDIA's driver");
#define SWEEP_BIND(name, suffix, parameters) library.bind(name, #name suffix);
    SWEEP_CUDA_FUNCTIONS(SWEEP_BIND)
#undef SWEEP_BIND
#define SWEEP_BIND(member, cuda, suffix, hip, parameters)                      \
  library.bind(member, #cuda suffix);
    SWEEP_STREAM_FUNCTIONS(SWEEP_BIND)
#undef SWEEP_BIND
  }

private:
  std::string describe(Result result) const override {
    const char *name = nullptr;
    const char *text = nullptr;
    if (cuGetErrorName(result, &name) != success ||
        cuGetErrorString(result, &text) != success)
      return "CUDA error " + std::to_string(result);
    return std::string(text) + " (" + name + ")";
  }

  Gpu inspect(int ordinal) const override {
    auto query = [&](Result result) { check(result, "query a GPU"); };
    int handle = 0;
    query(cuDeviceGet(&handle, ordinal));
    auto get = [&](int attribute) {
      int value = 0;
      query(cuDeviceGetAttribute(&value, attribute, handle));
      return value;
    };
    char name[256] = "";
    query(cuDeviceGetName(name, sizeof(name) - 1, handle));
    int version = 0;
    query(getVersion(&version));

    int chip = get(attributeComputeCapabilityMajor) * 10 +
               get(attributeComputeCapabilityMinor);
    return {handle,
            static_cast<uint64_t>(get(attributeMaxGridDimX)),
            UINT64_MAX,
            {Preference::NativeGpu, "cuda:sm_" + std::to_string(chip),
             std::string(name) + ", CUDA " + std::to_string(version / 1000) +
                 "." + std::to_string(version % 1000 / 10)}};
  }

  Scope retain(const Gpu &gpu) const override {
    CudaContext context = nullptr;
    check(cuDevicePrimaryCtxRetain(&context, gpu.handle),
          "create a CUDA context");
    return reinterpret_cast<Scope>(context);
  }
  void release(const Gpu &gpu) const noexcept override {
    cuDevicePrimaryCtxRelease(gpu.handle);
  }

  Scope enter(Scope scope) const override {
    check(cuCtxPushCurrent(reinterpret_cast<CudaContext>(scope)),
          "enter the CUDA context");
    return scope;
  }
  void leave(Scope) const noexcept override {
    CudaContext popped;
    cuCtxPopCurrent(&popped);
  }

  std::pair<Scope, int> findOwner(Stream stream) const override {
    CudaContext context = nullptr;
    check(cuStreamGetCtx(stream, &context), "find the stream's context");
    Scope scope = enter(reinterpret_cast<Scope>(context));
    int handle = 0;
    Result result = cuCtxGetDevice(&handle);
    leave(scope);
    check(result, "find the stream's GPU");
    return {scope, handle};
  }

// NOLINTBEGIN(bugprone-macro-parentheses): a declarator takes none.
#define SWEEP_DECLARE(name, suffix, parameters)                                \
  Result(*name) parameters = nullptr;
  // NOLINTEND(bugprone-macro-parentheses)
  SWEEP_CUDA_FUNCTIONS(SWEEP_DECLARE)
#undef SWEEP_DECLARE
};
} // namespace

std::unique_ptr<Driver> sweep::rt::createCudaDriver() {
  return createDriver(std::make_unique<CudaApi>());
}
