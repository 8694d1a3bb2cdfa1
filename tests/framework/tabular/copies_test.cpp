#include "reading.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

namespace cleave::testing {
namespace {

// Three measurements that depend on the seed alone.
std::string measurements(int seed) {
  Random random(static_cast<std::uint64_t>(seed));
  const double u = random.normal();
  const double v = random.normal();
  return fmt::format("{:.5f},{:.5f},{:.5f}", u, v, random.normal());
}

// The rows past the first `distinct` copy earlier ones, under either label.
std::string with_copies(int rows, int distinct) {
  return lines_of("u,v,w,class", rows,
                  [=](int i) { return fmt::format("{},{}", measurements(i % distinct), i / 3 % 2); });
}

// Means of noise over a window of `width` steps, which moves one step for each row.
std::string windows(int rows, int columns, int width) {
  return lines_of("", rows, [=](int i) {
    std::string line;
    for (int j = 0; j < columns; ++j) {
      double sum = 0;
      for (int step = i; step < i + width; ++step) sum += Random(derive_seed(j, step)).normal();
      line += fmt::format("{:.4f},", sum / width);
    }
    return line + (i / 30 % 2 == 0 ? "a" : "b");
  });
}

}  // namespace

TEST_CASE_METHOD(Reading, "Copies become groups once they are over 2% of the rows") {
  const int rows = GENERATE(400, 20000);
  const int distinct = rows - rows / 80;
  const Table table = csv(with_copies(rows, distinct));
  REQUIRE(table.groups_are_copies);
  CHECK(table.groups.levels.size() == static_cast<std::size_t>(distinct));
  int together = 0;
  for (int row = distinct; row < rows; ++row)
    together += table.groups.codes[row] == table.groups.codes[row - distinct] ? 1 : 0;
  CHECK(together == rows - distinct);
  CHECK(csv(with_copies(rows, distinct), {"duplicates=independent"}).groups.empty());
  CHECK(csv(with_copies(rows, rows - rows / 100)).groups.empty());
  CHECK(csv(with_copies(rows, rows - 1), {"duplicates=together"}).groups_are_copies);
}

TEST_CASE_METHOD(Reading, "Rows of coarse columns repeat by nature") {
  Random random(3);
  const std::string text = lines_of("deck,sex,age,class", 300, [&](int i) {
    const std::size_t draw = random.below(16);
    return fmt::format("{},{},{},{}", "ABCD"[draw % 4], "fm"[draw / 4 % 2], draw / 8, i % 2);
  });
  CHECK(csv(text).groups.empty());
  CHECK(csv(text, {"duplicates=together"}).groups.levels.size() == 16);
  // A change of value is a change in one column, though in two features.
  CHECK(csv(lines_of("c,class", 40, [](int i) {
          return fmt::format("{},{}", "pqr"[i % 3], i % 2);
        })).groups.empty());
  const std::string flags = lines_of("p,q,r,class", 40, [](int i) {
    return fmt::format("{:d},{:d},{:d},{}", i % 3 == 0, i % 3 == 1, i % 3 == 2, i % 2);
  });
  CHECK(csv(flags).groups.empty());
  CHECK(csv("u,v,class\n1,1,a\n1,1,b\n").groups.empty());
}

TEST_CASE_METHOD(Reading, "Copies are found behind identifiers, gaps and the sign of zero") {
  const Table table = csv(lines_of("id,u,v,w,z,gap,class", 40, [](int i) {
    return fmt::format("{},{},{},{},{}", i, measurements(i % 20), i < 20 ? "0" : "-0",
                       i % 2 == 0 ? "NA" : "1", i / 3 % 2);
  }));
  CHECK(table.groups.levels.size() == 20);
}

TEST_CASE_METHOD(Reading, "Copies join the groups that share them") {
  const auto grouped = [](int groups) {
    return lines_of("g,u,v,w,class", 10 * groups, [](int i) {
      return fmt::format("g{},{},{}", i / 10, measurements(i / 10 == 1 ? i - 10 : i), i % 2);
    });
  };
  const Table table = csv(grouped(4), {"group=g"});
  CHECK_FALSE(table.groups_are_copies);
  CHECK(table.groups.levels == Texts{"g0 and 1 more", "g2", "g3"});
  CHECK(table.groups.codes[19] == 0);
  CHECK(table.groups.codes[20] == 1);
  CHECK_THROWS_WITH(csv(grouped(2), {"group=g"}), Contains("`duplicates: independent`"));
}

TEST_CASE_METHOD(Reading, "Copies across a fixed split are counted") {
  write("test.csv", with_copies(7, 7));
  const Table tested = csv(with_copies(100, 100), {"test=@test.csv"});
  CHECK(tested.copied_test_rows == 7);
  CHECK(tested.groups.empty());
  const auto folded = [](const char* first) {
    return lines_of("f,u,v,w,class", 60, [=](int i) {
      return fmt::format("{},{},{}", i < 40 ? first : "test", measurements(i % 55), i % 2);
    });
  };
  CHECK(csv(folded("train"), {"fold=f"}).copied_test_rows == 5);
  CHECK(csv(folded("other"), {"fold=f"}).copied_test_rows == 10);
}

TEST_CASE_METHOD(Reading, "Overlapping windows run in series, and sorted rows do not") {
  const int rows = GENERATE(200, 2500);
  CHECK(csv(windows(rows, 6, 10)).in_series);
  CHECK_FALSE(csv(windows(rows, 6, 1)).in_series);
  CHECK_FALSE(csv(windows(rows, 6, 10), {"time=1"}).in_series);
  Random random(4);
  const std::string sorted = lines_of("", rows, [&](int i) {
    std::string line;
    for (int j = 0; j < 5; ++j) line += fmt::format("{:.4f},", 20.0 * i / rows + random.normal());
    return line + (i % 2 == 0 ? "a" : "b");
  });
  CHECK_FALSE(csv(sorted).in_series);
  CHECK_FALSE(csv(windows(30, 6, 10) + "1,2,3,4,5,6,b\n").in_series);
}

}  // namespace cleave::testing
