//===- State.h - One run of an entry's body ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_CALL_STATE_H
#define SWEEP_LIB_CALL_STATE_H

#include "sweep/Call/Call.h"

namespace sweep::call {

struct Call {
  enum class Mode { Query, Check, Launch, Reference };

  const Code &getCode() const {
    return *static_cast<const Code *>(entry->code);
  }
  DLTensor &getTensor(int64_t param) const {
    return *static_cast<DLTensor *>(params[param]);
  }

  /// A place in one of the caller's buffers, in the form of `identify`.
  sweep_buffer_ref locate(void *data, uint64_t offset) const;
  /// The parameter that an address tag points into, or -1.
  int64_t findParam(uint64_t address) const;
  /// Where an address tag points. The workspace and constants must be at hand.
  sweep_buffer_ref resolve(uint64_t address);
  /// The same for comparing addresses: equal `data` means the same memory.
  sweep_buffer_ref identify(uint64_t address) const;

  /// Keeps the first failure, and names the entry in its message.
  sweep_status fail(sweep_status kind, const char *format, ...)
      __attribute__((format(printf, 3, 4)));

  const sweep_entry *entry;
  void *const *params;
  sweep_context *context = nullptr;
  Mode mode = Mode::Check;
  /// Buffers are handles, not addresses.
  bool opaqueBuffers = false;
  /// A query supposes that its arrays are aligned, then that none is.
  bool misaligned = false;
  uint32_t referenceRun = 0;

  sweep_status status = SWEEP_OK;
  void *workspace = nullptr;
  int64_t workspaceUsed = SWEEP_WORKSPACE_CONTROL_BYTES;
  int64_t workspacePeak = SWEEP_WORKSPACE_CONTROL_BYTES;
  int64_t latestAllocation = -1;
};

/// "argument 1 (tensor<?xf32>)"
struct Name {
  Name(const Call &call, int64_t param);
  char text[256];
};

/// Checks each tensor against its parameter's type, before the body runs.
sweep_status checkParams(Call &call);

/// Checks that no result overlaps another parameter, and no written memref a
/// tensor.
sweep_status checkResultsApart(Call &call);

/// Checks that no parameter lies in the part of the workspace that is used.
sweep_status checkWorkspaceApart(Call &call);

int64_t getElementBytes(const sweep_param &param);
int64_t getElementAlignment(const sweep_param &param);

} // namespace sweep::call

#endif // SWEEP_LIB_CALL_STATE_H
