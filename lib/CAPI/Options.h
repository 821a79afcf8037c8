//===- Options.h - The C API's options, in C++ ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_CAPI_OPTIONS_H
#define SWEEP_LIB_CAPI_OPTIONS_H

#include "sweep-c/Pipeline.h"
#include "sweep/Pipeline/Pipeline.h"

sweep::PipelineOptions unwrap(const SweepPipelineOptions &options);

#endif // SWEEP_LIB_CAPI_OPTIONS_H
