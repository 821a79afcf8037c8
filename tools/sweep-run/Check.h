//===- Check.h - A call against the serial reference ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_CHECK_H
#define SWEEP_RUN_CHECK_H

#include "Invocation.h"

namespace sweep::harness {

/// Fails unless the entry point was compiled with its reference.
Error requireReference(Entry entry);

/// For each output, its value in each run of the reference.
using ReferenceRuns = std::vector<std::vector<HostArray>>;

Expected<ReferenceRuns> runReference(Entry entry, ArrayRef<Input> inputs);

/// Checks an invocation that has been called once, and its `outputs`: they must
/// match the reference's, and no other byte of an argument may have changed.
/// Returns the number of values compared.
Expected<size_t> check(const Invocation &invocation,
                       ArrayRef<HostArray> outputs);
/// The same, with runs that the caller has made on the invocation's inputs.
Expected<size_t> check(const Invocation &invocation,
                       ArrayRef<HostArray> outputs, const ReferenceRuns &runs);

} // namespace sweep::harness

#endif // SWEEP_RUN_CHECK_H
