//===- MetalApi.h - Objective-C messages from C++ ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Everything is found at run time, so that this compiles on any platform.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUNTIME_METALAPI_H
#define SWEEP_RUNTIME_METALAPI_H

#include "SharedLibrary.h"

#include <memory>
#include <string>

namespace sweep::rt::metal {

using Id = struct OpaqueObject *;

struct Size {
  size_t width, height, depth;
};

class Api {
public:
  struct Releaser {
    void operator()(Id object) const { api->send<void>(object, "release"); }
    const Api *api;
  };
  using Owned = std::unique_ptr<OpaqueObject, Releaser>;
  /// Frees the objects that calls return without ownership.
  using Pool = std::unique_ptr<void, void (*)(void *)>;

  /// Metal depends on the libraries of all the other functions.
  Api() {
    SharedLibrary library({"/System/Library/Frameworks/Metal.framework/Metal"},
                          "Metal needs macOS 14 or later");
    library.bind(copyAllDevices, "MTLCopyAllDevices");
    library.bind(createData, "dispatch_data_create");
    library.bind(getClass, "objc_getClass");
    library.bind(popPool, "objc_autoreleasePoolPop");
    library.bind(pushPool, "objc_autoreleasePoolPush");
    library.bind(registerSelector, "sel_registerName");
    library.bind(sendMessage, "objc_msgSend");
  }

  /// The types must be exactly the method's.
  template <typename Result = Id, typename... Arguments>
  Result send(Id receiver, const char *selector, Arguments... arguments) const {
    auto *method =
        reinterpret_cast<Result (*)(Id, void *, Arguments...)>(sendMessage);
    return method(receiver, registerSelector(selector), arguments...);
  }

  Owned adopt(Id object) const { return {object, {this}}; }
  Owned retain(Id object) const { return adopt(send(object, "retain")); }
  Pool openPool() const { return {pushPool(), popPool}; }

  Owned listDevices() const { return adopt(copyAllDevices()); }
  Owned copyBytes(const void *bytes, size_t size) const {
    return adopt(createData(bytes, size, nullptr, nullptr));
  }
  Id makeString(const char *text) const {
    return send(getClass("NSString"), "stringWithUTF8String:", text);
  }
  /// A property that is an NSString.
  std::string getText(Id object, const char *selector) const {
    const char *text = send<const char *>(send(object, selector), "UTF8String");
    return text ? text : "no reason given";
  }

private:
  Id (*copyAllDevices)();
  Id (*createData)(const void *, size_t, void *, void *);
  Id (*getClass)(const char *);
  void (*popPool)(void *);
  void *(*pushPool)();
  void *(*registerSelector)(const char *);
  void (*sendMessage)();
};

} // namespace sweep::rt::metal

#endif // SWEEP_RUNTIME_METALAPI_H
