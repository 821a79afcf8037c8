//===- OpenCLTest.cpp - The OpenCL back end, on a real device -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceSuite.h"

#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>

#include <fstream>

using namespace sweep::test;

const Backend &sweep::test::getBackend() {
  static const Backend backend = [] {
    std::ifstream file(SWEEP_AFFINE_SPV, std::ios::binary);
    Backend result{
        "opencl", "opencl:gpu", {std::istreambuf_iterator(file), {}}};
    const char *enabled = std::getenv("SWEEP_TEST_OPENCL");
    if (!enabled || enabled != std::string("1"))
      result.skipReason = "set SWEEP_TEST_OPENCL=1 where a device takes SPIR-V";
    return result;
  }();
  return backend;
}

namespace {
class OpenCLTest : public DeviceTest {
protected:
  /// A queue of the caller's own, on the device under test.
  cl_command_queue createQueue(cl_queue_properties flags) {
    cl_device_id device = nullptr;
    clGetMemObjectInfo(static_cast<cl_mem>(allocate(1)), CL_MEM_CONTEXT,
                       sizeof(cl_context), static_cast<void *>(&owner),
                       nullptr);
    clRetainContext(owner);
    clGetContextInfo(owner, CL_CONTEXT_DEVICES, sizeof(cl_device_id),
                     static_cast<void *>(&device), nullptr);
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    return clCreateCommandQueueWithProperties(owner, device, properties,
                                              nullptr);
  }

  void TearDown() override {
    DeviceTest::TearDown();
    if (owner)
      clReleaseContext(owner);
  }

private:
  cl_context owner = nullptr;
};
} // namespace

TEST_F(OpenCLTest, TimesAWrappedQueueWithItsEvents) {
  cl_command_queue queue = createQueue(CL_QUEUE_PROFILING_ENABLE);
  ASSERT_NO_FATAL_FAILURE(wrap(queue));
  EXPECT_EQ(sweep_context_device(context).device_type, kDLOpenCL);
  double microseconds = 0;
  ASSERT_OK(sweep_timer_start(context));
  expectLaunchWorks(100000);
  ASSERT_OK(sweep_timer_stop(context, &microseconds));
  EXPECT_GT(microseconds, 10);
  EXPECT_LT(microseconds, 60e6);
  clReleaseCommandQueue(queue);
}

TEST_F(OpenCLTest, RefusesAnOutOfOrderQueue) {
  cl_command_queue queue = createQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  if (!queue)
    GTEST_SKIP() << "the device has no out-of-order queues";
  sweep_context *wrapped = nullptr;
  EXPECT_FAILS(sweep_context_wrap("opencl", queue, &wrapped),
               SWEEP_INVALID_ARGUMENT, "in order");
  clReleaseCommandQueue(queue);
}

TEST_F(OpenCLTest, TakesCpuModulesOnlyOnACpu) {
  module.target = "opencl:cpu";
  bool isCpu = sweep_context_info(context)->target == std::string("opencl:cpu");
  EXPECT_EQ(sweep_module_load(context, &module),
            isCpu ? SWEEP_OK : SWEEP_INCOMPATIBLE);
}

TEST_F(OpenCLTest, NamesAMissingKernel) {
  kernel.name = "absent";
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_DRIVER_ERROR,
               "kernel absent: CL_INVALID_KERNEL_NAME");
  kernel.name = "affine";
  expectLaunchWorks(2);
}

TEST_F(OpenCLTest, RefusesAnImageThatIsNotSpirv) {
  std::string text(64, 'x');
  module.image = text.data();
  module.image_bytes = text.size();
  EXPECT_FAILS(sweep_module_load(context, &module), SWEEP_DRIVER_ERROR,
               "the module");
}

TEST_F(OpenCLTest, ReportsACopyOutOfBounds) {
  char bytes[16];
  EXPECT_FAILS(sweep_buffer_read(context, allocate(8), 0, bytes, 16),
               SWEEP_DRIVER_ERROR, "CL_INVALID_VALUE");
}
