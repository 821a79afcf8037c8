//===- Entry.cpp - Running, querying and checking an entry ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CpuFeatures.h"
#include "State.h"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

using namespace sweep::call;

sweep_status Call::fail(sweep_status kind, const char *format, ...) {
  if (status != SWEEP_OK)
    return status;
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof(message), format, arguments);
  va_end(arguments);
  return status = sweep_fail(kind, "@%s: %s", entry->name, message);
}

static sweep_status checkCpu(Call &call) {
#ifdef __x86_64__
  uint64_t wanted = call.getCode().cpuFeatures;
#define SWEEP_CHECK(feature)                                                   \
  if ((wanted & 1) && !hasCpuFeature(getCpuFeatureBit(feature)))               \
    return call.fail(SWEEP_INCOMPATIBLE,                                       \
                     "compiled for %s, but this CPU lacks " feature,           \
                     call.getCode().module->target);                           \
  wanted >>= 1;
  SWEEP_CPU_FEATURES(SWEEP_CHECK)
#undef SWEEP_CHECK
#endif

  return SWEEP_OK;
}

/// Names the entry in the message of a failure in the runtime.
static sweep_status forward(Call &call, sweep_status status) {
  return sweep_fail(status, "@%s: %s", call.entry->name, sweep_last_error());
}

/// An object file meets this code only when its user links the two.
static sweep_status checkVersion(Call &call) {
  uint32_t version = call.getCode().module->abi_version;
  if (version == SWEEP_ABI_VERSION)
    return SWEEP_OK;
  return call.fail(SWEEP_INCOMPATIBLE,
                   "built for ABI version %u, but libSweepCall has version %d; "
                   "compile it again",
                   version, SWEEP_ABI_VERSION);
}

static sweep_status runBody(Call &call, Call::Mode mode) {
  call.mode = mode;
  call.workspaceUsed = SWEEP_WORKSPACE_CONTROL_BYTES;
  const Code &code = call.getCode();
  (mode == Call::Mode::Reference ? code.reference : code.body)(&call);
  return call.status;
}

static sweep_status checkCall(Call &call) {
  if (checkParams(call) || runBody(call, Call::Mode::Check))
    return call.status;
  return call.getCode().hasOneOp ? SWEEP_OK : checkResultsApart(call);
}

sweep_status sweep::call::sweep_call_run(const sweep_entry *entry,
                                         sweep_context *context,
                                         void *const *params) {
  Call call = {.entry = entry, .params = params, .context = context};
  if (!context)
    return call.fail(SWEEP_INVALID_ARGUMENT, "the context is null");
  if (sweep_status status = sweep_module_load(context, call.getCode().module))
    return forward(call, status);
  call.opaqueBuffers = sweep_has_buffer_handles(sweep_context_device(context));
  if (checkCpu(call) || checkCall(call))
    return call.status;
  if (sweep_status status =
          sweep_workspace_acquire(context, call.workspacePeak, &call.workspace))
    return forward(call, status);
  if (checkWorkspaceApart(call))
    return call.status;
  return runBody(call, Call::Mode::Launch);
}

sweep_status sweep::call::sweep_call_query(const sweep_entry *entry,
                                           void *const *params,
                                           size_t *workspaceBytes) {
  Call call = {.entry = entry, .params = params, .mode = Call::Mode::Query};
  if (checkVersion(call) || checkParams(call) ||
      runBody(call, Call::Mode::Query))
    return call.status;
  // The kernel for misaligned arrays may need more scratch memory.
  call.misaligned = true;
  runBody(call, Call::Mode::Query);
  if (workspaceBytes)
    *workspaceBytes = call.workspacePeak;
  return call.status;
}

sweep_status sweep::call::sweep_call_reference(const sweep_entry *entry,
                                               void *const *params,
                                               uint32_t run) {
  Call call = {.entry = entry, .params = params, .referenceRun = run};
  if (run >= entry->num_reference_runs)
    return call.fail(SWEEP_INVALID_ARGUMENT,
                     "has no reference run %u; compile with --with-reference",
                     run);
  if (checkCall(call))
    return call.status;
  call.workspace = aligned_alloc(64, call.workspacePeak);
  if (!call.workspace)
    return call.fail(SWEEP_OUT_OF_MEMORY, "no memory for the reference");
  runBody(call, Call::Mode::Reference);
  free(call.workspace);
  return call.status;
}

void sweep::call::sweep_call_fail(Call *call, const char *message) {
  bool inOperator = call->mode == Call::Mode::Reference;
  call->fail(inOperator ? SWEEP_DATA_ERROR : SWEEP_INVALID_ARGUMENT, "%s",
             message);
}

double sweep::call::sweep_call_slack(Call *call, int64_t op) {
  // Errors can cancel between ops, but three ops' cannot in all of these runs.
  constexpr double kSigns[][4] = {
      {0, 0, 0, 0}, {1, 1, 1, 1}, {-1, 1, -1, 1}, {-1, -1, 1, 1}};
  return kSigns[call->referenceRun][op % 4];
}
