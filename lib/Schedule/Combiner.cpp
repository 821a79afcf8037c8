//===- Combiner.cpp - The thread layer: serial folds ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Combiner.h"

#include "Operator.h"
#include "sweep/Dialect/OperatorAnalysis.h"

using namespace mlir;
using namespace sweep;

Combiner::Combiner(KernelBuilder &k, int64_t lanes)
    : lanes(lanes), k(k),
      type(
          PartialType::get(k.getContext(), getLaneTypes(k.fold.fields, lanes))),
      hasNeutral(!k.fold.op.getNeutral().empty()),
      rounds(sweep::rounds(k.fold.op.getCombine())) {}

Value Combiner::pack(const Partial &partial) const {
  Value flag = partial.flag ? partial.flag : Value(k.boolean(partial.isSet()));
  Values fields =
      partial.isUnset() ? k.zeros(type.getFields()) : partial.fields;
  return k.createOrFold<PartialMakeOp>(type, flag, fields);
}

Partial Combiner::unpack(Value packed) const {
  auto parts = k.emit<PartialUnpackOp>(packed);
  return {parts.getFields(), parts.getSet()};
}

Partial Combiner::operator()(const Partial &earlier,
                             const Partial &later) const {
  if (earlier.isUnset() || later.isUnset())
    return earlier.isUnset() ? later : earlier;
  if (earlier.isSet() && later.isSet())
    return {emitCombine(k, earlier.fields, later.fields, lanes), {}};

  Value left = pack(earlier), right = pack(later);
  auto combine = k.emit<PartialCombineOp>(type, left, right);
  {
    OpBuilder::InsertionGuard guard(k);
    Block *body = k.createBlock(&combine.getBody());
    Values sides[2];
    for (Values &side : sides)
      for (Type field : type.getFields())
        side.push_back(body->addArgument(field, k.getLoc()));
    k.emit<YieldOp>(emitCombine(k, sides[0], sides[1], lanes));
  }
  Partial result = unpack(combine);
  if (earlier.isSet() || later.isSet())
    result.flag = {};
  return result;
}

Partial Combiner::fold(ArrayRef<Partial> items) const {
  if (items.size() <= 1)
    return items.empty() ? Partial() : items.front();
  Partial earlier = fold(items.take_front(items.size() / 2));
  return (*this)(earlier, fold(items.drop_front(items.size() / 2)));
}

Partials Combiner::scan(Prefix &prefix, ArrayRef<Partial> items) const {
  Partials outputs;
  for (const Partial &item : items) {
    if (k.fold.op.getExclusive())
      outputs.push_back(getTotal(prefix));
    prefix.local = (*this)(prefix.local, item);
    if (!k.fold.op.getExclusive())
      outputs.push_back(getTotal(prefix));
  }
  return outputs;
}

Partial Combiner::when(Val condition, const Partial &partial) const {
  if (partial.isUnset() || condition.getConstant())
    return condition.getConstant() == 0 ? Partial() : partial;
  return {partial.fields,
          partial.flag ? condition & k.wrap(partial.flag) : condition};
}

Values Combiner::getFields(const Partial &partial) const {
  if (partial.isSet())
    return partial.fields;
  if (!hasNeutral)
    return partial.isUnset() ? k.zeros(type.getFields()) : partial.fields;
  Values neutral =
      llvm::map_to_vector(k.fold.op.getNeutral(), [&](Value field) {
        return splat(k, k.import(field), lanes);
      });
  neutral = widenFields(k, neutral, lanes);
  if (partial.isUnset())
    return neutral;
  return k.selectEach(k.wrap(partial.flag), partial.fields, neutral);
}

Values Combiner::toCarried(const Partial &partial, bool alwaysSet) const {
  return alwaysSet ? getFields(partial) : Values{pack(partial)};
}

Partial Combiner::fromCarried(ValueRange carried, bool alwaysSet) const {
  return alwaysSet ? Partial{carried, {}} : unpack(carried.front());
}

Partial Combiner::branch(Val condition, function_ref<Partial()> ifTrue,
                         function_ref<Partial()> ifFalse) const {
  return branchEach(
             condition, [&] { return Partials{ifTrue()}; },
             [&] { return Partials{ifFalse()}; })
      .front();
}

Partials Combiner::branchEach(Val condition, function_ref<Partials()> ifTrue,
                              function_ref<Partials()> ifFalse) const {
  if (std::optional<int64_t> known = condition.getConstant())
    return *known ? ifTrue() : ifFalse();
  auto carry = [&](const Partials &partials) {
    Values carried;
    for (const Partial &partial : partials)
      carried.append(toCarried(partial, hasNeutral));
    return carried;
  };
  Values carried = k.ifElse(
      condition, [&] { return carry(ifTrue()); },
      [&] { return carry(ifFalse()); });
  Partials results;
  size_t size = hasNeutral ? type.getFields().size() : 1;
  for (size_t first = 0; first < carried.size(); first += size)
    results.push_back(
        fromCarried(ArrayRef(carried).slice(first, size), hasNeutral));
  return results;
}

Prefix Combiner::startScan(const Partial &carry) const {
  return rounds ? Prefix{carry, {}} : Prefix{Partial(), carry};
}

Partial Combiner::getTotal(const Prefix &prefix) const {
  return (*this)(prefix.base.value_or(Partial()), prefix.local);
}

Partial Combiner::repeat(Val begin, Val end, Val::Operand stride,
                         const Prefix &prefix, Step step) const {
  if ((end > begin).getConstant() == 0)
    return prefix.local;
  bool alwaysSet = hasNeutral || prefix.local.isSet();
  auto body = [&](Val index, ValueRange carried) {
    Prefix current = {prefix.base, fromCarried(carried, alwaysSet)};
    if (!rounds)
      return toCarried(step(index, current), alwaysSet);
    Prefix fresh;
    if (prefix.base)
      fresh.base = getTotal(current);
    return toCarried((*this)(current.local, step(index, fresh)), alwaysSet);
  };
  return fromCarried(
      k.loop(begin, end, stride, toCarried(prefix.local, alwaysSet), body),
      alwaysSet);
}

Partial Combiner::walk(Val begin, Val end, Val stride, const Prefix &prefix,
                       Step step) const {
  Val block = stride * plan::kBlockSteps;
  if (!rounds || (end - begin > block).getConstant() == 0)
    return repeat(begin, end, stride, prefix, step);
  return repeat(begin, end, block, prefix, [&](Val first, const Prefix &inner) {
    return repeat(first, end.min(first + block), stride, inner, step);
  });
}

void Combiner::store(PartialArray array, Val index,
                     const Partial &partial) const {
  Value packed = pack(hasNeutral ? Partial{getFields(partial), {}} : partial);
  k.emit<PartialStoreOp>(packed, array.pointer, index.toI64(), array.capacity);
}

Partial Combiner::load(PartialArray array, Val index) const {
  Partial partial = unpack(k.emit<PartialLoadOp>(
      type, array.pointer, index.toI64(), array.capacity));
  if (hasNeutral)
    partial.flag = {};
  return partial;
}
