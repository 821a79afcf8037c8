//===- CudaTest.cpp - The CUDA back end, on a mock driver -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CalledAlike.h"
#include "CudaApi.h"
#include "MockSuite.h"

#include <cuda.h>

// The runtime binds the unversioned symbol, which every driver has.
#undef cuEventElapsedTime
extern "C" decltype(cuEventElapsedTime_v2) cuEventElapsedTime;

using namespace sweep::test;
using namespace sweep::rt::streams;
using testing::ElementsAre;

// Holds the runtime's declarations to cuda.h, whose macros turn `name`, but not
// `#name`, into the versioned symbol.
#define SWEEP_QUOTE(name) #name
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SWEEP_COMPARE(name, symbol, parameters)                                \
  static_assert(std::string_view(symbol) == SWEEP_QUOTE(name));                \
  static_assert(Signature<Result parameters>::fits(name));
// NOLINTEND(bugprone-macro-parentheses)
#define SWEEP_COMPARE_OWN(name, suffix, parameters)                            \
  SWEEP_COMPARE(name, #name suffix, parameters)
#define SWEEP_COMPARE_SHARED(member, name, suffix, hip, parameters)            \
  SWEEP_COMPARE(name, #name suffix, parameters)
SWEEP_CUDA_FUNCTIONS(SWEEP_COMPARE_OWN)
SWEEP_STREAM_FUNCTIONS(SWEEP_COMPARE_SHARED)

// The mock checks the other constants by using them.
static_assert(errorInvalidImage == CUDA_ERROR_INVALID_IMAGE);
static_assert(errorInvalidPtx == CUDA_ERROR_INVALID_PTX);
static_assert(errorInvalidSource == CUDA_ERROR_INVALID_SOURCE);

const Backend &sweep::test::getBackend() {
  static const Backend backend{"cuda", "cuda:sm_90", "sm_90"};
  return backend;
}

const MockBackend &sweep::test::getMockBackend() {
  static const MockBackend backend{CUDA_ERROR_UNKNOWN,
                                   CUDA_ERROR_NO_DEVICE,
                                   "CUDA_ERROR_NO_DEVICE",
                                   {"cuLaunchKernel"},
                                   INT32_MAX};
  return backend;
}

using CudaTest = MockTest;

TEST_F(CudaTest, NamesEachChip) {
  EXPECT_THAT(listDevices("cuda"),
              ElementsAre("cuda cuda:sm_90 Mock GPU, CUDA 12.4",
                          "cuda:1 cuda:sm_86 Mock GPU, CUDA 12.4"));
}

TEST_F(CudaTest, OpensTheGpuThatFitsATarget) {
  sweep_context *chosen = nullptr;
  ASSERT_OK(sweep_context_create_for_target("cuda:sm_86", &chosen));
  EXPECT_EQ(sweep_context_device(chosen).device_type, kDLCUDA);
  EXPECT_EQ(sweep_context_device(chosen).device_id, 1);
  sweep_context_destroy(chosen);
}

TEST_F(CudaTest, WrapsAStreamOfAnotherGpu) {
  CUdevice second = 0;
  CUcontext callers = nullptr;
  CUstream stream = nullptr;
  cuDeviceGet(&second, 1);
  cuDevicePrimaryCtxRetain(&callers, second);
  cuCtxPushCurrent(callers);
  cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);

  sweep_context *refused = nullptr;
  EXPECT_FAILS(sweep_context_wrap("cuda:0", stream, &refused),
               SWEEP_INVALID_ARGUMENT, "belongs to 'cuda:1'");
  ASSERT_NO_FATAL_FAILURE(wrap(stream));
  EXPECT_STREQ(sweep_context_info(context)->name, "cuda:1");
  useImage("sm_86");
  expectLaunchWorks(2);
  EXPECT_EQ(mock.stream, stream);

  ASSERT_NO_FATAL_FAILURE(wrap(nullptr));
  useImage("sm_90");
  expectLaunchWorks(2);
  EXPECT_EQ(mock.stream, nullptr);
  CUdevice current = 0;
  cuCtxGetDevice(&current);
  EXPECT_EQ(current, second);

  cuStreamDestroy(stream);
  cuCtxPopCurrent(&callers);
  cuDevicePrimaryCtxRelease(second);
}

TEST_F(CudaTest, NamesBothChipsOfAMismatch) {
  module.target = "cuda:sm_100";
  useImage("sm_100");
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "built for cuda:sm_100, but the GPU needs --target cuda:sm_90");
}

TEST_F(CudaTest, ReportsWhyPtxDoesNotLoad) {
  failNextCall(CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "newer NVIDIA driver");
  useImage("nonsense");
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_DRIVER_ERROR,
               "line 1: syntax error");
}
