//===- OutputStreams.h - Writing outputs in whole cache lines ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A CPU writes a line without first reading it only if one aligned store
// bypasses the cache. So results collect in a small buffer, whatever their
// alignment and however short their rows, and leave it a line at a time.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_OUTPUTSTREAMS_H
#define SWEEP_LIB_SCHEDULE_OUTPUTSTREAMS_H

#include "Indexer.h"
#include "OperandMemory.h"

namespace sweep {

class OutputStreams {
public:
  /// Does nothing in a kernel that stores single elements.
  OutputStreams(KernelBuilder &k, OperandMemory &memory);

  /// Redirects the stores to some adjacent rows of adjacent slabs, which have
  /// at most `stageLength` elements in all. Counts are i32. If `inOrder` holds,
  /// the stores are of whole vectors, in order, so aligned ones
  /// need no buffer.
  void open(const Cursor &first, Val rowLength, Val rows, Val slabs,
            Val inOrder = {});
  void close();

private:
  /// Addresses: the one that the buffer starts at, and those not yet written.
  struct State {
    Val origin, low, high;
  };
  struct Stream {
    int64_t operand, elementBytes, bufferBytes;
    mlir::Value pointer, buffer, state;
    Val address;
  };

  State loadState(const Stream &stream);
  mlir::Value getBuffered(const Stream &stream, Val origin, Val address);
  State makeRoom(const Stream &stream, State state, Val low, Val growsUp,
                 Val growsDown);
  void write(const Stream &stream, Val origin, Val low, Val high);
  void prefetchLine(const Stream &stream, Val address);
  void prefetchEdges(const Stream &stream, Val low, Val high);
  void writeEdge(const Stream &stream, Val origin, Val low, Val high);

  KernelBuilder &k;
  OperandMemory &memory;
  llvm::SmallVector<Stream, 2> streams;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_OUTPUTSTREAMS_H
