//===- Tiles.cpp - Which kernels an op needs, and their tiles -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fold.h"
#include "Operator.h"
#include "Stage.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Support/PartialLayout.h"

using namespace mlir;
using namespace sweep;
using plan::Kernel;
using plan::Role;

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
        (kernel == Kernel::Packed || kernel == Kernel::Transposed ||
         fold.mayAdvance(operand, axis)))
      consider(operand.type,
               (machine.isSimt() || kernel == Kernel::Transposed) &&
                   operand.role == Role::Input);
  for (Type field : fold.fields)
    consider(field, !machine.isSimt());

  int64_t widestBytes = machine.vectorBytes * (machine.isSimt() ? 4 : 2);
  int64_t lanes = std::min({machine.vectorBytes / narrowest,
                            widestBytes / widest, machine.maxLanes});
  // A packed vector's lanes move as 32-bit words, unless all are narrower.
  if (kernel == Kernel::Packed)
    lanes = std::min(lanes, std::max(machine.vectorBytes / 4,
                                     machine.permuteBytes / widest));
  while (lanes > 1 && axis == Axis::Kept && !fitsEveryThread(fold, lanes))
    lanes /= 2;
  return lanes;
}

/// The bytes of a vector of each input, and of a vector of partials.
static std::pair<int64_t, int64_t> getStepBytes(const Fold &fold,
                                                int64_t lanes) {
  int64_t inputBytes = 0, fieldBytes = 0;
  for (const Fold::Operand &operand : fold.operands)
    if (operand.role == Role::Input && fold.mayAdvance(operand, Axis::Folded))
      inputBytes += lanes * getStorageBytes(operand.type);
  for (Type field : fold.fields)
    fieldBytes += lanes * getStorageBytes(field);
  return {inputBytes, fieldBytes};
}

/// A scan holds its tile as partials; a reduction folds them as they arrive.
static int64_t getHeldBytes(const Fold &fold, int64_t lanes) {
  auto [inputBytes, fieldBytes] = getStepBytes(fold, lanes);
  // A GPU's register holds one lane, however narrow.
  if (fold.capabilities.isSimt())
    fieldBytes = std::max<int64_t>(fieldBytes, 4 * lanes * fold.fields.size());
  return std::max(inputBytes, fold.op.isScan() ? fieldBytes : 1);
}

static int64_t chooseUnroll(const Fold &fold, Kernel kernel, int64_t lanes) {
  if (fold.getMaxRank(Axis::Folded) == 0)
    return 1;
  const Capabilities &machine = fold.capabilities;
  bool isScan = fold.op.isScan(), columns = sweepsColumns(kernel);
  int64_t unroll =
      isScan ? machine.tuning.scanLoads : machine.tuning.reduceLoads;
  int64_t vectors = std::max<int64_t>(
      !machine.isSimt() && (isScan || columns) ? 16 : 8, unroll);
  if (lanes == 1 && machine.isSimt())
    unroll = std::max<int64_t>(
        2, llvm::bit_floor<uint64_t>(
               machine.tuning.scalarLoads /
               std::max<size_t>(fold.op.getInputs().size(), 1)));
  else if (lanes == 1)
    unroll = 8;
  // Columns pay for each tile with a partial in memory, and indices are cheap
  // to compare only within one.
  else if (!machine.isSimt() && !isScan &&
           (kernel == Kernel::Columns ||
            (!columns && fold.operands.back().role == Role::Index)))
    unroll *= 2;
  // Each vector along a row is scanned across the team by itself.
  else if (machine.isSimt() && !columns && isScan)
    unroll = std::max<int64_t>(2, unroll / 2);
  while (unroll > 2 &&
         unroll * getHeldBytes(fold, lanes) > vectors * machine.vectorBytes)
    unroll /= 2;
  return unroll;
}

/// Allows for the tile, a few partials, and the addresses and counters.
static int64_t chooseGroupsPerUnit(const Fold &fold, int64_t tileBytes,
                                   int64_t partialLanes) {
  constexpr int64_t kUnitRegisters = 64 << 10, kOtherRegisters = 32;
  int64_t partials =
      (fold.op.isScan() ? 4 : 3) * getStepBytes(fold, partialLanes).second;
  int64_t dims = fold.getMaxRank(Axis::Folded) - 1;
  int64_t registers = (tileBytes + partials) / 4 + kOtherRegisters +
                      4 * dims * fold.operands.size();
  // The estimate is rough, and a lone workgroup leaves its unit idle at each
  // barrier.
  if (registers < 192)
    registers = std::min<int64_t>(registers, 128);
  return std::clamp<int64_t>(
      kUnitRegisters / (registers * fold.capabilities.groupSize), 1,
      std::max<int64_t>(fold.capabilities.tuning.minGroupsPerUnit, 1));
}

static plan::Tile describeTile(const Fold &fold, Kernel kernel, int64_t lanes) {
  int64_t partialLanes = sweepsColumns(kernel) ? lanes : 1;
  int64_t bytes = getPartialBytes(fold, partialLanes), words = 0;
  for (Type field : fold.fields)
    words += llvm::divideCeilSigned(partialLanes * getStorageBytes(field), 4);
  int64_t unroll = chooseUnroll(fold, kernel, lanes);
  // A lone element also takes an address.
  int64_t tileBytes =
      unroll * (getHeldBytes(fold, lanes) +
                (lanes == 1 ? 8 * fold.op.getInputs().size() : 0));
  // A scan's addresses and guards last until its stores.
  if (fold.op.isScan())
    tileBytes += 96;
  return {.lanes = lanes,
          .unroll = unroll,
          .partialBytes = bytes,
          .stripVectors = fold.capabilities.workgroupBytes / (2 * bytes),
          .compactTeams = !sweepsColumns(kernel) &&
                          (lanes > 1 || !fitsEveryThread(fold, 1)),
          .descriptorWords = words,
          .stageLength = 0,
          .groupsPerUnit = chooseGroupsPerUnit(fold, tileBytes, partialLanes)};
}

/// A thread's share of an input is as many bytes as it would load, if they fit.
static void addStagedKernel(Fold &fold, Kernel kernel, int64_t lanes) {
  const Capabilities &machine = fold.capabilities;
  int64_t inputBytes = 0;
  for (auto operand : ArrayRef(fold.spec.operands, fold.spec.numOperands))
    if (operand.isStaged && operand.role == Role::Input)
      inputBytes = std::max(inputBytes, lanes * operand.elementBytes);
  if (inputBytes == 0)
    return;

  plan::Tile tile = describeTile(fold, kernel, lanes);
  int64_t exchange = tile.partialBytes * machine.groupSize /
                     (tile.compactTeams ? machine.subgroupSize : 1);
  int64_t room = machine.workgroupBytes - exchange - 64;
  // Unaligned outputs need buffers of their own, which leaves less for inputs.
  int64_t loads =
      lanes > 1 ? machine.tuning.scanLoads : machine.tuning.reduceLoads;
  int64_t share =
      std::max<int64_t>(3, loads * machine.vectorBytes / inputBytes);
  // Inputs beside the first may be lone elements, which each take an address.
  int64_t addressBytes = 8 * share * (fold.op.getInputs().size() - 1);
  tile.groupsPerUnit = chooseGroupsPerUnit(
      fold, lanes > 1 ? getHeldBytes(fold, lanes) * 2 : addressBytes, 1);
  // Threads that are an odd number of steps apart use different banks.
  for (tile.unroll = (share - 1) | 1; tile.unroll >= 3; tile.unroll -= 2) {
    tile.stageLength = tile.unroll * lanes * machine.groupSize;
    if (Stage::getBytes(fold, tile) <= room) {
      fold.getTile(kernel) = tile;
      return;
    }
  }
}

/// The elements of each output that a CPU collects before it writes them out.
static int64_t chooseStageLength(const Fold &fold, int64_t lanes,
                                 int64_t unroll) {
  constexpr int64_t kStageBytes = 8 << 10;
  int64_t bytes = 0;
  for (auto operand : ArrayRef(fold.spec.operands, fold.spec.numOperands))
    bytes += operand.role == Role::Output ? operand.elementBytes : 0;
  return lanes *
         std::max(unroll, kStageBytes / (lanes * std::max<int64_t>(bytes, 1)));
}

/// The most elements of a transposed slab. It is a whole number of pieces.
static int64_t chooseSlabLength(const Fold &fold, int64_t lanes) {
  constexpr int64_t kBufferBytes = 32 << 10;
  int64_t bytes = 0;
  for (auto operand : ArrayRef(fold.spec.operands, fold.spec.numOperands))
    bytes += lanes * operand.elementBytes;
  return std::clamp<int64_t>(llvm::bit_floor<uint64_t>(kBufferBytes / bytes),
                             16, 2 * plan::kBlockSteps);
}

void sweep::chooseTiles(Fold &fold) {
  bool simt = fold.capabilities.isSimt();
  int64_t kept = fold.getMaxRank(Axis::Kept),
          folded = fold.getMaxRank(Axis::Folded);
  if (fold.op.getSerial()) {
    fold.getTile(Kernel::Serial) = describeTile(fold, Kernel::Serial, 1);
    fold.getTile(Kernel::Serial).unroll = 1;
    return;
  }
  fold.getTile(Kernel::Strided) = describeTile(fold, Kernel::Strided, 1);
  if (simt && folded > 0)
    addStagedKernel(fold, Kernel::Staged, 1);
  if (simt && folded > 0 && kept > 0)
    addStagedKernel(fold, Kernel::Slabs, 1);
  if (!simt && kept > 0)
    fold.getTile(Kernel::StridedColumns) =
        describeTile(fold, Kernel::StridedColumns, 1);
  if (!isVectorizable(fold.op))
    return;

  for (auto [kernel, needed] :
       {std::pair{Kernel::Rows, folded > 0},
        {Kernel::Columns, kept > 0},
        {Kernel::NestedRows, folded > 1 && (simt || kept > 0)},
        {Kernel::NestedColumns, simt && folded > 1 && kept > 0},
        {Kernel::Packed, !simt && folded > 0 && kept > 0},
        {Kernel::Transposed, !simt && folded > 0 && kept > 0}}) {
    int64_t lanes = chooseLanes(fold, kernel);
    if (!needed || lanes < 2)
      continue;
    plan::Tile &tile = fold.getTile(kernel) = describeTile(fold, kernel, lanes);
    if (kernel == Kernel::Transposed)
      tile.stageLength = lanes * chooseSlabLength(fold, lanes);
    else if (!simt)
      tile.stageLength = chooseStageLength(fold, lanes, tile.unroll);
    else if (kernel == Kernel::Rows &&
             (fold.op.isScan() || !fold.spec.commutative))
      addStagedKernel(fold, Kernel::StagedRows, lanes);
  }
}
