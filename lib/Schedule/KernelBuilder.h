//===- KernelBuilder.h - A kernel and its primitives ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_SCHEDULE_KERNELBUILDER_H
#define SWEEP_LIB_SCHEDULE_KERNELBUILDER_H

#include "Fold.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

#include <cstddef>

namespace sweep {

/// Gives host values for the words of a plan, be it static or made by a call.
using PlanReader = llvm::function_ref<mlir::Value(size_t byteOffset)>;

/// An array of partials, in device or workgroup memory.
struct PartialArray {
  mlir::Value pointer;
  mlir::IntegerAttr capacity;
};

/// Builds one `gpu.func` and its launch. Whatever the kernel asks of the host
/// becomes an argument, unless it is a constant.
class KernelBuilder : public Emitter {
public:
  KernelBuilder(Emitter &host, mlir::gpu::GPUModuleOp module,
                const llvm::Twine &name, const Fold &fold, plan::Kernel kind,
                PlanReader readPlan, mlir::Value scratch);
  /// Emits one op of a chain where `chain` stands, as if in workgroup `group`.
  KernelBuilder(KernelBuilder &chain, const Fold &fold, plan::Kernel kind,
                PlanReader readPlan, Val group);

  bool isChained() const { return chain != nullptr; }

  /// Ends the kernel, and launches it from the host code.
  void launch(Val hostGroups);

  const Fold &fold;
  const plan::Kernel kind;
  const plan::Tile &tile;

  mlir::Operation *getModule() const { return function->getParentOp(); }

  /// The kernel's copy of a host value.
  mlir::Value import(mlir::Value hostValue);
  /// A pointer to the first element of a memory operand.
  mlir::Value importPointer(const Fold::Operand &operand);

  Val plan(int64_t plan::Plan::*field);
  Val plan(Axis axis, int64_t plan::Axis::*field);
  Val plan(int64_t operand, int64_t plan::Plan::Operand::*field);
  /// Dimension 0 is the innermost.
  Val extent(Axis axis, int64_t dim);
  Val stride(int64_t operand, Axis axis, int64_t dim);

  /// i32 numbers.
  Val threadId();
  Val groupId();

  /// The whole workgroup must reach each of these: some drivers give zeros from
  /// a shuffle that only some subgroups reach.
  void barrier();
  mlir::Value shuffle(mlir::Value value, mlir::gpu::ShuffleMode mode, Val lane,
                      llvm::ArrayRef<mlir::NamedAttribute> hints = {});
  /// Gives every thread the i32 that one of them computes.
  Val computeOnce(llvm::function_ref<Val()> compute);

  PartialArray scratch();
  PartialArray allocateWorkgroupArray(int64_t capacity);

  mlir::Value allocateWorkgroupBytes(int64_t bytes);

  mlir::Value controlWord(Val word);
  /// Atomic accesses to control words, at device scope.
  Val increment(Val word);
  Val loadAcquire(Val word);
  void storeRelease(Val word, Val value);
  /// The same for any aligned word.
  Val loadAtomic(mlir::Value pointer, mlir::Type type,
                 mlir::LLVM::AtomicOrdering ordering);
  void storeAtomic(mlir::Value pointer, mlir::Value value,
                   mlir::LLVM::AtomicOrdering ordering);
  void fence(mlir::LLVM::AtomicOrdering ordering);
  void reportFault(uint32_t fault);

private:
  Val importWord(size_t planOffset);
  mlir::Value importAddress(Val address);

  Emitter &host;
  PlanReader readPlan;
  mlir::Value hostScratch;
  mlir::gpu::GPUFuncOp function;
  KernelBuilder *chain = nullptr;
  mlir::Value chainGroup;
  Values launchOperands;
  llvm::DenseMap<mlir::Value, mlir::Value> imported;
  llvm::DenseMap<size_t, mlir::Value> planWords;
  llvm::DenseMap<const Fold::Operand *, mlir::Value> operandPointers;
  mlir::Value control, scratchPointer;
};

} // namespace sweep

#endif // SWEEP_LIB_SCHEDULE_KERNELBUILDER_H
