//===- Rewrite.h - Shared parts of the legalisation steps -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_LIB_TARGET_LEGALIZE_REWRITE_H
#define SWEEP_LIB_TARGET_LEGALIZE_REWRITE_H

#include "llvm/Analysis/TargetFolder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace sweep::legalize {

/// Folds with the data layout, so that no constant bitcast stays an expression.
struct Builder : llvm::IRBuilder<llvm::TargetFolder> {
  explicit Builder(llvm::Function &function)
      : IRBuilder(function.getContext(),
                  llvm::TargetFolder(function.getDataLayout())) {}
  explicit Builder(llvm::Instruction *before)
      : Builder(*before->getFunction()) {
    SetInsertPoint(before);
  }
};

enum AddressSpace : unsigned {
  Private = 0,
  Global = 1,
  ReadOnly = 2,
  Workgroup = 3
};

inline bool isLegalWidth(unsigned bits) {
  return bits >= 8 && bits <= 64 && llvm::isPowerOf2_32(bits);
}

/// 1 for a scalar.
unsigned laneCount(llvm::Type *type);

/// The integer type, or vector of them, with the shape and width of `type`.
llvm::Type *bitsType(llvm::Type *type);
llvm::Value *asBits(Builder &b, llvm::Value *value);

/// Repeats a scalar once per lane of `shape`; returns a vector as it is.
llvm::Value *broadcast(Builder &b, llvm::Value *value, llvm::Type *shape);

/// The operands of `inst`, without a call's callee.
llvm::SmallVector<llvm::Value *> inputs(llvm::Instruction &inst);

/// Whether the result or an input of `inst` has a type that `matches`.
bool involves(llvm::Instruction &inst,
              llvm::function_ref<bool(llvm::Type *)> matches);

/// Emits the operation of `inst` on other operands, giving `type`.
llvm::Value *recreate(Builder &b, llvm::Instruction &inst, llvm::Type *type,
                      llvm::ArrayRef<llvm::Value *> operands);

/// Emit the part of a load or store that starts `offset` bytes in.
llvm::Value *loadPart(Builder &b, llvm::LoadInst &whole, llvm::Type *type,
                      uint64_t offset);
llvm::Value *storePart(Builder &b, llvm::StoreInst &whole, llvm::Value *part,
                       uint64_t offset);

std::string spell(llvm::Type *type);
llvm::Error unsupported(const llvm::Twine &what);
/// Names the operation of `inst` and its types.
llvm::Error unsupported(llvm::Instruction &inst);

/// Replaces each instruction for which `expand` returns a value. What `expand`
/// emits is offered to it in turn.
void expandEach(
    llvm::Function &kernel,
    llvm::function_ref<llvm::Value *(Builder &, llvm::Instruction &)> expand);

/// Replaces every value of an illegal type by a list of values, its parts.
/// Phis and selects are handled here; a subclass supplies the rest.
class TypeRewriter {
public:
  explicit TypeRewriter(llvm::Function &kernel) : b(kernel), kernel(kernel) {}
  virtual ~TypeRewriter() = default;

  llvm::Error runOnce();
  /// For a rewriter whose parts may be illegal themselves, though smaller.
  llvm::Error runUntilLegal();

protected:
  using Parts = llvm::SmallVector<llvm::Value *, 4>;

  virtual bool isIllegal(llvm::Type *type) const = 0;
  virtual Parts splitConstant(llvm::Constant *constant) = 0;
  /// Emits the parts of the result of `inst`, which involves an illegal type.
  /// A legal result is its own only part. No value means unsupported.
  virtual std::optional<Parts> rewrite(llvm::Instruction &inst) = 0;

  Parts partsOf(llvm::Value *value);
  llvm::SmallVector<llvm::Type *> partTypes(llvm::Type *type);
  /// Rewrites a load or store whose parts lie at `offsets`, or back to back.
  Parts splitAccess(llvm::Instruction &access,
                    llvm::ArrayRef<uint64_t> offsets = {});

  Builder b;

private:
  bool needsRewrite(llvm::Instruction &inst) const;
  std::optional<Parts> dispatch(llvm::Instruction &inst);

  llvm::Function &kernel;
  llvm::DenseMap<llvm::Value *, Parts> rewritten;
};

} // namespace sweep::legalize

#endif // SWEEP_LIB_TARGET_LEGALIZE_REWRITE_H
