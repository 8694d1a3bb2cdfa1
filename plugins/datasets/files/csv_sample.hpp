#pragma once

// The first rows of a file, and what they tell of its punctuation.

#include "chunks.hpp"

#include <cleave/cells.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cleave::files {

struct SampleRow {
  Place start;
  Place next;
  std::vector<std::string> cells;
  bool broken = false;  // by a stray quote
};

struct CsvSample {
  std::optional<SampleRow> comment;  // the last line that starts with # above the rows, without the #
  std::vector<SampleRow> rows;       // not the empty ones
  std::size_t width = 0;             // the commonest number of cells
};

CsvSample take_sample(const Input& text, Place start, char separator, std::size_t most_rows);

char detect_separator(const Input& text, Place start);

// `fallback` decides where the cells do not.
DecimalMark detect_decimal_mark(const Input& text, const CsvSample& sample, char separator,
                                DecimalMark fallback);

// Under either decimal mark.
bool could_be_number(std::string_view cell);

}  // namespace cleave::files
