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
static int64_t chooseLanes(const Fold &fold, Axis axis) {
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
    if (operand.role != Role::Index && fold.mayAdvance(operand, axis))
      consider(operand.type, machine.isSimt() && operand.role == Role::Input);
  for (Type field : fold.fields)
    consider(field, !machine.isSimt());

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
  int64_t registers = fold.capabilities.isSimt() ? 8 : 16;
  int64_t unroll =
      lanes == 1 || (!fold.capabilities.isSimt() && sweepsColumns(kernel)) ? 8
                                                                           : 4;
  while (unroll > 2 &&
         unroll * heldBytes > registers * fold.capabilities.vectorBytes)
    unroll /= 2;
  return unroll;
}

void sweep::chooseTiles(Fold &fold) {
  auto add = [&](Kernel kernel, int64_t lanes) {
    int64_t bytes = getPartialBytes(fold, sweepsColumns(kernel) ? lanes : 1);
    fold.spec.tiles[static_cast<int>(kernel)] = {
        .lanes = lanes,
        .unroll = chooseUnroll(fold, kernel, lanes),
        .partialBytes = bytes,
        .stripVectors = fold.capabilities.workgroupBytes / (2 * bytes),
        .compactTeams =
            !sweepsColumns(kernel) && (lanes > 1 || !fitsEveryThread(fold, 1))};
  };

  bool simt = fold.capabilities.isSimt();
  add(Kernel::Strided, 1);
  if (!simt && fold.getMaxRank(Axis::Kept) > 0)
    add(Kernel::StridedColumns, 1);
  if (!isVectorizable(fold.op))
    return;

  for (auto [axis, flat, nested] :
       {std::tuple{Axis::Folded, Kernel::Rows, Kernel::NestedRows},
        {Axis::Kept, Kernel::Columns, Kernel::NestedColumns}}) {
    int64_t lanes = chooseLanes(fold, axis);
    if (fold.getMaxRank(axis) == 0 || lanes < 2)
      continue;
    add(flat, lanes);
    if (simt && fold.getMaxRank(Axis::Folded) > 1)
      add(nested, lanes);
  }
}
