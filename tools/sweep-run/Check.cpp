//===- Check.cpp - A call against the serial reference --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check.h"
#include "Compare.h"

using namespace sweep::harness;

Error sweep::harness::requireReference(Entry entry) {
  if (entry.info->num_reference_runs == 0)
    return makeError("'{0}' has no reference to check against; compile it with "
                     "--with-reference",
                     entry.getName());
  return Error::success();
}

Expected<ReferenceRuns> sweep::harness::runReference(Entry entry,
                                                     ArrayRef<Input> inputs) {
  if (Error error = requireReference(entry))
    return error;
  Expected<Invocation> invocation =
      Invocation::create(entry, Context::getHost(), inputs);
  if (!invocation)
    return invocation.takeError();
  ReferenceRuns runs(entry.getOutputs().size());
  for (uint32_t run = 0; run < entry.info->num_reference_runs; ++run) {
    if (run > 0)
      if (Error error = invocation->resetOutputs())
        return error;
    if (Error error = invocation->callReference(run))
      return error;
    Expected<std::vector<HostArray>> outputs = invocation->readOutputs();
    if (!outputs)
      return outputs.takeError();
    for (auto [history, output] : llvm::zip_equal(runs, *outputs))
      history.push_back(output);
  }
  return runs;
}

/// `written` is the argument's value now, or null if it must not change.
static Error checkUntouched(const DeviceTensor &tensor, const Input &input,
                            const HostArray *written) {
  Expected<std::optional<int64_t>> changed =
      tensor.findDifference(written ? *written : input.array);
  if (!changed)
    return changed.takeError();
  if (!*changed)
    return Error::success();
  return makeError("byte {0}, counted from the first element, changed {1}",
                   **changed,
                   written ? "outside the view" : "in a read-only argument");
}

Expected<size_t> sweep::harness::check(const Invocation &invocation,
                                       ArrayRef<HostArray> outputs) {
  auto runs = runReference(invocation.getEntry(), invocation.getInputs());
  if (!runs)
    return withSubject("reference", runs.takeError());
  return check(invocation, outputs, *runs);
}

Expected<size_t> sweep::harness::check(const Invocation &invocation,
                                       ArrayRef<HostArray> outputs,
                                       const ReferenceRuns &runs) {
  Entry entry = invocation.getEntry();
  Error failures = Error::success();
  auto report = [&](size_t position, Error error) {
    failures =
        joinErrors(std::move(failures),
                   withSubject("check failed: " + entry.getParamName(position),
                               std::move(error)));
  };
  size_t count = 0;
  std::vector<const HostArray *> written(entry.getParams().size());
  for (auto [position, output, expected] :
       llvm::zip_equal(entry.getOutputs(), outputs, runs)) {
    report(position, compare(output, expected));
    count += output.size();
    written[position] = &output;
  }
  for (auto [position, input] : llvm::enumerate(invocation.getInputs()))
    if (const DeviceTensor *tensor = invocation.getTensor(position))
      report(position, checkUntouched(*tensor, input, written[position]));
  if (failures)
    return failures;
  return count;
}
