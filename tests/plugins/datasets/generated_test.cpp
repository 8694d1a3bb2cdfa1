#include "reading.hpp"

#include "tabular/load.hpp"

#include <cleave/memory.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::testing {
namespace {

Table synthetic(Value::Map values) { return load_table(*make_dataset("synthetic", std::move(values))); }

}  // namespace

TEST_CASE("Inline rows follow the rules for columns") {
  const Value::List rows{list_value(Texts{"no", "1.5", "red"}), list_value(Texts{"yes", "NA", "blue"})};
  const Table table = load_table(*make_dataset("inline", {{"rows", rows},
                                                          {"columns", list_value(Texts{"sold", "x", "c"})},
                                                          {"label", "sold"},
                                                          {"positive", "no"}}));
  CHECK(table.feature_names == Texts{"x", "c=blue", "c=red"});
  CHECK(cells_of(table) == Numbers{1.5, 0, 1, gap, 1, 0});
  CHECK(table.classes == Texts{"yes", "no"});
  const Value::List ragged{rows.front(), list_value(Texts{"yes"})};
  CHECK_THROWS_WITH(load_table(*make_dataset("inline", {{"rows", ragged}})), Contains("row 2 has 1 cells"));
}

TEST_CASE("Gaussian classes are the given distance apart") {
  const std::size_t features = GENERATE(1, 2, 5);
  const Table table = synthetic({{"rows", 12000}, {"features", features}, {"classes", 4}, {"separation", 2}});
  const Numbers cells = cells_of(table);
  double squared_distance = 0;
  for (std::size_t j = 0; j < features; ++j) {
    double difference = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (table.labels[row] < 2)
        difference += (table.labels[row] == 0 ? 1 : -1) * cells[row * features + j] / 3000;
    }
    squared_distance += difference * difference;
  }
  CHECK(std::sqrt(squared_distance) == Approx(2).margin(0.1));
}

TEST_CASE("Without noise, rows lie on their shape") {
  const std::string shape = GENERATE("xor", "rings", "spirals");
  const Table table = synthetic({{"shape", shape}, {"rows", 12}, {"noise", 0}});
  const Numbers cells = cells_of(table);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double x = cells[2 * row];
    const double radius = std::hypot(x, cells[2 * row + 1]);
    const double side = table.labels[row] == 0 ? 1 : -1;
    if (shape == "xor") CHECK(x * cells[2 * row + 1] == side);
    if (shape == "rings") CHECK(radius == Approx(table.labels[row] + 1));
    if (shape == "spirals") CHECK(x == Approx(side * radius * std::cos(2 * M_PI * radius)));
  }
}

TEST_CASE("The seed decides the draws, and test rows are further draws") {
  const Numbers first = cells_of(synthetic({{"rows", 4}, {"seed", 1}}));
  CHECK(first != cells_of(synthetic({{"rows", 4}, {"seed", 2}})));
  const Numbers both = cells_of(synthetic({{"rows", 4}, {"seed", 1}, {"test_rows", 4}}));
  CHECK(Numbers(both.begin(), both.begin() + 8) == first);
  CHECK(Numbers(both.begin() + 8, both.end()) != first);
}

TEST_CASE("The later rows of a large table are independent standard normals too") {
  const Numbers cells = cells_of(synthetic({{"rows", 100}, {"features", 5001}, {"separation", 0}}));
  constexpr std::size_t count = 200'000;
  double mean = 0;
  double variance = 0;
  double neighbours = 0;
  double tails = 0;
  for (std::size_t i = cells.size() - count; i < cells.size(); ++i) {
    mean += cells[i] / count;
    variance += cells[i] * cells[i] / count;
    neighbours += cells[i] * cells[i - 1] / count;
    tails += std::abs(cells[i]) > 1.96 ? 1.0 / count : 0;
  }
  CHECK(mean == Approx(0).margin(0.01));
  CHECK(variance == Approx(1).margin(0.015));
  CHECK(neighbours == Approx(0).margin(0.01));
  CHECK(tails == Approx(0.05).margin(0.002));
}

TEST_CASE("A table is refused if its cells leave no memory for its rows' labels and splits") {
  const std::size_t room = memory_limit() / 10 * 9;
  const std::size_t rows = std::min<std::size_t>(max_rows, room / 16);
  CHECK_THROWS_WITH(CellBuffer({"tall"}, rows, room / sizeof(double) / rows), Contains("does not fit"));
}

}  // namespace cleave::testing
