#pragma once

#include <cleave/matrix.hpp>
#include <cleave/types.hpp>
#include <cleave/value.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

// A column of names, such as subjects or folds. Empty when the dataset has no such column.
struct Factor {
  std::vector<std::string> levels;   // in order: by number if all are numbers, else by bytes
  std::vector<std::uint32_t> codes;  // each row's level

  bool empty() const { return codes.empty(); }
};

// A dataset once the rules for columns and labels have been applied: numbers and classes, ready to fit.
struct Table {
  Matrix values;  // text is encoded; missing numbers are NaN until a training set fills them
  std::vector<std::string> feature_names;
  std::vector<std::string> classes;  // at least two, each with a row; the positive class is last
  std::vector<ClassId> labels;
  std::optional<ClassId> positive_rank;  // where `positive` took the last class from
  Factor groups;                         // what no split divides: the `group` column, joined by copies
  bool groups_are_copies = false;        // there is no `group` column
  Factor folds;
  std::optional<std::uint32_t> untested_fold;  // the level `train` or -1
  // Under `folds` or a test file: the test rows that copy one of their training rows.
  std::size_t copied_test_rows = 0;
  std::vector<double> times;    // empty without a `time` column
  bool in_series = false;       // neighbouring rows resemble each other, as a signal's windows do
  std::vector<double> weights;  // empty without a `weight` column
  std::vector<double> costs;    // of predicting j for class k, at k * classes + j; empty without `costs`
  // The features that stand for a text value, rising. A training set where one is all 0 does without it.
  std::vector<std::uint32_t> value_features;
  std::vector<std::uint32_t> word_features;  // those of them that count a word or a pair of words, rising
  std::size_t test_rows = 0;                 // the last rows, which came from the dataset's `test` file
  std::vector<std::uint32_t> row_numbers;    // each row's number in its own file; empty means 1, 2, 3...
  Value encoding;                            // how columns became features, so that new rows are read alike
  std::vector<std::string> notes;            // what was detected, filled in or left out

  std::size_t rows() const { return labels.size(); }
  // A class's place had there been no `positive`.
  ClassId text_rank(ClassId label) const {
    if (!positive_rank || label < *positive_rank) return label;
    return static_cast<std::size_t>(label) + 1 == classes.size() ? *positive_rank : label + 1;
  }
  std::uint32_t row_number(RowId row) const { return row_numbers.empty() ? row + 1 : row_numbers[row]; }
};

}  // namespace cleave
