//===- NpyTest.cpp - Reading and writing .npy files -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Npy.h"
#include "HarnessTestUtils.h"

using namespace sweep::harness;
using namespace std::string_literals;
using testing::HasSubstr;

static std::string makeFile(const std::string &header, const std::string &data,
                            char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

static std::string makeHeader(const std::string &descr,
                              const std::string &shape,
                              const std::string &fortran = "False") {
  return "{'descr': '" + descr + "', 'fortran_order': " + fortran +
         ", 'shape': " + shape + ", }\n";
}

static std::string read(const std::string &descr, const std::string &shape,
                        const std::string &data) {
  return show(parseNpy(makeFile(makeHeader(descr, shape), data)));
}

static std::string write(const HostArray &array) {
  std::string file;
  llvm::raw_string_ostream os(file);
  writeNpy(array, os);
  return file;
}

TEST(Npy, ReadsEveryVersion) {
  for (char version : {1, 2, 3})
    EXPECT_EQ(
        show(parseNpy(makeFile(makeHeader("|i1", "(2,)"), "\1\2", version))),
        "2xi8 = [1, 2]");
  EXPECT_THAT(show(parseNpy(makeFile("", "", 4))), HasSubstr("version 4"));
}

TEST(Npy, ReadsAnyHeaderSpelling) {
  EXPECT_EQ(show(parseNpy(makeFile(
                R"({"shape":(1L,2L),"fortran_order":False,"descr":"u1"})",
                "\1\xff"))),
            "1x2xui8 = [[1, 255]]");
}

TEST(Npy, ReadsBothByteOrders) {
  EXPECT_EQ(read("<i2", "()", "\1\2"), "i16 = 513");
  EXPECT_EQ(read(">i2", "()", "\1\2"), "i16 = 258");
  EXPECT_EQ(read(">c8", "()", "\x3f\x80\0\0\x40\0\0\0"s),
            "complex<f32> = 1+2i");
}

TEST(Npy, ReadsFortranOrder) {
  EXPECT_EQ(show(parseNpy(
                makeFile(makeHeader("|i1", "(2, 3)", "True"), "\1\4\2\5\3\6"))),
            "2x3xi8 = [[1, 2, 3], [4, 5, 6]]");
}

TEST(Npy, ReadsSpecialTypes) {
  EXPECT_EQ(read("|b1", "(3,)", "\0\1\7"s), "3xi1 = [false, true, true]");
  EXPECT_EQ(read("<f2", "()", "\0\x3e"s), "f16 = 1.5");
  EXPECT_EQ(read("|V2", "()", "\xc0\x3f"), "bf16 = 1.5");
  EXPECT_EQ(read("|V16", "()", std::string(16, '\xff')), "i128 = -1");
  EXPECT_EQ(read("<f4", "(0, 2)", ""), "0x2xf32 = []");
}

TEST(Npy, NamesEveryTruncation) {
  std::string file = write(makeArray(i32, "[1,2]"));
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_THAT(show(parseNpy(file.substr(0, size))), HasSubstr("truncated"))
        << size;
}

TEST(Npy, NamesWhatIsWrong) {
  EXPECT_THAT(show(parseNpy("1, 2, 3")), HasSubstr("not a .npy file"));
  EXPECT_THAT(read("|i1", "(1,)", "ab"), HasSubstr("header is wrong"));
  EXPECT_THAT(read("|i1", "(-1,)", ""), HasSubstr("negative"));
  EXPECT_THAT(read("|i1", "(4294967296, 4294967296)", ""),
              HasSubstr("too large"));
  EXPECT_THAT(read("|i1", "(1 2)", "ab"), HasSubstr("malformed"));
  EXPECT_THAT(read("|O", "()", ""), HasSubstr("'|O' is not supported"));
  EXPECT_THAT(show(parseNpy(makeFile("{'descr': '<f4'}", ""))),
              HasSubstr("malformed"));
  EXPECT_THAT(show(parseNpy(makeFile("{'descr': [('a', '<f4')]}", ""))),
              HasSubstr("structured"));
}

TEST(Npy, WritesAnAlignedHeader) {
  std::string file = write(makeArray(f32, "[1]"));
  EXPECT_THAT(file,
              testing::StartsWith("\x93NUMPY\1\0\x76\0{'descr': '<f4', "
                                  "'fortran_order': False, 'shape': (1,), }"s));
  EXPECT_EQ(file.substr(126), " \n\0\0\x80\x3f"s);
}

TEST(Npy, ReadsWhatItWrites) {
  for (ScalarType type : {i1, i8, i32, i128, f16, bf16, f32, f64, c64}) {
    HostArray array = makeArray(type, "2x3");
    EXPECT_EQ(show(parseNpy(write(array))), show(array));
  }
}
