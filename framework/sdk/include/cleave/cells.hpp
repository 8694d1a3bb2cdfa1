#pragma once

// What a file's cells are made of, for readers that fill a RawTable themselves.

#include <cleave/errors.hpp>
#include <cleave/matrix.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace cleave {

inline constexpr std::size_t max_rows = 2'000'000'000;
inline constexpr std::size_t max_columns = 2'000'000;

inline constexpr double missing_cell = std::numeric_limits<double>::quiet_NaN();

// Without the blanks, no-break spaces and NULs at either end.
std::string_view trimmed(std::string_view text);

// A form in which texts that differ only in letter case or width are equal.
std::string folded(std::string_view text);

// A user's text as a message shows it: in quotes, on one line, and cut short.
std::string shown(std::string_view text);

// Empty, NA, N/A, NaN, null, ? and their usual variants.
std::span<const std::string_view> missing_markers();
bool is_missing_marker(std::string_view trimmed_text);

// With an unknown mark a point is decimal, and a comma is no part of a number.
enum class DecimalMark { unknown, point, comma };

// The whole text as a number, which may be infinite. Digits may be grouped in threes.
std::optional<double> parse_number(std::string_view trimmed_text, DecimalMark mark = DecimalMark::unknown);

// Whether a number starts as 007 and 07.1 do, and so may be a code.
inline bool is_zero_padded(std::string_view number) {
  if (number.size() < 2) return false;
  // Both bytes in one test: a branch on the first, which is often random, slows a CSV file by a tenth.
  const unsigned pair = 256U * static_cast<unsigned char>(number[0]) + static_cast<unsigned char>(number[1]);
  return pair - (256U * '0' + '0') < 10;
}

// Past 2^53, different whole numbers become the same double, so an identifier has to be kept as a word.
inline bool may_lose_digits(double number) { return number >= 0x1p53 || number <= -0x1p53; }

// The cells that are neither numbers nor missing. Such a cell is a NaN that holds its word's place.
// Threads that fill one table each take their own Words, numbered by its index in RawTable::words.
// Copies share their words.
class Words {
 public:
  explicit Words(std::size_t index = 0) : index_(index) {}

  double cell(std::string_view word);
  const std::string& word(double cell) const { return store_->texts[static_cast<std::uint32_t>(bits(cell))]; }

  static bool is_word(double cell) { return (bits(cell) & tag) == tag; }
  static std::size_t index_of(double cell) { return (bits(cell) & ~tag) >> 32U; }

 private:
  struct Store {
    std::deque<std::string> texts;
    std::unordered_map<std::string_view, std::uint32_t> places;
  };

  static constexpr std::uint64_t tag = 0x7ffc000000000000U;
  static std::uint64_t bits(double cell) { return std::bit_cast<std::uint64_t>(cell); }

  std::uint64_t index_;
  std::shared_ptr<Store> store_;
};

// Refuses a shape past max_rows or max_columns.
void check_shape(const Location& where, std::size_t rows, std::size_t columns);

// Zeroed memory for a table, row after row, taken only as it is written. Copies share it.
class CellBuffer {
 public:
  CellBuffer() = default;
  // Refuses a table that would not fit in memory.
  CellBuffer(const Location& where, std::size_t rows, std::size_t columns, NumberType type = NumberType::f64);

  template <class Number = double>
  Number* row(std::size_t index) const {
    return reinterpret_cast<Number*>(memory_.get() + index * row_bytes_);
  }

  // A view of the first rows.
  Matrix matrix(std::size_t rows) const;

  // Gives back the memory of rows that will not be read again.
  void discard(std::size_t first, std::size_t last) const;

 private:
  std::shared_ptr<std::byte> memory_;
  NumberType type_ = NumberType::f64;
  std::size_t row_bytes_ = 0;
};

}  // namespace cleave
