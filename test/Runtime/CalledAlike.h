//===- CalledAlike.h - Compares two spellings of a C function ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_RUNTIME_CALLEDALIKE_H
#define SWEEP_TEST_RUNTIME_CALLEDALIKE_H

#include <type_traits>

namespace sweep::test {

/// Enums are passed as ints, a device address may be a pointer, and opaque
/// structs are all alike.
template <typename A, typename B>
constexpr bool isPassedAlike() {
  if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B>)
    return isPassedAlike<std::remove_cv_t<std::remove_pointer_t<A>>,
                         std::remove_cv_t<std::remove_pointer_t<B>>>();
  else if constexpr (std::is_enum_v<B>)
    return std::is_same_v<A, int> && sizeof(B) == sizeof(int);
  else if constexpr (std::is_same_v<B, void *>)
    return std::is_same_v<A, unsigned long long>;
  else
    return std::is_same_v<A, B> || (std::is_class_v<A> && std::is_class_v<B>);
}

template <typename Ours>
struct Signature;

template <typename R, typename... A>
struct Signature<R(A...)> {
  template <typename S, typename... B>
  static constexpr bool fits(S (*)(B...)) {
    return isPassedAlike<R, S>() && (isPassedAlike<A, B>() && ...);
  }
};

} // namespace sweep::test

#endif // SWEEP_TEST_RUNTIME_CALLEDALIKE_H
