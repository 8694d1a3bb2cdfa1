#pragma once

// How the cells of one file become features.

#include "tabular/encoding.hpp"
#include "tabular/labels.hpp"

#include <cleave/sparse.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cleave::tabular {

// A column that was read as text.
struct Transfer {
  Role role = Role::text;
  std::uint32_t feature = 0;             // the first
  const std::uint32_t* codes = nullptr;  // each row's level
  std::vector<std::uint32_t> offsets{};  // text: each level's feature, or no_level; then the missing cell's
  std::vector<double> days{};            // dates: each level's; then the missing cell's
  const SparseRows* counts = nullptr;    // words: each level's

  // Calls put(feature, value) for those of its features that may not be 0, rising.
  template <class Put>
  void write(std::size_t row, Put put) const {
    const std::uint32_t code = codes[row];
    if (role == Role::date) {
      put(feature, code == no_level ? days.back() : days[code]);
    } else if (role == Role::text) {
      const std::uint32_t offset = code == no_level ? offsets.back() : offsets[code];
      if (offset != no_level) put(feature + offset, 1.0);
    } else if (code != no_level) {
      const SparseRows::Row words = (*counts)[code];
      for (std::size_t at = 0; at < words.size(); ++at) put(feature + words.columns[at], words.values[at]);
    }
  }
};

struct Transfers {
  // Refuses a word among numbers and an unreadable date.
  Transfers(const MatchedSheet& file, const Encoding& encoding, std::vector<std::string>& notes);

  // The column of the first feature, if the features are adjacent columns of numbers.
  std::optional<std::size_t> plain_slice() const;

  std::size_t features = 0;
  std::vector<std::uint32_t> number_features;  // for each of the file's columns, or no_level
  std::vector<Transfer> others;
};

}  // namespace cleave::tabular
