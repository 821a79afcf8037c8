//===- MockCuda.h - A stand-in for NVIDIA's driver --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It has two GPUs, sm_90 and sm_86, whose memory is the host's. Like a real
// driver it wants a current context, and runs a stream's work only when made
// to. An image is the name of the chip that it runs on.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_TEST_RUNTIME_MOCKCUDA_H
#define SWEEP_TEST_RUNTIME_MOCKCUDA_H

#include <cuda.h>

#include <string>
#include <vector>

// The runtime binds the unversioned symbol, which every driver has.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *milliseconds, CUevent start,
                                       CUevent stop);

namespace sweep::test {

struct MockCuda {
  /// The calls so far that can be made to fail, without version suffixes.
  std::vector<std::string> calls;
  /// The call at this position in `calls` returns `failure`.
  size_t failingCall = -1;
  CUresult failure = CUDA_ERROR_UNKNOWN;

  std::vector<CUcontext> contextStack;
  /// Context references, streams, buffers, modules and events.
  int liveObjects = 0;

  /// Of the latest launch.
  std::vector<unsigned> geometry;
  CUstream stream = nullptr;
};

MockCuda &getMockCuda();

} // namespace sweep::test

#endif // SWEEP_TEST_RUNTIME_MOCKCUDA_H
