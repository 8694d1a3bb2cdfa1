#pragma once

#include <cleave/raw_table.hpp>

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cleave::tabular {

using RawTablePtr = std::shared_ptr<const RawTable>;

// What a format such as an array keeps apart from its features.
struct SideTable {
  RawTablePtr RawTable::*table;
  const char* name;
};

inline constexpr std::array side_tables{
    SideTable{&RawTable::labels, "labels"},   SideTable{&RawTable::groups, "groups"},
    SideTable{&RawTable::folds, "folds"},     SideTable{&RawTable::times, "times"},
    SideTable{&RawTable::weights, "weights"}, SideTable{&RawTable::subsets, "values of `per`"}};

// Where a cell of a transposed or joined table came from.
using Locate = std::function<Location(std::size_t row, std::size_t column)>;
using Locator = std::shared_ptr<const Locate>;

// One column of a raw table.
struct Column {
  RawTablePtr table;
  std::size_t index = 0;
  Locator locate{};

  const RawColumn& raw() const { return table->columns[index]; }

  // Calls visit(first row, cells) for consecutive runs of rows.
  void for_each_run(const std::function<void(std::size_t, std::span<const double>)>& visit) const;

  std::vector<double> cells() const;
  bool is_empty() const;

  // A NaN in a mapped file may have any bits, so they count only in a column that has words.
  bool is_word(double cell) const { return raw().has_words && Words::is_word(cell); }
  const std::string& word(double cell) const { return table->words[Words::index_of(cell)].word(cell); }

  // A word, a number in its shortest form, or nothing.
  std::string text(double cell) const;

  Location place(std::size_t row) const;

  // "column 'height'", or "column 3" if it has no name.
  std::string title() const;

  // A further remedy for a word in the first row below a header, which may itself be a title.
  std::string skip_remedy(std::size_t row) const;

  // Throws "FILE:LINE: column 'height' PROBLEM".
  [[noreturn]] void refuse(std::size_t row, std::string_view problem, std::string_view remedy) const;
  [[noreturn]] void refuse(std::string_view problem, std::string_view remedy) const;
};

// Like Column::refuse, for a row among columns that were read one below the other.
[[noreturn]] void refuse_stacked(std::span<const Column> columns, std::size_t row, std::string_view problem,
                                 std::string_view remedy);

// The columns with their numbers as the file spells them, where the reader can tell.
std::vector<Column> as_spelled(const RawTablePtr& table, std::span<const std::size_t> columns);

// Each cell as the file has it.
std::vector<std::string> written_cells(const Column& column);

// Whether the parameter `missing` applies to the table.
bool takes_missing_marks(const RawTable& table);

// For a message about missing names: one of them may be called NA.
std::string missing_mark_hint(const RawTable& table);

// The shortest text that reads back as the number.
std::string number_text(double number);

// "1 row", "2 rows".
std::string count_of(std::size_t count, std::string_view noun);

// "a, b, c and 7 more".
std::string some_of(std::span<const std::string> items);

// "'a', 'b', 'c' and 7 more".
std::string some_shown(std::span<const std::string> texts);

}  // namespace cleave::tabular
