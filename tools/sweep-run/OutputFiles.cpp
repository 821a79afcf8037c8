//===- OutputFiles.cpp - Writing results whole ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OutputFiles.h"
#include "Npy.h"

#include "sweep/Support/StagedFile.h"

#include <list>

using namespace sweep::harness;

Error sweep::harness::writeOutputFiles(ArrayRef<std::string> paths,
                                       ArrayRef<HostArray> arrays) {
  std::list<StagedFile> files;
  for (auto [path, array] : llvm::zip_equal(paths, arrays))
    if (Error error = files.emplace_back(path).write(
            [&](raw_ostream &os) { writeNpy(array, os); }))
      return error;
  for (StagedFile &file : files)
    if (Error error = file.commit())
      return error;
  return Error::success();
}
