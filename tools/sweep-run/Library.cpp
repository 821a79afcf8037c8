//===- Library.cpp - Compiling and loading libraries ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Library.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

#include <dlfcn.h>

using namespace sweep::harness;
namespace fs = llvm::sys::fs;

ArrayRef<sweep_param> Entry::getArguments() const {
  return getParams().take_until([](const sweep_param &param) {
    return param.flags & SWEEP_PARAM_RESULT;
  });
}

SmallVector<size_t> Entry::getOutputs() const {
  auto outputs =
      llvm::to_vector(llvm::seq(getArguments().size(), getParams().size()));
  for (auto [position, param] : llvm::enumerate(getArguments()))
    if (param.flags & SWEEP_PARAM_WRITTEN)
      outputs.push_back(position);
  return outputs;
}

std::string Entry::getParamName(size_t position) const {
  size_t arguments = getArguments().size();
  return position < arguments
             ? "argument " + std::to_string(position)
             : "result " + std::to_string(position - arguments);
}

std::string Entry::describeParam(size_t position) const {
  return getParamName(position) + " (" + getParams()[position].type + ")";
}

Expected<bool> Library::isCompiled(StringRef path) {
  // Peeking into a pipe would take its first bytes away from the compiler.
  if (path == "-" || fs::get_file_type(path) == fs::file_type::fifo_file)
    return false;
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return (*file)->getBuffer().starts_with("\177ELF");
}

Expected<Library> Library::load(StringRef path) {
  // Without a slash, dlopen would search the system's folders instead.
  std::string name = (path.contains('/') ? "" : "./") + path.str();
  void *handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    return makeError("cannot load {0}", dlerror());
  const auto *manifest =
      static_cast<const sweep_library *>(dlsym(handle, SWEEP_MANIFEST_SYMBOL));
  if (!manifest)
    return makeError("'{0}' is not from sweep-compile: it has no {1}", path,
                     SWEEP_MANIFEST_SYMBOL);
  if (manifest->abi_version != SWEEP_ABI_VERSION)
    return makeError("'{0}' was built for ABI version {1}, but the runtime has "
                     "version {2}; compile it again",
                     path, manifest->abi_version, SWEEP_ABI_VERSION);
  return Library(manifest);
}

Expected<Library> Library::compile(StringRef path,
                                   const CompileOptions &options) {
  llvm::SmallString<128> compiler(fs::getMainExecutable("", nullptr));
  llvm::sys::path::remove_filename(compiler);
  llvm::sys::path::append(compiler, "sweep-compile");

  llvm::SmallString<128> output;
  if (std::error_code code = fs::createTemporaryFile("sweep", "so", output))
    return makeError("cannot create a temporary file: {0}", code.message());
  llvm::FileRemover remover(output);
  llvm::sys::RemoveFileOnSignal(output);

  // Apart from its option, a value that starts with '@' would name a file of
  // more options.
  std::vector<std::string> args = {
      compiler.str().str(), "-o=" + output.str().str(),
      "--target=" + options.target, "--entry=" + options.entry,
      "--schedule-for=" + options.scheduleFor};
  if (options.strict)
    args.push_back("--strict");
  if (options.withReference)
    args.push_back("--with-reference");
  for (const std::string &setting : options.tuning)
    args.push_back("--tuning=" + setting);
  for (const std::string &pass : options.disabledPasses)
    args.push_back("--disable-pass=" + pass);
  args.insert(args.end(), {"--", path.str()});

  std::string message;
  int status =
      llvm::sys::ExecuteAndWait(compiler, llvm::to_vector_of<StringRef>(args),
                                std::nullopt, {}, 0, 0, &message);
  if (status < 0)
    return makeError("cannot run sweep-compile: {0}", message);
  if (status > 0)
    return makeError("cannot compile '{0}'", path);
  return load(output);
}

std::vector<Entry> Library::getEntries() const {
  std::vector<Entry> entries;
  for (const sweep_entry &info :
       ArrayRef(manifest->entries, manifest->num_entries))
    entries.push_back({manifest, &info});
  return entries;
}

Expected<Entry> Library::findEntry(StringRef name) const {
  std::vector<Entry> entries = getEntries();
  SmallVector<StringRef> names;
  for (const Entry &entry : entries) {
    if (name.empty() ? entries.size() == 1 : entry.getName() == name)
      return entry;
    names.push_back(entry.getName());
  }
  if (entries.empty())
    return makeError("there are no entry points");
  if (name.empty())
    return makeError("choose an entry point with --entry: {0}",
                     llvm::join(names, ", "));
  return makeError("there is no entry point '{0}', only: {1}", name,
                   llvm::join(names, ", "));
}
