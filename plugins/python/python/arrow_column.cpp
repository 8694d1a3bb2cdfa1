#include "arrow_column.hpp"

#include <cleave/columns.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <string>

namespace cleave::python {
namespace {

NumberType number_type(const std::string& arrow_name) {
  using enum NumberType;
  static const std::map<std::string, NumberType> types{
      {"uint8", u8},   {"int8", i8},   {"uint16", u16},    {"int16", i16}, {"uint32", u32}, {"int32", i32},
      {"uint64", u64}, {"int64", i64}, {"halffloat", f16}, {"float", f32}, {"double", f64}};
  return types.at(arrow_name);
}

// Some of a file's NaNs would pass for words.
CLEAVE_VECTORIZED void unify_gaps(double* cells, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) cells[i] = std::isnan(cells[i]) ? missing_cell : cells[i];
}

void receive_gaps(Interpreter& python, std::size_t first_bit, std::span<double> cells) {
  std::vector<std::uint8_t> present((first_bit + cells.size() + 7) / 8);
  python.receive_array(std::span(present));
  for (std::size_t i = 0, bit = first_bit; i < cells.size(); ++i, ++bit) {
    if ((present[bit / 8] >> bit % 8 & 1U) == 0) cells[i] = missing_cell;
  }
}

// Numbers in the file's own type, unless that is double.
struct Stored {
  NumberType type;
  std::vector<std::uint64_t> memory{};

  bool is_64_bit_integer() const { return type == NumberType::i64 || type == NumberType::u64; }
  std::string long_integer(std::size_t i) const {
    return type == NumberType::u64 ? std::to_string(memory[i])
                                   : std::to_string(std::bit_cast<std::int64_t>(memory[i]));
  }
};

Stored receive_numbers(Interpreter& python, std::span<double> cells) {
  const Value head = python.receive();
  Stored stored{number_type(head.at("type").text())};
  if (stored.type == NumberType::f64) {
    python.receive_array(cells);
  } else {
    const std::size_t size = byte_size(stored.type);
    stored.memory.resize(cells.size() * size / sizeof(std::uint64_t) + 1);
    const std::span bytes = std::as_writable_bytes(std::span(stored.memory)).first(cells.size() * size);
    python.receive_array(bytes);
    const Matrix::Part part{nullptr, bytes.data(), stored.type, cells.size(), size, size};
    copy_column(Matrix(1, std::vector{part}), 0, 0, cells);
  }
  unify_gaps(cells.data(), cells.size());
  if (const Value& first_bit = head.at("first_bit"); !first_bit.is_null())
    receive_gaps(python, first_bit.count(), cells);
  return stored;
}

}  // namespace

// In a typed file only an empty text is missing.
double ArrowColumn::word_cell(std::string_view text) {
  text = trimmed(text);
  if (text.empty()) return missing_cell;
  column().has_words = true;
  return table_.words.front().cell(text);
}

void ArrowColumn::receive_dictionary(Interpreter& python, const Value& head) {
  column().declared = is_date_ ? RawColumn::Declared::date : RawColumn::Declared::text;
  dictionary_.resize(head.at("kept").count());
  const std::size_t count = head.at("new").count();
  if (count == 0) return;
  std::vector<double> bounds(count + 1);
  receive_numbers(python, bounds);
  const auto start = [&](std::size_t i) { return static_cast<std::size_t>(bounds[i] - bounds.front()); };
  std::string letters(start(count), '\0');
  python.receive_array(std::span<char>(letters));
  for (std::size_t i = 0; i < count; ++i)
    dictionary_.push_back(word_cell(std::string_view(letters).substr(start(i), start(i + 1) - start(i))));
}

void ArrowColumn::receive(Interpreter& python, std::span<double> cells) {
  const Value dictionary = python.receive();
  if (!dictionary.is_null()) receive_dictionary(python, dictionary);
  const Stored stored = receive_numbers(python, cells);
  if (!dictionary.is_null()) {
    for (double& cell : cells)
      cell = std::isnan(cell) ? cell : dictionary_.at(static_cast<std::size_t>(cell));
  } else if (stored.is_64_bit_integer()) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!may_lose_digits(cells[i])) continue;
      cells[i] = word_cell(stored.long_integer(i));
      has_long_integers_ = true;
    }
  }
}

// One integer that a double cannot hold makes text of them all.
void ArrowColumn::finish() {
  if (!has_long_integers_) return;
  column().declared = RawColumn::Declared::text;
  for (std::size_t row = 0; row < table_.rows(); ++row) {
    double& cell = table_.buffer.row(row)[index_];
    if (!std::isnan(cell)) cell = word_cell(std::to_string(static_cast<std::int64_t>(cell)));
  }
}

}  // namespace cleave::python
