//===- main.c - Calls a compiled library on its own OpenCL queue ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The program owns the queue, the arrays and the workspace. With CUDA or HIP,
// they would be a stream and device addresses.
//
//===----------------------------------------------------------------------===//

#include "prefix_sum.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { Count = 1000000 };

static void check(sweep_status status) {
  if (status == SWEEP_OK)
    return;
  fprintf(stderr, "Sweep: %s\n", sweep_last_error());
  exit(1);
}

static void checkCl(cl_int error) {
  if (error == CL_SUCCESS)
    return;
  fprintf(stderr, "OpenCL: error %d\n", error);
  exit(1);
}

static cl_mem allocate(cl_context owner, size_t bytes) {
  cl_int error;
  cl_mem buffer = clCreateBuffer(owner, CL_MEM_READ_WRITE, bytes, NULL, &error);
  checkCl(error);
  return buffer;
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int error;
  checkCl(clGetPlatformIDs(1, &platform, NULL));
  checkCl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context owner = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  checkCl(error);
  cl_command_queue queue =
      clCreateCommandQueueWithProperties(owner, device, NULL, &error);
  checkCl(error);

  sweep_context *context;
  check(sweep_context_wrap("opencl", queue, &context));

  static int32_t values[Count];
  int64_t count = Count, resultCount;
  DLTensor x = {.data = allocate(owner, sizeof values),
                .device = sweep_context_device(context),
                .ndim = 1,
                .dtype = {kDLInt, 32, 1},
                .shape = &count};

  // The query says what to allocate.
  DLTensor sums = {.device = x.device, .shape = &resultCount};
  size_t workspaceBytes;
  check(prefix_sum_query(context, &x, &sums, &workspaceBytes));
  sums.data = allocate(owner, resultCount * sizeof(int32_t));
  cl_mem workspace = allocate(owner, workspaceBytes);
  check(sweep_workspace_init(context, workspace, workspaceBytes));

  // The queue orders the write, the call and the read. Only the read waits.
  for (int i = 0; i < Count; ++i)
    values[i] = i % 10;
  checkCl(clEnqueueWriteBuffer(queue, x.data, CL_FALSE, 0, sizeof values,
                               values, 0, NULL, NULL));
  check(prefix_sum(context, &x, &sums));
  checkCl(clEnqueueReadBuffer(queue, sums.data, CL_TRUE, 0, sizeof values,
                              values, 0, NULL, NULL));

  int wrong = 0;
  for (int i = 0, expected = 0; i < Count; ++i) {
    expected += i % 10;
    wrong += values[i] != expected;
  }
  printf("sums: %d %d %d %d ... %d; %d wrong\n", values[0], values[1],
         values[2], values[3], values[Count - 1], wrong);

  sweep_context_destroy(context);
  clReleaseMemObject(workspace);
  clReleaseMemObject(sums.data);
  clReleaseMemObject(x.data);
  clReleaseCommandQueue(queue);
  clReleaseContext(owner);
  return wrong != 0;
}
