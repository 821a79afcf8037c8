//===- OutputFiles.cpp - Writing results whole ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OutputFiles.h"
#include "Npy.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ToolOutputFile.h"

#include <list>

using namespace sweep::harness;
namespace fs = llvm::sys::fs;

namespace {
/// Written beside its destination, and removed unless committed. This is not a
/// TempFile, which would replace each '%' in the folder's name.
class StagedFile {
public:
  explicit StagedFile(StringRef path) : path(path) {}

  Error write(const HostArray &array) {
    // Renaming must go through a link, and would replace a device or a pipe.
    if (fs::real_path(path, destination))
      destination = path;
    if (fs::is_directory(destination))
      return fail(std::make_error_code(std::errc::is_a_directory));
    inPlace = fs::exists(destination) && !fs::is_regular_file(destination);
    std::string name = destination.str().str();
    if (!inPlace)
      name +=
          llvm::formatv(".{0:x-}.tmp", llvm::sys::Process::GetRandomNumber());

    std::error_code code;
    file.emplace(name, code, fs::OF_None);
    if (code)
      return fail(code);
    if (inPlace)
      file->keep();
    writeNpy(array, file->os());
    file->os().close();
    code = file->os().error();
    file->os().clear_error();
    return fail(code);
  }

  Error commit() {
    return inPlace ? Error::success()
                   : fail(fs::rename(file->getFilename(), destination));
  }

private:
  Error fail(std::error_code code) const {
    return withSubject("cannot write '" + path + "'",
                       llvm::errorCodeToError(code));
  }

  StringRef path;
  llvm::SmallString<128> destination;
  bool inPlace = false;
  std::optional<llvm::ToolOutputFile> file;
};
} // namespace

Error sweep::harness::writeOutputFiles(ArrayRef<std::string> paths,
                                       ArrayRef<HostArray> arrays) {
  std::list<StagedFile> files;
  for (auto [path, array] : llvm::zip_equal(paths, arrays))
    if (Error error = files.emplace_back(path).write(array))
      return error;
  for (StagedFile &file : files)
    if (Error error = file.commit())
      return error;
  return Error::success();
}
