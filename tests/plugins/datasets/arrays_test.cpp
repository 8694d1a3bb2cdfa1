#include "reading.hpp"

#include <fmt/core.h>

namespace cleave::testing {
namespace {

using namespace std::string_literals;

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                     bool fortran = false) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                                         fortran ? "True" : "False", shape);
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

}  // namespace

TEST_CASE_METHOD(Reading, "A .npy array may have any number type, order and byte order") {
  write("y.npy", npy_file("|b1", "2,", "\1\0"s));
  const std::string file = GENERATE(
      npy_file("|u1", "2, 2", "\1\2\3\4"), npy_file("|i1", "2L, 2L", "\1\3\2\4", true),
      npy_file(">i2", "2, 1, 2", "\0\1\0\2\0\3\0\4"s), npy_file("<f2", "2, 2", "\0\x3c\0\x40\0\x42\0\x44"s),
      npy_file(">f4", "2, 2", "\x3f\x80\0\0\x40\0\0\0\x40\x40\0\0\x40\x80\0\0"s));
  const Table table = load("x.npy", file, {"labels=@y.npy"});
  CHECK(cells_of(table) == Numbers{1, 2, 3, 4});
  CHECK(labels_of(table) == Texts{"1", "0"});
  CHECK(table.values.parts().front().type != NumberType::f64);
  CHECK(cells_of(load("x.npy", npy_file("|u1", "2, 2, 2", "\1\5\3\7\2\6\4\x08", true), {"labels=@y.npy"})) ==
        Numbers{1, 2, 3, 4, 5, 6, 7, 8});
}

TEST_CASE_METHOD(Reading, "An array's labels, groups and test rows come from further files") {
  write("y.npy", npy_file("<U2", "2,", "\xe9\0\0\0\0\0\0\0a\0\0\0b\0\0\0"s));
  write("groups.txt", "subject 1\nsubject 1\n");
  write("test.npy", npy_file("<i2", "1, 1", "\x09\0"s));
  write("test-y.npy", npy_file("|S3", "1,", "ab\0"s));
  const Table table =
      load("x.npy", npy_file("|u1", "2,", "\7\x08"),
           {"labels=@y.npy", "group=@groups.txt", "test=@test.npy", "test_labels=@test-y.npy"});
  CHECK(cells_of(table) == Numbers{7, 8, 9});
  CHECK(labels_of(table) == Texts{"é", "ab", "ab"});
  CHECK(table.groups.levels.front() == "subject 1");
  CHECK(cells_of(load_like(table, "new.npy", npy_file("|u1", "1, 1", "\5"))) == Numbers{5});
}

TEST_CASE_METHOD(Reading, "Whole numbers past 2^53 stay apart as groups and labels") {
  write("g.npy", npy_file(">i8", "2,", "\x10\0\0\0\0\0\0\1\x10\0\0\0\0\0\0\2"s));
  write("y.npy", npy_file("<u8", "2,", "\xfe\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"s));
  const Table table = load("x.npy", npy_file("|u1", "2,", "\7\x08"), {"labels=@y.npy", "group=@g.npy"});
  CHECK(table.groups.levels == Texts{"1152921504606846977", "1152921504606846978"});
  CHECK(table.classes == Texts{"18446744073709551614", "18446744073709551615"});
}

TEST_CASE_METHOD(Reading, "Bad arrays are refused") {
  write("y.npy", npy_file("|u1", "2,", "\1\2"));
  const auto read = [&](const std::string& file) { return load("x.npy", file, {"labels=@y.npy"}); };
  CHECK_THROWS_WITH(read(npy_file("|O", "2,", "..")), Contains("pickled"));
  CHECK_THROWS_WITH(read(npy_file("<c8", "2,", "..")), Contains("'c8'"));
  CHECK_THROWS_WITH(read(npy_file("<f8", "4294967296, 4294967296", "")), Contains("promises"));
  CHECK_THROWS_WITH(read(npy_file("|u1", "2, -1", "..")), Contains("damaged"));
  CHECK_THROWS_WITH(read(npy_file("|u1", "3,", "...")), Contains("2 labels for the 3 rows"));
  CHECK_THROWS_WITH(read(npy_file("<f2", "2,", "\0\0\0\x7c"s)), Contains("row 2") && Contains("infinite"));
  CHECK_THROWS_WITH(load("x.npy", npy_file("|u1", "2,", "..")), Contains("`labels`"));
}

TEST_CASE_METHOD(Reading, "IDX arrays are big-endian") {
  write("y-ubyte", "\0\0\x08\1\0\0\0\2\3\5"s);
  const std::string header = "\0\0\x0b\3\0\0\0\2\0\0\0\1\0\0\0\1"s;
  const Table table = load("x-ubyte", header + "\1\0\xff\xff"s, {"labels=@y-ubyte"});
  CHECK(cells_of(table) == Numbers{256, -1});
  CHECK(labels_of(table) == Texts{"3", "5"});
  CHECK_THROWS_WITH(load("x-ubyte", header + "\1", {"labels=@y-ubyte"}), Contains("promises 2 x 1 x 1"));
}

}  // namespace cleave::testing
