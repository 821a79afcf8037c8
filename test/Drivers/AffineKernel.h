//===- AffineKernel.h - The kernel that the tests launch --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_DRIVERS_AFFINEKERNEL_H
#define SWEEP_TEST_DRIVERS_AFFINEKERNEL_H

#include <cstdint>

namespace sweep::test {

/// Takes the buffers `in` and `out`, then the words `scale` and `shift`.
inline void affine(const uint64_t *arguments, uint32_t group) {
  const auto *in = reinterpret_cast<const uint64_t *>(arguments[0]);
  auto *out = reinterpret_cast<uint64_t *>(arguments[1]);
  out[group] = in[group] * arguments[2] + arguments[3];
}

} // namespace sweep::test

#endif // SWEEP_TEST_DRIVERS_AFFINEKERNEL_H
