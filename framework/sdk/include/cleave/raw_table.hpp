#pragma once

#include <cleave/cells.hpp>
#include <cleave/matrix.hpp>
#include <cleave/value.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cleave {

struct RawColumn {
  enum class Declared { nothing, text, date };

  std::string name{};                     // empty if it has none
  Declared declared = Declared::nothing;  // by the file, in a format that has types
  bool has_words = false;                 // some cell came from RawTable::words
  bool zero_padded = false;               // some number was written as 007 is
};

// One file's cells, before the rules for columns and labels. Make one with text_table or number_table.
struct RawTable {
  std::string file;  // for messages
  bool has_header = false;
  std::vector<RawColumn> columns{};
  Matrix cells{};  // numbers, NaN for a missing cell, and words
  std::vector<Words> words{};
  std::vector<std::uint32_t> lines{};  // each row's line in the file, if it has lines
  std::vector<std::string> notes{};    // what the reader detected or skipped

  // Tables of one column, for formats that keep these apart from the features.
  std::shared_ptr<const RawTable> labels{};
  std::shared_ptr<const RawTable> groups{};
  std::shared_ptr<const RawTable> folds{};
  std::shared_ptr<const RawTable> times{};
  std::shared_ptr<const RawTable> weights{};
  std::shared_ptr<const RawTable> subsets{};  // for `per`

  // The rest is optional.
  Value dialect{};      // what the reader needs to read another file alike: see Precedent
  CellBuffer buffer{};  // where `cells` lives, if it may be given back while it is encoded
  // The given columns again with numbers as words, since among other text 1.10 is not 1.1.
  std::function<RawTable(std::span<const std::size_t>)> spell{};

  std::size_t rows() const { return cells.rows(); }
};

// Cells as text, from which numbers and missing cells are recognised. `names` is empty if there is no
// header. `lines` gives each row's line, for messages. Refuses rows of unequal length.
RawTable text_table(std::string file, std::vector<std::string> names,
                    std::vector<std::vector<std::string>> rows, std::vector<std::uint32_t> lines = {});

// Numbers, which are not copied.
RawTable number_table(std::string file, Matrix numbers, std::vector<std::string> names = {});

// One column of names, in which only an empty cell is missing.
RawTable text_column(std::string file, const std::vector<std::string>& cells);

}  // namespace cleave
