//===- InvocationTest.cpp - Layouts, calls and checks ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The library here is a hand-written one that adds strided matrices.
//
//===----------------------------------------------------------------------===//

#include "Check.h"
#include "HarnessTestUtils.h"

using namespace sweep::harness;
using testing::ElementsAre;
using testing::HasSubstr;

static int32_t &at(void *param, int64_t row, int64_t column) {
  const auto &tensor = *static_cast<DLTensor *>(param);
  auto *first = reinterpret_cast<int32_t *>(static_cast<char *>(tensor.data) +
                                            tensor.byte_offset);
  return first[row * tensor.strides[0] + column * tensor.strides[1]];
}

/// Adds the first argument to the second.
static sweep_status accumulate(void *const *params) {
  const int64_t *shape = static_cast<DLTensor *>(params[0])->shape;
  for (int64_t row = 0; row < shape[0]; ++row)
    for (int64_t column = 0; column < shape[1]; ++column)
      at(params[1], row, column) += at(params[0], row, column);
  return SWEEP_OK;
}

/// What a call does wrong after its work.
static void (*bug)(void *const *params);

static constexpr int64_t dynamic[] = {SWEEP_DYNAMIC, SWEEP_DYNAMIC};
static constexpr sweep_param params[] = {
    {"memref<?x?xi32>", dynamic, dynamic, {kDLInt, 32, 1}, 2, SWEEP_PARAM_READ},
    {"memref<?x?xi32>",
     dynamic,
     dynamic,
     {kDLInt, 32, 1},
     2,
     SWEEP_PARAM_READ | SWEEP_PARAM_WRITTEN}};
static constexpr sweep_entry info{"accumulate", params, 2, 2, nullptr};
static constexpr sweep_library library{
    SWEEP_ABI_VERSION,
    1,
    &info,
    nullptr,
    [](const sweep_entry *, sweep_context *, void *const *params) {
      accumulate(params);
      bug(params);
      return SWEEP_OK;
    },
    [](const sweep_entry *, void *const *, size_t *) { return SWEEP_OK; },
    [](const sweep_entry *, void *const *params, uint32_t) {
      return accumulate(params);
    }};
static constexpr Entry entry{&library, &info};

/// The output if the check passes, or else its message.
static std::string runAndCheck(
    StringRef layout, void (*mistake)(void *const *) = [](void *const *) {}) {
  llvm::ExitOnError must;
  bug = mistake;
  std::vector<Input> inputs =
      must(makeInputs(entry, {"2x3=1..", "2x3=10"}, {}));
  inputs[1].layout = must(LayoutRequest::parse(layout));
  Invocation invocation =
      must(Invocation::create(entry, Context::getHost(), inputs));
  must(invocation.call());
  std::vector<HostArray> outputs = must(invocation.readOutputs());
  Expected<size_t> count = check(invocation, outputs);
  return count ? show(outputs.front()) : toString(count.takeError());
}

TEST(Check, PassesInAnyLayout) {
  for (const char *layout : {"0", "1", "0:1,2", "3:8,2", "0:-3,1", "5:-3,-1"})
    EXPECT_EQ(runAndCheck(layout), "2x3xi32 = [[11, 12, 13], [14, 15, 16]]")
        << layout;
}

TEST(Check, FindsAWrongValue) {
  EXPECT_THAT(runAndCheck("0:1,2", [](void *const *p) { at(p[1], 1, 0) = 0; }),
              HasSubstr("at [1, 0]: got 0, expected 14"));
}

TEST(Check, FindsAWriteOutsideTheView) {
  EXPECT_THAT(runAndCheck("1", [](void *const *p) { at(p[1], 0, -1) = 0; }),
              HasSubstr("argument 1: byte -4,"));
  EXPECT_THAT(runAndCheck("0:4,1", [](void *const *p) { at(p[1], 0, 3) = 0; }),
              HasSubstr("argument 1: byte 12,"));
  EXPECT_THAT(runAndCheck("0", [](void *const *p) { at(p[1], 2, 0) = 0; }),
              HasSubstr("argument 1: byte 24,"));
}

TEST(Check, FindsAChangedInput) {
  EXPECT_THAT(runAndCheck("0", [](void *const *p) { at(p[0], 0, 1) = 0; }),
              HasSubstr("argument 0: byte 4,"));
}

TEST(Inputs, AreNamedInErrors) {
  auto fail = [](ArrayRef<std::string> sources) {
    return toString(makeInputs(entry, sources, {}).takeError());
  };
  EXPECT_THAT(fail({"1x1"}),
              HasSubstr("one --input for each of (memref<?x?xi32>, "));
  EXPECT_EQ(
      fail({"1x1", "5"}),
      "'5' for argument 1 (memref<?x?xi32>): the shape of 5xi32 does not fit");
  EXPECT_THAT(fail({"absent.npy", "1x1"}), HasSubstr("no such file"));
}

TEST(Inputs, DefaultToAFewMillionElements) {
  EXPECT_THAT(llvm::cantFail(makeInputs(entry, {}, {}))[0].array.getShape(),
              ElementsAre(2048, 2048));
}

TEST(Layout, FillsInDynamicStrides) {
  auto choose = [](Shape strides) {
    sweep_param param{};
    param.strides = strides.data();
    return llvm::cantFail(Layout::get(param, {4, 8}, 4, std::nullopt)).strides;
  };
  EXPECT_THAT(choose({8, SWEEP_DYNAMIC}), ElementsAre(8, 1));
  EXPECT_THAT(choose({1, SWEEP_DYNAMIC}), ElementsAre(1, 4));
  EXPECT_THAT(choose({SWEEP_DYNAMIC, -1}), ElementsAre(8, -1));
  EXPECT_THAT(choose({0, SWEEP_DYNAMIC}), ElementsAre(0, 1));
}

TEST(Layout, KeepsTheOffsetsAlignmentUnderNegativeStrides) {
  Layout layout =
      llvm::cantFail(Layout::get({}, {1000}, 1, LayoutRequest{3, Shape{-1}}));
  EXPECT_GE(layout.first, 999);
  EXPECT_EQ(layout.first % 256, 3);
}

TEST(Layout, RefusesOverflow) {
  EXPECT_EQ(toString(Layout::get({}, {5}, 4, LayoutRequest{0, Shape{INT64_MAX}})
                         .takeError()),
            "the layout is too large");
}
