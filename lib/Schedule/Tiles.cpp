//===- Tiles.cpp - Which kernels an op needs, and their tiles -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fold.h"
#include "Operator.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Support/PartialLayout.h"

using namespace mlir;
using namespace sweep;
using plan::Kernel;
using plan::Role;
using plan::Tile;

static int64_t getPartialBytes(const Fold &fold, int64_t lanes) {
  return PartialLayout(getLaneTypes(fold.fields, lanes)).size;
}

/// Each thread of a team that is not compact may exchange its own partial.
static bool fitsEveryThread(const Fold &fold, int64_t lanes) {
  return getPartialBytes(fold, lanes) * fold.capabilities.groupSize <
         fold.capabilities.workgroupBytes;
}

/// Enough lanes to fill a vector with the narrowest values, unless the widest
/// would then take too many registers.
static int64_t chooseLanes(const Fold &fold, Kernel kernel) {
  Axis axis = sweepsColumns(kernel) ? Axis::Kept : Axis::Folded;
  const Capabilities &machine = fold.capabilities;
  int64_t narrowest = machine.vectorBytes, widest = 1;
  auto consider = [&](Type type, bool fillsVectors) {
    widest = std::max(widest, getStorageBytes(type));
    if (fillsVectors)
      narrowest = std::min(narrowest, getStorageBytes(type));
  };
  // A GPU is bound by the width of its loads, and a CPU by that of its
  // partials.
  for (const Fold::Operand &operand : fold.operands)
    if (operand.role != Role::Index &&
        (kernel == Kernel::Packed || fold.mayAdvance(operand, axis)))
      consider(operand.type, machine.isSimt() && operand.role == Role::Input);
  for (Type field : fold.fields)
    consider(field, !machine.isSimt());

  // A packed vector's lanes move as 32-bit words.
  if (kernel == Kernel::Packed)
    narrowest = std::max<int64_t>(narrowest, 4);

  int64_t widestBytes = machine.vectorBytes * (machine.isSimt() ? 4 : 2);
  int64_t lanes = std::min({machine.vectorBytes / narrowest,
                            widestBytes / widest, machine.maxLanes});
  while (lanes > 1 && axis == Axis::Kept && !fitsEveryThread(fold, lanes))
    lanes /= 2;
  return lanes;
}

static int64_t chooseUnroll(const Fold &fold, Kernel kernel, int64_t lanes) {
  if (fold.getMaxRank(Axis::Folded) == 0)
    return 1;
  int64_t stepBytes = 0, fieldBytes = 0;
  for (const Fold::Operand &operand : fold.operands)
    if (operand.role == Role::Input && fold.mayAdvance(operand, Axis::Folded))
      stepBytes += lanes * getStorageBytes(operand.type);
  for (Type field : fold.fields)
    fieldBytes += lanes * getStorageBytes(field);

  // A scan holds its tile as partials; a reduction folds them as they arrive.
  int64_t heldBytes = std::max(stepBytes, fold.op.isScan() ? fieldBytes : 1);
  const Capabilities &machine = fold.capabilities;
  int64_t unroll =
      fold.op.isScan() ? machine.tuning.scanLoads : machine.tuning.reduceLoads;
  int64_t registers = std::max<int64_t>(
      machine.isSimt() || (!fold.op.isScan() && !sweepsColumns(kernel)) ? 8
                                                                        : 16,
      unroll);
  if (lanes == 1)
    unroll = machine.isSimt() ? machine.tuning.scalarLoads : 8;
  else if (!machine.isSimt() && kernel == Kernel::Columns && !fold.op.isScan())
    unroll *= 2;
  if (kernel == Kernel::Staged && stepBytes < 4)
    unroll *= 2;
  while (unroll > 2 && unroll * heldBytes > registers * machine.vectorBytes)
    unroll /= 2;
  return unroll;
}

static Tile describeTile(const Fold &fold, Kernel kernel, int64_t lanes) {
  int64_t partialLanes = sweepsColumns(kernel) ? lanes : 1;
  int64_t bytes = getPartialBytes(fold, partialLanes), words = 0;
  for (Type field : fold.fields)
    words += llvm::divideCeilSigned(partialLanes * getStorageBytes(field), 4);
  return {.lanes = lanes,
          .unroll = chooseUnroll(fold, kernel, lanes),
          .partialBytes = bytes,
          .stripVectors = fold.capabilities.workgroupBytes / (2 * bytes),
          .compactTeams = !sweepsColumns(kernel) &&
                          (lanes > 1 || !fitsEveryThread(fold, 1)),
          .descriptorWords = words,
          .stageLength = 0};
}

/// The bytes that one point takes in all the operands that `includes` picks.
template <typename Predicate>
static int64_t sumBytes(const plan::Spec &spec, Predicate includes) {
  int64_t bytes = 0;
  for (auto operand : ArrayRef(spec.operands, spec.numOperands))
    bytes += includes(operand) ? operand.elementBytes : 0;
  return bytes;
}

static void addStagedKernels(Fold &fold) {
  const Capabilities &machine = fold.capabilities;
  int64_t pointBytes =
      sumBytes(fold.spec, [](auto operand) { return operand.isStaged; });
  if (pointBytes == 0 || fold.getMaxRank(Axis::Folded) == 0)
    return;
  Tile tile = describeTile(fold, Kernel::Staged, 1);
  int64_t exchange = tile.partialBytes * machine.groupSize /
                     (tile.compactTeams ? machine.subgroupSize : 1);
  // Each operand's buffer has a vector to spare, for its misalignment.
  int64_t room =
      machine.workgroupBytes - exchange - 32 * (fold.spec.numOperands + 1);
  int64_t most = room / (pointBytes * machine.groupSize);
  // Threads that are an odd number of elements apart use different banks.
  tile.unroll = (std::min(tile.unroll, most) - 1) | 1;
  if (tile.unroll < 3)
    return;
  tile.stageLength = tile.unroll * machine.groupSize;
  fold.getTile(Kernel::Staged) = tile;

  // With no tile in registers, only workgroup memory limits a thread's share.
  if (fold.getMaxRank(Axis::Kept) == 0)
    return;
  int64_t inputBytes = sumBytes(fold.spec, [](auto operand) {
    return operand.isStaged && operand.role == Role::Input;
  });
  int64_t share = machine.tuning.reduceLoads * machine.vectorBytes /
                  std::max<int64_t>(inputBytes, 1);
  tile.stageLength = std::clamp(share, int64_t{1}, most) * machine.groupSize;
  tile.unroll = 1;
  fold.getTile(Kernel::Slabs) = tile;
}

/// The elements of each output that a CPU collects before it writes them out.
static int64_t chooseStageLength(const Fold &fold, int64_t lanes) {
  constexpr int64_t kStageBytes = 4 << 10;
  int64_t bytes = sumBytes(
      fold.spec, [](auto operand) { return operand.role == Role::Output; });
  return lanes * std::max<int64_t>(
                     1, kStageBytes / (lanes * std::max<int64_t>(bytes, 1)));
}

void sweep::chooseTiles(Fold &fold) {
  bool simt = fold.capabilities.isSimt();
  int64_t kept = fold.getMaxRank(Axis::Kept),
          folded = fold.getMaxRank(Axis::Folded);
  fold.getTile(Kernel::Strided) = describeTile(fold, Kernel::Strided, 1);
  if (simt)
    addStagedKernels(fold);
  else if (kept > 0)
    fold.getTile(Kernel::StridedColumns) =
        describeTile(fold, Kernel::StridedColumns, 1);
  if (!isVectorizable(fold.op))
    return;

  for (auto [kernel, needed] :
       {std::pair{Kernel::Rows, folded > 0},
        {Kernel::Columns, kept > 0},
        {Kernel::NestedRows, folded > 1 && (simt || kept > 0)},
        {Kernel::NestedColumns, simt && folded > 1 && kept > 0},
        {Kernel::Packed, !simt && folded > 0 && kept > 0}}) {
    int64_t lanes = chooseLanes(fold, kernel);
    if (!needed || lanes < 2)
      continue;
    Tile &tile = fold.getTile(kernel) = describeTile(fold, kernel, lanes);
    if (!simt)
      tile.stageLength = chooseStageLength(fold, lanes);
  }
}
