#pragma once

#include "chunks.hpp"

#include <cleave/dataset.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cleave::files {

// What a config or the use of a file says instead of leaving it to be detected.
struct CsvOptions {
  std::optional<char> separator{};
  DecimalMark decimal = DecimalMark::unknown;
  std::optional<bool> header{};
  std::size_t skip = 0;
  std::optional<std::vector<std::string>> missing{};
  std::string encoding{};
  bool keeps_empty_rows = false;  // as rows to predict must, to stay in step with their predictions
  bool has_free_text = false;
  bool quotes = true;
};

// How one file is laid out.
struct CsvLayout {
  char separator = ',';
  bool quotes = true;
  DecimalMark decimal = DecimalMark::unknown;
  std::size_t width = 0;
  std::vector<std::string> names{};  // empty if there is no header
  Place data{};
  std::optional<std::vector<std::string>> missing{};
  std::vector<bool> quotes_text{};  // for each column, whether a quoted "NA" is text
  bool keeps_empty_rows = false;
  std::size_t first_line = 0;  // of the table, if lines above it are skipped
  std::vector<std::string> notes{};
};

// Declares `header`, `skip` and `missing`.
void declare_layout(Parameters& parameters, CsvOptions& options);

CsvLayout detect_layout(const Input& text, const CsvOptions& options, const Precedent* training);

// All the columns, or only those in `as_words`, with every cell that is not empty as a word.
RawTable read_csv_rows(const Input& text, const CsvLayout& layout,
                       std::span<const std::size_t> as_words = {});

// `training` is null unless the file is to be read like another.
RawTable parse_csv(Input input, const CsvOptions& options, const Precedent* training = nullptr);

// The same for a workbook's sheet, written out with commas between its cells.
RawTable parse_sheet(const Input& text, const std::string& name, CsvOptions options,
                     const Precedent* training);

}  // namespace cleave::files
