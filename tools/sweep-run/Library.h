//===- Library.h - Compiling and loading libraries --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_LIBRARY_H
#define SWEEP_RUN_LIBRARY_H

#include "Support.h"
#include "sweep-c/Library.h"

#include <vector>

namespace sweep::harness {

/// An entry point of a loaded library.
struct Entry {
  StringRef getName() const { return info->name; }
  ArrayRef<sweep_param> getParams() const {
    return {info->params, info->num_params};
  }
  /// The parameters that are not results.
  ArrayRef<sweep_param> getArguments() const;
  /// The positions of the results, then of the written arguments.
  SmallVector<size_t> getOutputs() const;

  /// "argument 1" or "result 0".
  std::string getParamName(size_t position) const;
  /// "argument 1 (tensor<?xf32>)".
  std::string describeParam(size_t position) const;

  const sweep_library *library;
  const sweep_entry *info;
};

/// Stands for the options of sweep-compile with the same names.
struct CompileOptions {
  std::string target;
  /// Empty for all of them.
  std::string entry;
  std::string scheduleFor;
  std::vector<std::string> tuning;
  std::vector<std::string> disabledPasses;
  bool strict = false;
  bool withReference = false;
};

/// A compiled library, which stays loaded for the rest of the process.
class Library {
public:
  /// Whether `path` holds machine code rather than MLIR.
  static Expected<bool> isCompiled(StringRef path);
  static Expected<Library> load(StringRef path);
  /// Runs the sweep-compile beside this executable, and loads its output.
  static Expected<Library> compile(StringRef path,
                                   const CompileOptions &options);

  const char *getTarget() const { return manifest->module->target; }
  std::vector<Entry> getEntries() const;
  /// An empty name selects the only entry.
  Expected<Entry> findEntry(StringRef name) const;

private:
  explicit Library(const sweep_library *manifest) : manifest(manifest) {}

  const sweep_library *manifest;
};

} // namespace sweep::harness

#endif // SWEEP_RUN_LIBRARY_H
