//===- Transposer.cpp - A slab in each lane -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transposer.h"

#include "Lanes.h"
#include "Operator.h"
#include "sweep/Dialect/ElementTypes.h"
#include "sweep/Support/Storage.h"

using namespace mlir;
using namespace sweep;
using plan::Plan;
using plan::Role;

/// Shuffles are cheapest within so many bytes, and loads and stores place such
/// pieces in a vector at no cost.
constexpr int64_t kPieceBytes = 16;

/// Transposes each square that the vectors' lanes make.
static Values transposeSquares(Emitter &e, Values vectors, int64_t lanes) {
  int64_t side = vectors.size();
  for (int64_t round = 1; round < side; round *= 2) {
    Values next;
    for (int64_t upper : llvm::seq(side / 2))
      for (int64_t half : {int64_t{0}, side / 2})
        next.push_back(
            permuteLanes(e, vectors[upper], vectors[upper + side / 2], lanes,
                         [&](int64_t lane) {
                           return lane % 2 * lanes + lane / side * side + half +
                                  lane % side / 2;
                         }));
    vectors = next;
  }
  return vectors;
}

static Value concatenate(Emitter &e, ValueRange pieces, int64_t lanes) {
  if (pieces.size() == 1)
    return pieces.front();
  Value low = concatenate(e, pieces.take_front(pieces.size() / 2), lanes / 2);
  Value high = concatenate(e, pieces.drop_front(pieces.size() / 2), lanes / 2);
  return permuteLanes(e, low, high, lanes, [](int64_t lane) { return lane; });
}

static auto getOutputs(const Fold &fold) {
  size_t first = fold.op.getInputs().size();
  return llvm::seq(first, first + fold.op.getOutputs().size());
}

Transposer::Transposer(KernelBuilder &k, OperandMemory &memory)
    : k(k), memory(memory), lanes(k.tile.lanes),
      columns(k.plan(&Plan::packColumns).toI32()) {
  for (auto operand : ArrayRef(k.fold.spec.operands, k.fold.spec.numOperands))
    buffers.push_back(
        llvm::is_contained({Role::Input, Role::Output}, operand.role)
            ? k.allocateWorkgroupBytes(k.tile.stageLength *
                                       operand.elementBytes)
            : Value());
}

Val Transposer::reducesToVectors() {
  Val result = columns.equals(1);
  for (size_t output : getOutputs(k.fold))
    result = result & k.stride(output, Axis::Kept, 0).equals(1);
  return result;
}

void Transposer::enter(const Tile &first, Val count) {
  top = first;
  rows = count;
  length = rows * columns;
}

Transposer::Layout Transposer::getLayout(int64_t operand) {
  Layout layout = {top.cursors.front()[operand],
                   k.stride(operand, Axis::Kept, 0),
                   k.stride(operand, Axis::Folded, 0),
                   k.plan(operand, &Plan::Operand::packColumn)};
  layout.first = layout.first - top.column.toI64() * layout.column;
  if (k.fold.op.getReverse()) {
    layout.first = layout.first + (rows.toI64() - 1) * layout.row;
    layout.row = layout.row * -1;
  }
  return layout;
}

/// Whether there is a slab for each lane, and each is one piece of memory.
Val Transposer::isContiguous(const Layout &layout) {
  Val hasRows = rows.equals(1) | layout.row.equals(columns.toI64());
  Val hasColumns = columns.equals(1) | layout.column.equals(1);
  return hasRows & hasColumns & (top.laneCount >= lanes);
}

Value Transposer::getBuffered(int64_t operand, Val position) {
  return k.offsetPointer(
      buffers[operand],
      position.toI64() * (lanes * k.fold.spec.operands[operand].elementBytes));
}

Val Transposer::getPosition(const Tile &tile, size_t point) {
  // One product serves a tile, and loops over 64 bits need none.
  Val row = tile.row.toI64(), step = columns.toI64();
  if (k.fold.op.getReverse())
    row = rows.toI64() - 1 - row;
  Val first = row * step + tile.column.toI64();
  return first + step * (point * k.fold.spec.direction);
}

int64_t Transposer::getPieceLength(int64_t operand) {
  return std::min(lanes,
                  kPieceBytes / k.fold.spec.operands[operand].elementBytes);
}

/// Each point fetches a vector's worth of the next lanes' slabs, so that memory
/// is busy while the operator is.
void Transposer::prefetch(int64_t operand, const Tile &tile, size_t point) {
  Layout layout = getLayout(operand);
  Val isDense = layout.slab.equals(length.toI64()),
      followsLanes = layout.slab.equals(1);
  Val pace = k.select(isDense, k.i64(lanes),
                      k.select(followsLanes, layout.row, layout.slab));
  // Slabs that lie apart take turns.
  Val first = getPosition(tile, 0);
  Val turn =
      first & k.select(isDense | followsLanes, k.i64(-1), k.i64(lanes - 1));
  Val offset = layout.first + layout.slab * lanes;
  offset = offset + turn * pace;
  offset = offset + (first - turn);
  offset = offset + pace * (columns.toI64() * (point * k.fold.spec.direction));
  memory.prefetch(operand, offset, lanes,
                  k.select(isDense, k.plan(&Plan::prefetchBytes), k.i64(0)));
}

void Transposer::forEachElement(const Layout &layout, Val firstRow,
                                function_ref<void(Val, Val)> body) {
  k.forEach(firstRow, rows, [&](Val row) {
    k.forEach(k.i32(0), columns, [&](Val column) {
      Val offset = layout.first + row.toI64() * layout.row;
      offset = offset + column.toI64() * layout.column;
      body(row * columns + column, offset);
    });
  });
}

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

/// Loads the bits of `count` elements, or of a vector's worth, at any stride.
Value Transposer::gather(int64_t operand, Val offset, Val stride, Val count) {
  auto type =
      cast<VectorType>(getBitsType(k.fold.operands[operand].type, lanes));
  auto loadOne = [&](Val at) {
    return loadValue(k, memory.getUnbuffered(operand, at),
                     type.getElementType(), {1});
  };
  auto loadEach = [&] {
    Values same = {splat(k, loadOne(offset), lanes)};
    Val end = k.select(stride.equals(0), k.i32(1), count.min(lanes));
    return k.loop(k.i32(1), end, 1, same, [&](Val lane, ValueRange loaded) {
      Value one = loadOne(offset + lane.toI64() * stride);
      return Values{k.emit<LLVM::InsertElementOp>(loaded.front(), one, lane)};
    });
  };
  auto loadWhole = [&] {
    return Values{
        loadValue(k, memory.getUnbuffered(operand, offset), type, {1})};
  };
  return k.ifElse(stride.equals(1) & (count >= lanes), loadWhole, loadEach)
      .front();
}

void Transposer::fillOperand(int64_t operand) {
  Layout layout = getLayout(operand);
  int64_t side = getPieceLength(operand);
  // A slab's last piece may run into the next, but not out of the operand.
  Val rounded = (length + (side - 1)) & -side;
  Val last =
      layout.first + (layout.slab * (lanes - 1)).max(0) + (rounded.toI64() - 1);
  Val transposes =
      isContiguous(layout) & (k.plan(operand, &Plan::Operand::highest) >= last);
  Val done = k.select(transposes, rounded, k.i32(0));
  k.loop(k.i32(0), done, side, {}, [&](Val position, ValueRange) {
    SmallVector<Values> pieces(side);
    Value pointer =
        memory.getUnbuffered(operand, layout.first + position.toI64());
    for (int64_t lane : llvm::seq(lanes)) {
      pieces[lane % side].push_back(loadValue(
          k, pointer, getBitsType(k.fold.operands[operand].type, side), {1}));
      pointer = k.offsetPointer(
          pointer, layout.slab * k.fold.spec.operands[operand].elementBytes);
    }
    Values vectors = llvm::map_to_vector(
        pieces, [&](const Values &own) { return concatenate(k, own, lanes); });
    for (auto [next, vector] :
         llvm::enumerate(transposeSquares(k, vectors, lanes)))
      storeValue(k, getBuffered(operand, position + next), vector, {1});
    return Values();
  });
  forEachElement(layout, done, [&](Val position, Val offset) {
    storeValue(k, getBuffered(operand, position),
               gather(operand, offset, layout.slab, top.laneCount), {1});
  });
}

void Transposer::fill() {
  k.ifThen(top.column.equals(0), [&] {
    for (size_t input : llvm::seq(k.fold.op.getInputs().size()))
      fillOperand(input);
  });
}

Value Transposer::load(int64_t operand, const Tile &tile, size_t point) {
  Type type = getLaneType(k.fold.operands[operand].type, lanes);
  if (!buffers[operand]) {
    Val stride = k.stride(operand, Axis::Kept, 0);
    return fromBits(
        k,
        gather(operand, tile.cursors[point][operand], stride, tile.laneCount),
        type);
  }
  prefetch(operand, tile, point);
  return loadValue(k, getBuffered(operand, getPosition(tile, point)), type,
                   {1});
}

//===----------------------------------------------------------------------===//
// Storing
//===----------------------------------------------------------------------===//

void Transposer::store(int64_t operand, const Tile &tile, ValueRange values) {
  for (auto [point, value] : llvm::enumerate(values))
    storeValue(k, getBuffered(operand, getPosition(tile, point)), value, {1});
  // Lines that are in no stream are read before they are written.
  Val isDense = k.stride(operand, Axis::Kept, 0).equals(length.toI64());
  k.ifThen(isDense.equals(0), [&] {
    for (size_t point : llvm::seq(values.size()))
      prefetch(operand, tile, point);
  });
}

void Transposer::drainOperand(int64_t operand, Val isStreamed) {
  Layout layout = getLayout(operand);
  auto type =
      cast<VectorType>(getBitsType(k.fold.operands[operand].type, lanes));
  auto put = [&](Val offset, ValueRange pieces) {
    auto storeFrom = [&](Value pointer) {
      for (Value piece : pieces) {
        storeValue(k, pointer, piece, {1});
        pointer = k.offsetPointer(
            pointer, layout.slab * k.fold.spec.operands[operand].elementBytes);
      }
    };
    k.ifThen(
        isStreamed, [&] { storeFrom(memory.getPointer(operand, offset)); },
        [&] { storeFrom(memory.getUnbuffered(operand, offset)); });
  };

  // In a stream, a slab's last piece may spill into the next, so it goes first.
  int64_t side = getPieceLength(operand);
  Val rounded = k.select(isStreamed, length + (side - 1), length);
  Val transposes =
      isContiguous(layout) & (length > 1) & (isStreamed | columns.equals(1));
  Val done = k.select(transposes, rounded & -side, k.i32(0));
  k.loop(k.i32(0), done, side, {}, [&](Val back, ValueRange) {
    Val position = done - side - back;
    Values vectors, pieces;
    for (int64_t next : llvm::seq(side))
      vectors.push_back(
          loadValue(k, getBuffered(operand, position + next), type, {1}));
    vectors = transposeSquares(k, vectors, lanes);
    for (int64_t lane : llvm::seq(lanes))
      pieces.push_back(
          permuteLanes(k, vectors[lane % side], vectors[lane % side], side,
                       [&](int64_t at) { return lane / side * side + at; }));
    put(layout.first + position.toI64(), pieces);
    return Values();
  });

  forEachElement(layout, done, [&](Val position, Val offset) {
    Value buffered = getBuffered(operand, position);
    auto storeEach = [&] {
      k.forEach(k.i32(0), top.laneCount.min(lanes), [&](Val lane) {
        Value from = k.offsetPointer(
            buffered,
            lane.toI64() * k.fold.spec.operands[operand].elementBytes);
        Value one = loadValue(k, from, type.getElementType(), {1});
        storeValue(
            k,
            memory.getUnbuffered(operand, offset + lane.toI64() * layout.slab),
            one, {1});
      });
    };
    k.ifThen(
        layout.slab.equals(1) & (top.laneCount >= lanes),
        [&] { put(offset, loadValue(k, buffered, type, {1})); }, storeEach);
  });
}

void Transposer::drain(OutputStreams &streams) {
  k.ifThen(top.column.equals(columns - 1), [&] {
    auto outputs = getOutputs(k.fold);
    Val isStreamed = k.boolean(true);
    Cursor corner = top.cursors.front();
    for (size_t output : outputs) {
      Layout layout = getLayout(output);
      corner[output] = corner[output] - top.column.toI64() * layout.column;
      isStreamed = isStreamed & isContiguous(layout);
      isStreamed = isStreamed & layout.slab.equals(length.toI64());
    }
    streams.open(corner, columns, rows,
                 k.select(isStreamed, k.i32(lanes), k.i32(0)));
    for (size_t output : outputs)
      drainOperand(output, isStreamed);
  });
}
