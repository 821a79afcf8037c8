//===- CudaTest.cpp - The CUDA back end, on a mock driver -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CudaApi.h"
#include "DeviceSuite.h"
#include "MockCuda.h"

using namespace sweep::test;
using namespace sweep::rt::cuda;
using testing::ElementsAre;

/// Enums are passed as ints, and opaque structs are all alike.
template <typename A, typename B>
static constexpr bool isPassedAlike() {
  if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B>)
    return isPassedAlike<std::remove_pointer_t<A>, std::remove_pointer_t<B>>();
  else if constexpr (std::is_enum_v<B>)
    return std::is_same_v<A, int> && sizeof(B) == sizeof(int);
  else
    return std::is_same_v<A, B> || (std::is_class_v<A> && std::is_class_v<B>);
}

template <typename... A, typename... B>
static constexpr bool isCalledAlike(int (*)(A...), CUresult (*)(B...)) {
  return (isPassedAlike<A, B>() && ...);
}

// Holds the runtime's declarations to cuda.h, whose macros turn `name`, but not
// `#name`, into the versioned symbol.
#define SWEEP_QUOTE(name) #name
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SWEEP_COMPARE(name, suffix, parameters)                                \
  static_assert(std::string_view(#name suffix) == SWEEP_QUOTE(name));          \
  static_assert(isCalledAlike(std::add_pointer_t<int parameters>(), name));
// NOLINTEND(bugprone-macro-parentheses)
SWEEP_CUDA_FUNCTIONS(SWEEP_COMPARE)

// The mock checks the other constants by using them.
static_assert(errorInvalidImage == CUDA_ERROR_INVALID_IMAGE);
static_assert(errorInvalidPtx == CUDA_ERROR_INVALID_PTX);
static_assert(errorInvalidSource == CUDA_ERROR_INVALID_SOURCE);

const Backend &sweep::test::getBackend() {
  static const Backend backend{"cuda", "cuda:sm_90", "sm_90"};
  return backend;
}

namespace {
class CudaTest : public DeviceTest {
protected:
  void TearDown() override {
    mock.failingCall = -1;
    DeviceTest::TearDown();
    EXPECT_EQ(mock.liveObjects, 0);
    EXPECT_TRUE(mock.contextStack.empty());
  }

  void failNextCall(CUresult failure, size_t skipping = 0) {
    mock.failingCall = mock.calls.size() + skipping;
    mock.failure = failure;
  }

  MockCuda &mock = getMockCuda();
};
} // namespace

TEST(CudaDeathTest, SaysWhyTheDriverIsUnavailable) {
  // Drivers load once, so this needs a process that has not tried yet.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto open = [] {
    getMockCuda().failingCall = 0;
    getMockCuda().failure = CUDA_ERROR_NO_DEVICE;
    sweep_context *context = nullptr;
    sweep_status status = sweep_context_create("cuda", &context);
    std::fputs(sweep_last_error(), stderr);
    std::exit(status);
  };
  EXPECT_EXIT(open(), testing::ExitedWithCode(SWEEP_UNAVAILABLE),
              "'cuda' is unavailable: .*CUDA_ERROR_NO_DEVICE");
}

TEST_F(CudaTest, ListsGpusFirst) {
  size_t count = 0;
  const sweep_device_info *devices = sweep_list_devices(&count);
  ASSERT_GE(count, 4u);
  EXPECT_STREQ(devices[0].name, "cuda");
  EXPECT_STREQ(devices[0].target, "cuda:sm_90");
  EXPECT_STREQ(devices[0].description, "Mock GPU, CUDA 12.4");
  EXPECT_STREQ(devices[1].name, "cuda:1");
  EXPECT_STREQ(devices[1].target, "cuda:sm_86");
}

TEST_F(CudaTest, OpensTheGpuThatFitsATarget) {
  sweep_context *chosen = nullptr;
  ASSERT_OK(sweep_context_create_for_target("cuda:sm_86", &chosen));
  EXPECT_EQ(sweep_context_device(chosen).device_type, kDLCUDA);
  EXPECT_EQ(sweep_context_device(chosen).device_id, 1);
  sweep_context_destroy(chosen);
}

TEST_F(CudaTest, AWarmCallOnlyLaunches) {
  kernel.group_size = 256;
  auto call = [&] {
    void *workspace = nullptr;
    ASSERT_OK(sweep_workspace_acquire(context, 1 << 16, &workspace));
    ASSERT_OK(sweep_module_load(context, &module));
    ASSERT_OK(launch(3, {workspace, 1 << 15}, {workspace, 1 << 15}));
  };
  call();
  mock.calls.clear();
  call();
  EXPECT_THAT(mock.calls, ElementsAre("cuLaunchKernel"));
  EXPECT_THAT(mock.geometry, ElementsAre(3, 1, 1, 256, 1, 1, 0));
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
  module.image = "sm_86";
  expectLaunchWorks(2);
  EXPECT_EQ(mock.stream, stream);

  ASSERT_NO_FATAL_FAILURE(wrap(nullptr));
  module.image = "sm_90";
  expectLaunchWorks(2);
  EXPECT_EQ(mock.stream, nullptr);
  EXPECT_THAT(mock.contextStack, ElementsAre(callers));

  cuStreamDestroy(stream);
  cuCtxPopCurrent(&callers);
  cuDevicePrimaryCtxRelease(second);
}

TEST_F(CudaTest, NamesBothChipsOfAMismatch) {
  module.target = "cuda:sm_100";
  module.image = "sm_100";
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "built for cuda:sm_100, but the GPU needs --target cuda:sm_90");
}

TEST_F(CudaTest, ReportsWhyPtxDoesNotLoad) {
  failNextCall(CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_INCOMPATIBLE,
               "newer NVIDIA driver");
  module.image = "nonsense";
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_DRIVER_ERROR,
               "line 1: syntax error");
}

TEST_F(CudaTest, RefusesAGridBeyondTheLimit) {
  EXPECT_FAILS(launch(1u << 31, {}, {}), SWEEP_INVALID_ARGUMENT,
               "limit is 2147483647");
}

TEST_F(CudaTest, AnyFailingDriverCallIsReportedAndLeaksNothing) {
  auto useDevice = [&](sweep_context *&own) {
    void *workspace = nullptr;
    double time = 0;
    return sweep_context_create("cuda", &own) == SWEEP_OK &&
           sweep_workspace_acquire(own, 0, &workspace) == SWEEP_OK &&
           sweep_module_load(own, &module) == SWEEP_OK &&
           sweep_timer_start(own) == SWEEP_OK &&
           sweep_timer_stop(own, &time) == SWEEP_OK &&
           sweep_context_check(own) == SWEEP_OK;
  };
  int liveBefore = mock.liveObjects;
  for (size_t position = 0;; ++position) {
    failNextCall(CUDA_ERROR_UNKNOWN, position);
    sweep_context *own = nullptr;
    bool succeeded = useDevice(own);
    bool injected = mock.calls.size() > mock.failingCall;
    EXPECT_NE(succeeded, injected) << mock.calls.back();
    sweep_context_destroy(own);
    EXPECT_EQ(mock.liveObjects, liveBefore) << "failing call " << position;
    if (!injected) {
      EXPECT_GT(position, 10u);
      break;
    }
  }
}
