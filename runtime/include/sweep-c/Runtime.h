//===- Runtime.h - Devices, buffers and launches ------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The C ABI of libsweep_rt. A context serves one thread at a time; separate
// contexts are independent.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_C_RUNTIME_H
#define SWEEP_C_RUNTIME_H

#include <dlpack/dlpack.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SWEEP_API __attribute__((visibility("default")))

/// Raised whenever a compiled library and the runtime stop fitting together.
#define SWEEP_ABI_VERSION 1

/// DLPack 1.x's code for a one-byte bool, which its 0.6 header lacks.
#define SWEEP_DL_BOOL 6
/// The same for the device type of Level Zero.
#define SWEEP_DL_ONEAPI 14

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

typedef enum sweep_status {
  SWEEP_OK = 0,
  SWEEP_INVALID_ARGUMENT = 1,
  /// The driver or device is missing.
  SWEEP_UNAVAILABLE = 2,
  SWEEP_OUT_OF_MEMORY = 3,
  SWEEP_DRIVER_ERROR = 4,
  /// The library was built for another device, CPU or ABI version.
  SWEEP_INCOMPATIBLE = 5,
  /// A kernel reported a fault in its data.
  SWEEP_DATA_ERROR = 6,
} sweep_status;

/// Describes this thread's latest failure. Valid until its next one.
SWEEP_API const char *sweep_last_error(void);

/// Sets this thread's message and returns `status`. The arguments may include
/// the current message.
SWEEP_API sweep_status sweep_fail(sweep_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

//===----------------------------------------------------------------------===//
// Devices and contexts
//===----------------------------------------------------------------------===//

typedef struct sweep_device_info {
  /// "host", "cuda", "opencl:1", and so on.
  const char *name;
  /// What to pass to `sweep-compile --target`. NULL if unavailable.
  const char *target;
  /// The hardware and driver, or why the back end is unavailable.
  const char *description;
} sweep_device_info;

/// Lists every device, best first, then each unavailable back end. The list
/// lives as long as the process.
SWEEP_API const sweep_device_info *sweep_list_devices(size_t *count);

typedef struct sweep_context sweep_context;

/// Opens `device` with a stream of its own. NULL names the best one present.
SWEEP_API sweep_status sweep_context_create(const char *device,
                                            sweep_context **context);

/// Opens the best device that runs modules built for `target`.
SWEEP_API sweep_status sweep_context_create_for_target(const char *target,
                                                       sweep_context **context);

/// Works on the caller's CUstream ("cuda"), hipStream_t ("hip"), in-order
/// cl_command_queue ("opencl"), immediate command list ("level-zero") or
/// id<MTLCommandQueue> ("metal"), which must outlive the context. The stream
/// decides the device.
SWEEP_API sweep_status sweep_context_wrap(const char *device, void *stream,
                                          sweep_context **context);

SWEEP_API void sweep_context_destroy(sweep_context *context);

SWEEP_API const sweep_device_info *
sweep_context_info(const sweep_context *context);

/// The `device` of every DLTensor passed with this context.
SWEEP_API DLDevice sweep_context_device(const sweep_context *context);

SWEEP_API sweep_status sweep_context_synchronize(sweep_context *context);

/// Synchronizes, then returns and clears the flag that kernels set on a fault
/// in their data.
SWEEP_API sweep_status sweep_context_check(sweep_context *context);

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

/// Whether a buffer on `device` is a cl_mem or an id<MTLBuffer>, not an
/// address.
static inline int sweep_has_buffer_handles(DLDevice device) {
  return device.device_type == kDLOpenCL || device.device_type == kDLMetal;
}

/// Allocates a DLTensor's `data`, aligned to 64 bytes or more. `bytes` may be
/// zero.
SWEEP_API sweep_status sweep_buffer_alloc(sweep_context *context, size_t bytes,
                                          void **buffer);
SWEEP_API void sweep_buffer_free(sweep_context *context, void *buffer);

/// Copies follow earlier launches and have finished when they return.
SWEEP_API sweep_status sweep_buffer_write(sweep_context *context, void *buffer,
                                          size_t offset, const void *from,
                                          size_t bytes);
SWEEP_API sweep_status sweep_buffer_read(sweep_context *context, void *buffer,
                                         size_t offset, void *to, size_t bytes);

/// Gives a device copy of `bytes` bytes at `data`, made on first use and kept
/// until the context is destroyed. `id` identifies the contents.
SWEEP_API sweep_status sweep_buffer_constant(sweep_context *context,
                                             uint64_t id, const void *data,
                                             size_t bytes, void **buffer);

//===----------------------------------------------------------------------===//
// Workspace
//===----------------------------------------------------------------------===//

/// A workspace starts with this many bytes of 32-bit control words. The first
/// holds SWEEP_FAULT bits; kernels leave the others zero. Payloads follow.
#define SWEEP_WORKSPACE_CONTROL_BYTES 16384

/// A `cf.assert` in an operator failed.
#define SWEEP_FAULT_ASSERTION 1

/// Prepares the caller's 64-byte aligned `buffer` and makes it the workspace
/// of `context`, which then never allocates one. NULL returns to the context's
/// own. A pending fault is kept, so the previous buffer must still be valid.
/// Synchronizes.
SWEEP_API sweep_status sweep_workspace_init(sweep_context *context,
                                            void *buffer, size_t bytes);

/// Gives a workspace of at least `bytes`, control words included. Grows the
/// context's own, which synchronizes and drops the payloads; fails if the
/// caller's is too small.
SWEEP_API sweep_status sweep_workspace_acquire(sweep_context *context,
                                               size_t bytes, void **buffer);

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

/// Runs one workgroup. `arguments` holds the buffers' addresses, then the
/// words.
typedef void (*sweep_host_kernel)(const uint64_t *arguments, uint32_t group);

/// A kernel takes at most this many buffers and words, a buffer counting twice.
#define SWEEP_MAX_KERNEL_WORDS 512

/// A kernel takes its buffers, then its 64-bit words. A buffer is an address,
/// or in SPIR-V two arguments: a pointer and a 64-bit byte offset. On Metal one
/// more buffer holds the others' offsets, then the words.
typedef struct sweep_kernel {
  const char *name;
  /// NULL unless the target is the host.
  sweep_host_kernel host;
  uint32_t group_size;
  uint32_t num_buffers;
  uint32_t num_words;
} sweep_kernel;

typedef struct sweep_module {
  uint32_t abi_version;
  uint32_t num_kernels;
  const sweep_kernel *kernels;
  /// A hash of the contents, under which contexts keep the loaded module.
  uint64_t id;
  /// "host:x86-64-v3", "cuda:sm_90", "opencl:cpu", and so on.
  const char *target;
  /// A cubin, NUL-terminated PTX, an hsaco, a .metallib or SPIR-V. NULL for the
  /// host.
  const void *image;
  size_t image_bytes;
} sweep_module;

typedef struct sweep_buffer_ref {
  void *data;
  int64_t byte_offset;
} sweep_buffer_ref;

/// Loads `module` unless the context has it already. Fails with
/// SWEEP_INCOMPATIBLE if it was built for another device or ABI version.
SWEEP_API sweep_status sweep_module_load(sweep_context *context,
                                         const sweep_module *module);

/// Enqueues `groups` workgroups of a kernel, loading its module on first use.
/// On the host the kernel has finished when this returns.
SWEEP_API sweep_status sweep_launch(sweep_context *context,
                                    const sweep_module *module, uint32_t kernel,
                                    uint32_t groups,
                                    const sweep_buffer_ref *buffers,
                                    const uint64_t *words);

/// Times the work enqueued between the two calls, with the device's own clock
/// where it has one. Stopping synchronizes.
SWEEP_API sweep_status sweep_timer_start(sweep_context *context);
SWEEP_API sweep_status sweep_timer_stop(sweep_context *context,
                                        double *microseconds);

#ifdef __cplusplus
}
#endif

#endif // SWEEP_C_RUNTIME_H
