//===- StagedFile.h - A file written whole or not at all --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_SUPPORT_STAGEDFILE_H
#define SWEEP_SUPPORT_STAGEDFILE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ToolOutputFile.h"

namespace sweep {

/// Written beside its destination, and removed unless committed. LLVM's
/// writeToOutput would keep a file that a full disk has cut short, and replace
/// links, pipes and each '%' in a folder's name.
class StagedFile {
public:
  explicit StagedFile(llvm::StringRef path) : path(path) {}

  llvm::Error write(llvm::function_ref<void(llvm::raw_ostream &)> print) {
    namespace fs = llvm::sys::fs;
    // Renaming must go through a link, and would replace a device or a pipe.
    if (fs::real_path(path, destination))
      destination = path;
    if (fs::is_directory(destination))
      return fail(std::make_error_code(std::errc::is_a_directory));
    inPlace = fs::exists(destination) && !fs::is_regular_file(destination);
    llvm::SmallString<128> name = destination;
    if (!inPlace) {
      // The destination's own name may leave no room for a suffix.
      llvm::sys::path::remove_filename(name);
      llvm::sys::path::append(
          name, llvm::formatv("sweep-{0:x-}.tmp",
                              llvm::sys::Process::GetRandomNumber()));
    }

    std::error_code code;
    file.emplace(name, code, fs::OF_None);
    if (code)
      return fail(code);
    if (inPlace)
      file->keep();
    print(file->os());
    file->os().close();
    code = file->os().error();
    file->os().clear_error();
    return fail(code);
  }

  llvm::Error commit() {
    return inPlace
               ? llvm::Error::success()
               : fail(llvm::sys::fs::rename(file->getFilename(), destination));
  }

private:
  llvm::Error fail(std::error_code code) const {
    return code ? llvm::createStringError("cannot write '" + path +
                                          "': " + code.message())
                : llvm::Error::success();
  }

  llvm::StringRef path;
  llvm::SmallString<128> destination;
  bool inPlace = false;
  std::optional<llvm::ToolOutputFile> file;
};

/// Writes one file whole, or leaves what was there.
inline llvm::Error writeWhole(llvm::StringRef path, llvm::StringRef bytes) {
  StagedFile file(path);
  if (llvm::Error error =
          file.write([&](llvm::raw_ostream &os) { os << bytes; }))
    return error;
  return file.commit();
}

} // namespace sweep

#endif // SWEEP_SUPPORT_STAGEDFILE_H
