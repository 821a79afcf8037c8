//===- LiteralTest.cpp - Literals, random data and printing ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HarnessTestUtils.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace sweep::harness;
using testing::ElementsAre;
using testing::HasSubstr;

static std::string parse(ScalarType type, StringRef text, int rank = 1,
                         unsigned lanes = 1) {
  return show(parseLiteral(text, {type, rank, lanes}, {}));
}

TEST(Literal, Lists) {
  EXPECT_EQ(parse(i32, " [[1,2], [ 3 , -4 ]] "), "2x2xi32 = [[1, 2], [3, -4]]");
  EXPECT_EQ(parse(i32, "[[],[]]"), "2x0xi32 = [[], []]");
  EXPECT_EQ(parse(i1, "[true,false,1]"), "3xi1 = [true, false, true]");
  EXPECT_EQ(parse(f32, "[nan,inf,-inf,-0.0,1.4e-45,0.1,1e5,3e38]"),
            "8xf32 = [nan, inf, -inf, -0, 1e-45, 0.1, 100000, 3e+38]");
  EXPECT_EQ(parse(c64, "[1,2i,-1e-2-3e+2j,1+infi]"),
            "4xcomplex<f32> = [1+0i, 0+2i, -0.01-300i, 1+infi]");
}

TEST(Literal, FloatsPrintShortestForTheirType) {
  EXPECT_EQ(parse(f16, "[0.1,3.14159,65504]"), "3xf16 = [0.1, 3.14, 65504]");
  EXPECT_EQ(parse(bf16, "[0.1,257]"), "2xbf16 = [0.1, 256]");
  EXPECT_EQ(parse(f64, "[0.30000000000000004]"),
            "1xf64 = [0.30000000000000004]");
}

TEST(Literal, IntegersMayBeSignedOrUnsigned) {
  EXPECT_EQ(parse(i8, "[-128,255,0x7f]"), "3xi8 = [-128, -1, 127]");
  EXPECT_EQ(parse(i24, "[16777215]"), "1xi24 = [-1]");
  EXPECT_EQ(parse(i128, "[-170141183460469231731687303715884105728]"),
            "1xi128 = [-170141183460469231731687303715884105728]");
}

TEST(Literal, ANumberIsAValueOnlyAtRankZero) {
  EXPECT_EQ(parse(f32, "-1.5", 0), "f32 = -1.5");
  EXPECT_EQ(parse(i32, "3", 0), "i32 = 3");
  EXPECT_THAT(parse(i32, "3"), testing::StartsWith("3xi32 = "));
}

TEST(Literal, Fills) {
  EXPECT_EQ(parse(f32, "2x2=0.5"), "2x2xf32 = [[0.5, 0.5], [0.5, 0.5]]");
  EXPECT_EQ(parse(f32, "0x2=0"), "0x2xf32 = []");
  EXPECT_EQ(parse(i32, "5=0,3:1,0:-2"), "5xi32 = [-2, 0, 0, 1, 0]");
  EXPECT_EQ(parse(i8, "4=126.."), "4xi8 = [126, 127, -128, -127]");
  EXPECT_EQ(parse(f16, "3=0.5..,1:nan"), "3xf16 = [0.5, nan, 2.5]");
  EXPECT_EQ(parse(i32, "2=1..", 1, 2), "2x2xi32 = [[1, 2], [3, 4]]");
}

TEST(Literal, ALargeSplatHasNoGaps) {
  HostArray array = makeArray(i32, "100003=7");
  auto *values = reinterpret_cast<int32_t *>(array.data());
  EXPECT_EQ(std::count(values, values + 100003, 7), 100003);
}

TEST(Literal, Errors) {
  for (const char *ragged :
       {"[[1],[2,3]]", "[1,[2]]", "[[1],2]", "[[],[1]]", "[[],[[]]]"})
    EXPECT_THAT(parse(i32, ragged), HasSubstr("ragged")) << ragged;
  for (const char *value : {"[256]", "[-129]", "[1.5]", "[1,]", "2=", "[true]"})
    EXPECT_THAT(parse(i8, value), HasSubstr("not a value of type i8")) << value;
  EXPECT_THAT(parse(f16, "[1e6]"), HasSubstr("not a value"));
  EXPECT_THAT(parse(f32, "[one]"), HasSubstr("not a value"));
  EXPECT_THAT(parse(i32, "[1"), HasSubstr("expected ',' or ']'"));
  EXPECT_THAT(parse(i32, "[1]2"), HasSubstr("after the list"));
  EXPECT_THAT(parse(i32, std::string(100, '[')), HasSubstr("too deeply"));
  EXPECT_THAT(parse(i32, "2xx3"), HasSubstr("not a shape"));
  EXPECT_THAT(parse(i32, "-2=0"), HasSubstr("negative"));
  EXPECT_THAT(parse(i32, "4294967296x4294967296=0"), HasSubstr("too large"));
  EXPECT_THAT(parse(i32, "4=0,4:1"), HasSubstr("position 4 is outside"));
  EXPECT_THAT(parse(i32, "4=0,1"), HasSubstr("POSITION:VALUE"));
}

TEST(Print, ElidesLongDimensions) {
  EXPECT_THAT(parse(i32, "16=1.."), testing::Not(HasSubstr("...")));
  EXPECT_EQ(parse(i32, "2x65=1.."), "2x65xi32 = [[1, 2, 3, ..., 63, 64, 65], "
                                    "[66, 67, 68, ..., 128, 129, 130]]");
}

static std::set<double> drawValues(ScalarType type, RandomOptions options) {
  HostArray array = llvm::cantFail(makeRandom(type, {20000}, options));
  std::set<double> values;
  for (size_t i = 0; i < array.size(); ++i)
    values.insert(
        type.isFloating()
            ? type.loadFloat(array.at(i))
            : std::stod(toString(type.loadInteger(array.at(i)), 10, true)));
  return values;
}

TEST(Random, FillsTheDefaultRange) {
  for (auto [type, end] : {std::pair(f16, 1.0),
                           {bf16, 1.0},
                           {f32, 1.0},
                           {f64, 1.0},
                           {i8, 128.0},
                           {i24, 0x1p23},
                           {i128, 0x1p127}}) {
    SCOPED_TRACE(type.getName());
    std::set<double> values = drawValues(type, {});
    EXPECT_GE(*values.begin(), -end);
    EXPECT_LT(*values.begin(), -0.99 * end);
    EXPECT_GT(*values.rbegin(), 0.99 * end);
    EXPECT_LT(*values.rbegin(), end);
  }
  EXPECT_THAT(drawValues(i1, {}), ElementsAre(0, 1));
}

TEST(Random, KeepsToAHalfOpenRange) {
  EXPECT_THAT(drawValues(i32, {1, Range{-2, 2}}), ElementsAre(-2, -1, 0, 1));
  EXPECT_THAT(drawValues(i8, {1, Range{126, 1000}}), ElementsAre(126, 127));
  EXPECT_THAT(drawValues(bf16, {1, Range{256.5, 262}}), ElementsAre(258, 260));
  EXPECT_THAT(show(makeRandom(i32, {1}, {1, Range{0.2, 0.8}})),
              HasSubstr("no i32 value"));
}

TEST(Random, DependsOnSeedAndStream) {
  RandomOptions options;
  EXPECT_EQ(drawValues(f64, options.fork(0)), drawValues(f64, options.fork(0)));
  EXPECT_NE(drawValues(f64, options.fork(0)), drawValues(f64, options.fork(1)));
  EXPECT_NE(drawValues(f64, options), drawValues(f64, {2, std::nullopt}));
}
