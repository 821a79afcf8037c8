//===- caller.c - Calls rows.mlir through its header ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "rows.h"

#include <stdio.h>

static sweep_context *context;

static DLTensor describe(int32_t *data, int rank, int64_t *shape,
                         int64_t *strides) {
  DLTensor tensor = {data,  sweep_context_device(context),
                     rank,  {kDLInt, 32, 1},
                     shape, strides,
                     0};
  return tensor;
}

static void report(const char *name, sweep_status status, const int32_t *values,
                   int count) {
  printf("%s:", name);
  if (status != SWEEP_OK)
    printf(" status %d, %s;", status, sweep_last_error());
  for (int i = 0; i < count; ++i)
    printf(" %d", values[i]);
  printf("\n");
}

static void callRowSums(void) {
  int32_t values[] = {1, 2, 3, 4, 5, 6}, sums[] = {0, 0};
  int64_t shape[] = {2, 3}, rows = 0;
  DLTensor x = describe(values, 2, shape, NULL);
  DLTensor out = describe(sums, 0, &rows, NULL);
  size_t workspace = 0;
  sweep_status status = row_sums_query(context, &x, 100, &out, &workspace);
  printf("query: status %d, rank %d, %d rows, %zu bytes\n", status, out.ndim,
         (int)rows, workspace);
  report("call", row_sums(context, &x, 100, &out), sums, 2);

  int64_t transposed[] = {3, 2}, columnMajor[] = {1, 2}, one = 1;
  DLTensor bad = describe(values, 2, transposed, NULL);
  report("shape", row_sums(context, &bad, 0, &out), sums, 2);
  bad = describe(values, 1, shape, NULL);
  report("rank", row_sums(context, &bad, 0, &out), sums, 2);
  bad = describe(values, 2, shape, columnMajor);
  report("strides", row_sums(context, &bad, 0, &out), sums, 2);
  bad = x;
  bad.dtype.code = kDLFloat;
  report("type", row_sums(context, &bad, 0, &out), sums, 2);
  bad = describe(sums, 1, &one, NULL);
  report("result shape", row_sums(context, &x, 0, &bad), sums, 2);
  bad = describe(values + 4, 1, &rows, NULL);
  report("result in input", row_sums(context, &x, 0, &bad), values, 6);
  report("null tensor", row_sums(context, NULL, 0, &out), sums, 2);
  report("null context", row_sums(NULL, &x, 0, &out), sums, 2);
}

/// Scans three of the values 1 to 6 into `count` others.
static void callPrefixSums(const char *name, int64_t stride, int outOffset,
                           int64_t outStride, int64_t count) {
  int32_t values[] = {1, 2, 3, 4, 5, 6};
  int64_t three = 3;
  DLTensor x = describe(values, 1, &three, &stride);
  DLTensor out = describe(values, 1, &count, &outStride);
  out.byte_offset = outOffset * sizeof(int32_t);
  report(name, prefix_sums(context, &x, &out), values, 6);
}

int main(void) {
  if (sweep_context_create("host", &context) != SWEEP_OK)
    return 1;
  callRowSums();
  callPrefixSums("in place", 1, 0, 1, 3);
  callPrefixSums("interleaved", 2, 1, 2, 3);
  callPrefixSums("backwards", 1, 5, -1, 3);
  callPrefixSums("shifted", 1, 1, 1, 3);
  callPrefixSums("repeated", 1, 5, 0, 3);
  callPrefixSums("short", 1, 3, 1, 2);
  sweep_context_destroy(context);
  return 0;
}
