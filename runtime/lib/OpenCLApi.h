//===- OpenCLApi.h - The OpenCL API that we call ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_OPENCLAPI_H
#define SWEEP_RUNTIME_OPENCLAPI_H

#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>

#include <memory>
#include <string>

namespace sweep::rt::opencl {

#define SWEEP_OPENCL_FUNCTIONS(X)                                              \
  X(clBuildProgram)                                                            \
  X(clCreateBuffer)                                                            \
  X(clCreateCommandQueueWithProperties)                                        \
  X(clCreateContext)                                                           \
  X(clCreateKernel)                                                            \
  X(clCreateProgramWithIL)                                                     \
  X(clEnqueueMarkerWithWaitList)                                               \
  X(clEnqueueNDRangeKernel)                                                    \
  X(clEnqueueReadBuffer)                                                       \
  X(clEnqueueWriteBuffer)                                                      \
  X(clFinish)                                                                  \
  X(clGetCommandQueueInfo)                                                     \
  X(clGetDeviceIDs)                                                            \
  X(clGetDeviceInfo)                                                           \
  X(clGetEventProfilingInfo)                                                   \
  X(clGetPlatformIDs)                                                          \
  X(clGetPlatformInfo)                                                         \
  X(clGetProgramBuildInfo)                                                     \
  X(clReleaseCommandQueue)                                                     \
  X(clReleaseContext)                                                          \
  X(clReleaseEvent)                                                            \
  X(clReleaseKernel)                                                           \
  X(clReleaseMemObject)                                                        \
  X(clReleaseProgram)                                                          \
  X(clRetainCommandQueue)                                                      \
  X(clRetainContext)                                                           \
  X(clSetKernelArg)

struct Api {
  /// Opens the ICD loader.
  Api();

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SWEEP_DECLARE(name) decltype(&::name) name;
  SWEEP_OPENCL_FUNCTIONS(SWEEP_DECLARE)
#undef SWEEP_DECLARE
};

/// One reference to an OpenCL object, with the function that releases it.
template <typename Handle>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

std::string describe(cl_int result);

/// Calls `failAction` unless `result` is success.
void check(cl_int result, const char *action, const char *subject = "");

/// Reads a property through one of the clGet*Info functions.
template <typename T, typename Get, typename... Keys>
T getInfo(Get get, Keys... keys) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle.
  check(get(keys..., sizeof(T), static_cast<void *>(&value), nullptr),
        "query OpenCL");
  return value;
}

/// Empty if the driver does not know the property.
template <typename Get, typename... Keys>
std::string getText(Get get, Keys... keys) {
  size_t size = 0;
  if (get(keys..., 0, nullptr, &size) != CL_SUCCESS)
    return "";
  std::string text(size + 1, '\0');
  check(get(keys..., text.size(), text.data(), nullptr), "query OpenCL");
  text.resize(text.find('\0'));
  return text;
}

} // namespace sweep::rt::opencl

#endif // SWEEP_RUNTIME_OPENCLAPI_H
