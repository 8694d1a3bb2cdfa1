#pragma once

#include <cleave/dataset.hpp>
#include <cleave/table.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace cleave {

// One column or, in a very wide table, a run of columns of numbers.
struct ColumnSummary {
  std::string name;
  std::string role;          // number, text, words, date, label, group, fold, time, weight, per or "left out"
  std::size_t features = 0;  // that it gives
  std::size_t missing = 0;   // cells, if it gives features
  std::string detail{};      // its values, or why it is left out
  std::size_t first = 0;     // from 1
  std::size_t last = 0;
};

// How a dataset is read.
struct Inspection {
  Table table;
  std::vector<ColumnSummary> columns{};
  std::size_t duplicate_rows = 0;  // with the features and the label of an earlier row
  std::string per_column{};
  std::string per_value{};
};

// One, or one for each value of `per`.
std::vector<Inspection> inspect_datasets(const Dataset& dataset, const FileOpener& open);

// The same for a dataset without `per` or `join`.
Inspection inspect_dataset(const Dataset& dataset);

}  // namespace cleave
