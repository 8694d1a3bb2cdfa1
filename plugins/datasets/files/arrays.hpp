#pragma once

#include <cleave/input.hpp>
#include <cleave/raw_table.hpp>

#include <cstddef>
#include <span>

namespace cleave::files {

// The first dimension counts the rows, and the others are flattened into columns.
RawTable parse_npy(const Input& input);
RawTable parse_idx(const Input& input);

// The text that a .npy file holds as its only value, if that is ASCII.
std::string npy_word(const Input& input);

struct ArrayShape {
  std::size_t rows = 0;
  std::size_t columns = 0;
};

// Refuses dimensions that promise another number of bytes than the `data` after the header has.
ArrayShape check_dimensions(const Input& input, std::span<const std::size_t> dimensions,
                            std::size_t item_bytes, std::string_view data);

}  // namespace cleave::files
