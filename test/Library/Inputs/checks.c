//===- checks.c - Calls several.mlir with one fault at a time -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "several.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kEarly, kX, kY, kResult, kParams };

static sweep_context *context;
static int32_t values[kParams][3];
static int64_t extents[kParams];
static DLTensor tensors[kParams];

static void reset(void) {
  const int32_t fresh[kParams][3] = {{0}, {1, 2, 3}, {10, 20, 30}, {0}};
  memcpy(values, fresh, sizeof(values));
  for (int i = 0; i < kParams; ++i) {
    extents[i] = 3;
    tensors[i] = (DLTensor){.data = values[i],
                            .device = {kDLCPU, 0},
                            .ndim = 1,
                            .dtype = {kDLInt, 32, 1},
                            .shape = &extents[i]};
  }
}

static void report(const char *name, sweep_status status) {
  printf("%s: wrote %d %d, status %d, %s\n", name, values[kEarly][2],
         values[kResult][2], status, status ? sweep_last_error() : "fine");
  reset();
}

static void call(const char *name) {
  report(name,
         several(context, tensors, tensors + 1, tensors + 2, tensors + 3));
}

static size_t query(const char *name) {
  size_t bytes = 0;
  report(name, several_query(context, tensors, tensors + 1, tensors + 2,
                             tensors + 3, &bytes));
  return bytes;
}

static void passWrongTypes(void (*run)(const char *)) {
  tensors[kY].ndim = 2;
  run("rank");
  tensors[kY].dtype.bits = 64;
  run("type");
  tensors[kY].shape = NULL;
  run("no shape");
  extents[kY] = -1;
  run("negative");
  extents[kY] = INT64_MAX;
  run("huge");
  extents[kY] = 2;
  run("extents");
}

static void onlyQuery(const char *name) { query(name); }

static void passWrongMemory(void) {
  extents[kResult] = 2;
  call("result extent");
  tensors[kY].device.device_type = kDLOpenCL;
  call("device");
  tensors[kResult].device.device_id = 1;
  call("device number");
  tensors[kY].data = NULL;
  call("no data");
  tensors[kY].byte_offset = 2;
  call("alignment");
  tensors[kResult].data = values[kY];
  tensors[kResult].byte_offset = sizeof(int32_t);
  call("result in operand");
  tensors[kResult].data = values[kX];
  call("result in earlier operand");
  tensors[kY].data = values[kEarly];
  call("tensor in written memref");
}

static void lendWorkspaces(void) {
  size_t bytes = query("query");
  char *workspace = aligned_alloc(64, bytes + 64);
  sweep_workspace_init(context, workspace, SWEEP_WORKSPACE_CONTROL_BYTES);
  call("small workspace");
  sweep_workspace_init(context, workspace, bytes + 64);
  tensors[kY].data = workspace + SWEEP_WORKSPACE_CONTROL_BYTES;
  call("in the workspace");
  tensors[kY].data = memcpy(workspace + bytes, values[kY], sizeof(values[kY]));
  call("past the workspace");
  sweep_workspace_init(context, NULL, 0);
  free(workspace);
}

/// The intermediate array would take 1 TiB, so the others are never touched.
static void runOutOfMemory(void) {
  extents[kX] = extents[kResult] = INT64_C(1) << 38;
  extents[kY] = 1;
  tensors[kX].byte_offset = INT64_C(1) << 42;
  tensors[kResult].byte_offset = INT64_C(1) << 43;
  call("no memory");
}

int main(void) {
  if (sweep_context_create("host", &context) != SWEEP_OK)
    return 1;
  reset();
  call("first");
  passWrongTypes(call);
  passWrongTypes(onlyQuery);
  report("negative result", sized_query(context, -1, tensors, NULL));
  passWrongMemory();
  lendWorkspaces();
  runOutOfMemory();
  call("last");
  sweep_context_destroy(context);
  return 0;
}
