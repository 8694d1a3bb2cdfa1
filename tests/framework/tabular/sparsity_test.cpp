#include "reading.hpp"

#include "tabular/inspection.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

#include <map>

namespace cleave::testing {
namespace {

constexpr int wide = 400;

// A few cells that depend on the seed alone. Some are missing.
std::map<int, std::string> listed_cells(int seed) {
  Random random(static_cast<std::uint64_t>(seed));
  std::map<int, std::string> cells;
  for (int i = 0; i < 5; ++i)
    cells[static_cast<int>(random.uniform() * wide)] = i == 0 && seed % 7 == 0 ? "?" : std::to_string(i + 1);
  return cells;
}

// Numbers, then a colour, a site and the class. The rows past `distinct` copy earlier ones.
std::string arff(bool sparse, int rows, int distinct) {
  const std::string header = lines_of("@relation r", wide, [](int j) {
    return fmt::format("@attribute {} numeric", j == 3 ? "patient" : fmt::format("w{}", j));
  });
  const char* const others =
      "@attribute colour {red,blue}\n@attribute site {p,q}\n@attribute class {a,b}\n@data";
  return lines_of(header + others, rows, [=](int i) {
    std::map<int, std::string> cells = listed_cells(i % distinct);
    if (i % distinct % 3 == 0) cells[wide] = "blue";
    if (i % 2 == 0) cells[wide + 1] = "q";
    if (i / 2 % 2 == 0 || i == 7) cells[wide + 2] = i == 7 ? "?" : "b";
    std::string line;
    if (sparse) {
      for (const auto& [j, cell] : cells) line += fmt::format("{} {},", j, cell);
      return "{" + line + "}";
    }
    cells.insert({{wide, "red"}, {wide + 1, "p"}, {wide + 2, "a"}});
    for (int j = 0; j < wide + 3; ++j) line += (cells.contains(j) ? cells[j] : "0") + ",";
    return line;
  });
}

std::string libsvm(int rows, const std::function<std::string(int)>& cells) {
  return lines_of("# rows", rows, [&](int i) { return fmt::format("{} {}", i / 30 % 2, cells(i)); });
}

}  // namespace

TEST_CASE_METHOD(Reading, "The rules treat the sparse and the dense form of a table alike") {
  write("more.csv", "site,height\np,0\nq,1.5\n");
  const Texts settings =
      GENERATE(Texts{}, Texts{"drop=[w0, w200]"}, Texts{"per=site"}, Texts{"categorical=[w5]"},
               Texts{"test=@test.arff"}, Texts{"join={path: @more.csv, key: site}", "keep=[height]"});
  const FileOpener opener = [&](const auto& /*path*/, const auto& /*settings*/) { return open("more.csv"); };
  const auto inspect = [&](bool sparse) {
    write("t.arff", arff(sparse, 120, 90));
    write("test.arff", arff(!sparse, 10, 10));
    return inspect_datasets(*open("t.arff", settings), opener);
  };
  const std::vector<Inspection> dense = inspect(false);
  const std::vector<Inspection> sparse = inspect(true);
  REQUIRE(sparse.size() == dense.size());
  for (std::size_t i = 0; i < dense.size(); ++i) {
    const Table& table = sparse[i].table;
    CHECK(table.values.sparse() != nullptr);
    CHECK(dense[i].table.values.sparse() == nullptr);
    CHECK(cells_of(table) == cells_of(dense[i].table));
    CHECK(table.feature_names == dense[i].table.feature_names);
    CHECK(table.labels == dense[i].table.labels);
    CHECK(table.groups_are_copies);
    CHECK(table.groups.codes == dense[i].table.groups.codes);
    CHECK(table.copied_test_rows == dense[i].table.copied_test_rows);
    CHECK(sparse[i].duplicate_rows == dense[i].duplicate_rows);
    CHECK(std::ranges::equal(sparse[i].columns, dense[i].columns, {}, &ColumnSummary::missing,
                             &ColumnSummary::missing));
  }
}

TEST_CASE_METHOD(Reading, "A table is sparse only where that pays") {
  const auto is_sparse = [&](int columns, int listed) {
    const auto cells = [&](int) {
      std::string line;
      for (int j = 0; j < listed; ++j) line += fmt::format("{}:1 ", columns - j);
      return line;
    };
    return load("t.svm", libsvm(60, cells)).values.sparse() != nullptr;
  };
  CHECK(is_sparse(200, 20));
  CHECK(!is_sparse(200, 21));
  CHECK(!is_sparse(199, 1));
}

TEST_CASE_METHOD(Reading, "A table that could never be dense is read, inspected and matched") {
  write("t.svm", libsvm(20'000, [](int i) { return fmt::format("{}:1 300000:2", 1 + i % 15'000); }));
  const Inspection inspection = inspect_dataset(*open("t.svm", {"drop=[1]"}));
  CHECK(inspection.table.values.columns() == 299'999);
  CHECK(inspection.table.values.sparse()->nonzeros() == 39'998);
  CHECK(inspection.duplicate_rows == 5000);
  REQUIRE(inspection.columns.size() == 2);
  CHECK(inspection.columns.back().name == "x2 to x300000");
  CHECK(inspection.columns.back().features == 299'999);
  const Table fresh = load_like(inspection.table, "new.svm", "1:9 5:3\n");
  CHECK(fresh.values.sparse()->cells().columns == std::vector<std::uint32_t>{3});
}

TEST_CASE_METHOD(Reading, "A text column of many values is sparse") {
  const Table table = csv(lines_of("town,x,class", 40'000,
                                   [](int i) { return fmt::format("t{},{}.5,{}", i / 2, i % 11, i % 3); }));
  REQUIRE(table.values.sparse() != nullptr);
  CHECK(table.value_features.size() == 20'000);
  CHECK(table.values.sparse()->nonzeros() == 80'000);
  CHECK(cells_of(load_like(table, "new.csv", "x,town\n2,t0\n")).front() == 1);
}

TEST_CASE_METHOD(Reading, "Sparse rows that differ in two columns are no near twins") {
  const auto are_grouped = [&](const std::function<std::string(int)>& cells) {
    return load("t.svm", libsvm(200, cells)).groups_are_copies;
  };
  CHECK(are_grouped([](int i) { return fmt::format("{}:1 900:1", 1 + i % 100); }));
  CHECK(!are_grouped([](int i) { return fmt::format("{}:{} 900:1", 1 + i % 50, 1 + i / 50 % 2); }));
  CHECK(!are_grouped([](int i) { return i == 0 ? "900:1" : fmt::format("{}:1 900:1", 1 + i % 100); }));
}

TEST_CASE_METHOD(Reading, "Series and row counters are found among sparse columns") {
  const int width = GENERATE(1, 20);
  const Table table = load("t.svm", libsvm(300, [=](int i) {
                             std::string line = fmt::format("1:{} {}:1", i + 1, 2000 + i);
                             for (int j = 2; j < 8; ++j) {
                               double sum = 0;
                               for (int step = i; step < i + width; ++step)
                                 sum += Random(derive_seed(j, step)).normal();
                               line += fmt::format(" {}:{}", 100 * j, sum);
                             }
                             return line;
                           }));
  CHECK(table.values.sparse() != nullptr);
  CHECK(table.feature_names.front() == "x2");
  CHECK(table.in_series == (width > 1));
}

TEST_CASE_METHOD(Reading, "A word in a sparse file names no subject") {
  const std::string header = lines_of("@relation r\n@attribute class {a,b}\n@attribute patient numeric", wide,
                                      [](int j) { return fmt::format("@attribute w{} numeric", j); });
  const auto file = [&](int every) {
    return lines_of(header + "@data", 100, [=](int i) {
      return fmt::format("{{0 {}, 1 {}, {} 1}}", i % 2 == 0 ? "a" : "b", i % every == 0 ? 1 + i % 7 : 0,
                         i + 2);
    });
  };
  CHECK(load("t.arff", file(3)).feature_names.front() == "patient");
  CHECK_THROWS_WITH(load("t.arff", file(1)), Contains("names subjects"));
}

}  // namespace cleave::testing
