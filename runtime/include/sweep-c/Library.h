//===- Library.h - What a compiled library says of itself ---------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every compiled library exports a `const sweep_library sweep_manifest`, so
// that a tool can call it without its generated header.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_C_LIBRARY_H
#define SWEEP_C_LIBRARY_H

#include "sweep-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SWEEP_MANIFEST_SYMBOL "sweep_manifest"

/// An extent or stride that the caller chooses.
#define SWEEP_DYNAMIC INT64_MIN

#define SWEEP_MAX_RANK 12

typedef enum sweep_param_flags {
  /// Passed by value, not as a DLTensor.
  SWEEP_PARAM_SCALAR = 1,
  SWEEP_PARAM_READ = 2,
  /// A result, or a memref argument that the function writes.
  SWEEP_PARAM_WRITTEN = 4,
  SWEEP_PARAM_RESULT = 8,
} sweep_param_flags;

typedef struct sweep_param {
  /// The MLIR type, for messages.
  const char *type;
  const int64_t *shape;
  /// In elements. NULL means row-major.
  const int64_t *strides;
  /// An integer of an odd width is sign-extended to the next power of two.
  DLDataType dtype;
  int32_t rank;
  uint32_t flags;
} sweep_param;

typedef struct sweep_entry {
  /// The MLIR function's name.
  const char *name;
  /// The arguments, then the results.
  const sweep_param *params;
  uint32_t num_params;
  /// The number of runs that `sweep_library::reference` offers: zero unless
  /// compiled with --with-reference.
  uint32_t num_reference_runs;
  /// Private to the library.
  const void *code;
} sweep_entry;

/// `params` holds one pointer for each of the entry's: to a DLTensor, whose
/// `data` plus `byte_offset` is its first element, or to a scalar's value.
typedef struct sweep_library {
  uint32_t abi_version;
  uint32_t num_entries;
  const sweep_entry *entries;
  const sweep_module *module;

  sweep_status (*call)(const sweep_entry *entry, sweep_context *context,
                       void *const *params);

  /// Sets each result's `ndim`, `dtype` and the extents behind its `shape`, and
  /// the workspace size. Ignores `data` and `device`, and launches nothing.
  sweep_status (*query)(const sweep_entry *entry, void *const *params,
                        size_t *workspace_bytes);

  /// Runs the serial reference on tensors in host memory. Run 0 gives the
  /// expected outputs. Each later run gives outputs that are as far from those
  /// as rounding may take a correct kernel.
  sweep_status (*reference)(const sweep_entry *entry, void *const *params,
                            uint32_t run);
} sweep_library;

#ifdef __cplusplus
}
#endif

#endif // SWEEP_C_LIBRARY_H
