//===- Call.h - What a library's host code calls ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An entry's body runs twice in each call. The first run only checks shapes
// and counts the workspace, so a call that fails has launched nothing.
//
// The body never reads an array. Its addresses are tags, each a buffer's number
// and an offset, which lets it make views of OpenCL's opaque buffers too.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_CALL_CALL_H
#define SWEEP_CALL_CALL_H

#include "sweep-c/Library.h"
#include "sweep/Dialect/Limits.h"
#include "sweep/Plan/Plan.h"

/// The x86 features that a host library checks for before it runs.
// clang-format off
#define SWEEP_CPU_FEATURES(X)                                                  \
  X("sse3") X("ssse3") X("sse4.1") X("sse4.2") X("sse4a") X("popcnt")          \
  X("avx") X("avx2") X("fma") X("fma4") X("xop") X("f16c") X("bmi")            \
  X("bmi2") X("lzcnt") X("movbe") X("gfni") X("avxvnni") X("avxifma")          \
  X("avxneconvert") X("avx512f") X("avx512vl") X("avx512bw") X("avx512dq")     \
  X("avx512cd") X("avx512vbmi") X("avx512vbmi2") X("avx512ifma")               \
  X("avx512vnni") X("avx512bitalg") X("avx512vpopcntdq") X("avx512bf16")       \
  X("avx512fp16") X("avx10.2") X("apxf")
// clang-format on

namespace sweep::call {

static_assert(kMaxRank == SWEEP_MAX_RANK);

struct Call;

struct Constant {
  uint64_t id;
  const void *data;
  uint64_t bytes;
};

/// What `sweep_entry::code` points to.
struct Code {
  void (*body)(Call *);
  void (*reference)(Call *);
  const sweep_module *module;
  const Constant *constants;
  /// Bit i asks for the i-th of SWEEP_CPU_FEATURES.
  uint64_t cpuFeatures;
  /// With one op, its own check decides whether a result may be an argument.
  uint64_t hasOneOp;
};

/// Buffers are numbered: the entry's parameters, the workspace, the constants.
constexpr int64_t kMaxBuffers = 1 << 14;

struct OpInfo {
  int64_t rank;
  int64_t foldedMask;
  int64_t isScan;
  /// It has neither `init` nor `neutral`.
  int64_t needsElements;
  /// Outputs may give extents that no input has.
  int64_t hasIndexingMaps;
  int64_t numOperands;
  struct Operand {
    plan::Role role;
    /// Among the operands of its role.
    int64_t number;
    int64_t elementBytes;
    int64_t extrudes;
    int64_t rank;
    /// Iteration dimensions, or -1 where the extent must be 1.
    int64_t dims[kMaxRank];
  } operands[kMaxOperands];
};

struct OperandView {
  uint64_t address;
  int64_t shape[kMaxRank];
  int64_t strides[kMaxRank];
};

extern "C" {

// These fill a sweep_library.
sweep_status sweep_call_run(const sweep_entry *entry, sweep_context *context,
                            void *const *params);
sweep_status sweep_call_query(const sweep_entry *entry, void *const *params,
                              size_t *workspaceBytes);
sweep_status sweep_call_reference(const sweep_entry *entry, void *const *params,
                                  uint32_t run);

// Bodies call the rest. A failure stays in the call, and the body returns.
uint64_t sweep_call_address(Call *call, int64_t buffer);
const void *sweep_call_scalar(Call *call, int64_t param);
int64_t sweep_call_extent(Call *call, int64_t param, int64_t dim);
int64_t sweep_call_stride(Call *call, int64_t param, int64_t dim);
uint64_t sweep_call_alloc(Call *call, int64_t bytes);
void sweep_call_free(Call *call, uint64_t address);
/// Gives zero on failure. `where` names the op.
int64_t sweep_call_check_op(Call *call, const char *where, const OpInfo *op,
                            const OperandView *views);
/// `arguments` holds the addresses, then the words.
void sweep_call_launch(Call *call, int64_t kernel, int64_t groups,
                       const uint64_t *arguments);
void sweep_call_return(Call *call, int64_t param, const int64_t *shape);
void sweep_call_fail(Call *call, const char *message);
/// The reference's slack for its `op`-th op.
double sweep_call_slack(Call *call, int64_t op);

} // extern "C"

} // namespace sweep::call

#endif // SWEEP_CALL_CALL_H
