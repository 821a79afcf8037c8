//===- Container.cpp - The .metallib format -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A header, a list of functions, a UUID, two sections of metadata that we leave
// empty, and a module of bitcode for each function. All is little-endian.
//
//===----------------------------------------------------------------------===//

#include "Air.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace sweep;

constexpr StringLiteral kEndOfTags = "ENDT";

template <typename T, typename... Numbers>
static std::string encode(Numbers... numbers) {
  std::string bytes;
  raw_string_ostream os(bytes);
  (support::endian::write<T>(os, numbers, endianness::little), ...);
  return bytes;
}

static std::string tag(StringRef name, StringRef payload) {
  return (name + encode<uint16_t>(payload.size()) + payload).str();
}

/// A list of tags, whose size counts itself.
static std::string group(StringRef tags) {
  return (encode<uint32_t>(4 + tags.size() + kEndOfTags.size()) + tags +
          kEndOfTags)
      .str();
}

static std::string hash(StringRef bytes) {
  return toStringRef(SHA256::hash(arrayRefFromStringRef(bytes))).str();
}

static std::string writeBlob(const Function &kernel) {
  ValueToValueMapTy copies;
  std::unique_ptr<Module> own =
      CloneModule(*kernel.getParent(), copies, [&](const GlobalValue *global) {
        return global == &kernel || isa<GlobalVariable>(global);
      });
  for (GlobalValue *global :
       to_vector(make_pointer_range(own->global_values())))
    if (global->use_empty() && global != copies[&kernel])
      global->eraseFromParent();
  air::describeKernels(*own);
  air::castPointers(*own);

  constexpr uint32_t kWrapperMagic = 0x0B17C0DE, kWrapperBytes = 20,
                     kAnyCpu = UINT32_MAX;
  std::string bitcode = air::writeBitcode(*own);
  std::string blob = encode<uint32_t>(kWrapperMagic, 0, kWrapperBytes,
                                      bitcode.size(), kAnyCpu) +
                     bitcode;
  blob.resize(alignTo(blob.size(), 16));
  return blob;
}

std::string air::writeLibrary(const Module &module) {
  constexpr uint8_t kKernel = 2;
  std::string functions, metadata, blobs;
  uint32_t count = 0;
  for (const Function &kernel : module.getFunctionDefs()) {
    std::string blob = writeBlob(kernel);
    functions +=
        group(tag("NAME", kernel.getName().str() + '\0') +
              tag("TYPE", encode<uint8_t>(kKernel)) + tag("HASH", hash(blob)) +
              tag("OFFT", encode<uint64_t>(metadata.size(), metadata.size(),
                                           blobs.size())) +
              tag("VERS", encode<uint16_t>(kAir.major, kAir.minor,
                                           kLanguage.major, kLanguage.minor)) +
              tag("MDSZ", encode<uint64_t>(blob.size())));
    metadata += group("");
    blobs += blob;
    ++count;
  }
  // The driver may key a cache by it.
  std::string extension =
      tag("UUID", hash(functions).substr(0, 16)) + kEndOfTags.str();
  std::string list = encode<uint32_t>(count) + functions + extension;

  constexpr uint64_t kHeaderBytes = 88;
  constexpr uint16_t kMacOSFormat = 0x8001;
  constexpr uint8_t kExecutable = 0, kMacOS64 = 0x81;
  uint64_t publicAt = kHeaderBytes + list.size(),
           privateAt = publicAt + metadata.size(),
           blobsAt = privateAt + metadata.size();
  return "MTLB" + encode<uint16_t>(kMacOSFormat, 2, 7) +
         encode<uint8_t>(kExecutable, kMacOS64) +
         encode<uint16_t>(kMacOS.major) + encode<uint8_t>(kMacOS.minor, 0) +
         encode<uint64_t>(blobsAt + blobs.size(), kHeaderBytes,
                          functions.size(), publicAt, metadata.size(),
                          privateAt, metadata.size(), blobsAt, blobs.size()) +
         list + metadata + metadata + blobs;
}
