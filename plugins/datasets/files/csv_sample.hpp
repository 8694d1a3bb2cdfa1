#pragma once

// The first rows of a file, and what they tell of its punctuation.

#include "csv_cursor.hpp"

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
  std::vector<bool> quoted{};
  bool broken = false;  // by a stray quote
};

struct CsvSample {
  std::optional<SampleRow> comment;  // the last line that starts with # above the rows, without the #
  std::vector<SampleRow> rows;       // not the empty ones
  std::size_t width = 0;             // the commonest number of cells
};

CsvSample take_sample(const Input& text, Place start, Punctuation punctuation, std::size_t most_rows);

char detect_separator(const Input& text, Place start, bool quotes, bool may_be_blanks);

struct DecimalEvidence {
  DecimalMark mark = DecimalMark::unknown;
  std::string doubt{};  // a number such as 1.234, if it could have decimals or thousands and no other tells
  std::size_t doubt_line = 0;
};

DecimalEvidence detect_decimal_mark(const Input& text, const CsvSample& sample, Punctuation punctuation);

// The columns of text, if the rows from `data` on have something without quotes. R writes a missing cell
// as NA and the word as "NA", but a file that quotes everything cannot tell them apart.
std::vector<bool> find_quoted_text(const CsvSample& sample, Place data);

// Under either decimal mark.
bool could_be_number(std::string_view cell);

}  // namespace cleave::files
