#pragma once

#include "readers.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace cleave::readers {

inline bool is_filled(double cell) { return !std::isnan(cell) || Words::is_word(cell); }

// A cell, which may be a word, as the key of its label.
inline std::uint64_t label_key(double cell) { return cell == 0 ? 0 : std::bit_cast<std::uint64_t>(cell); }

using ValueLabels = std::unordered_map<std::uint64_t, std::string>;

// An SPSS or Stata file as it is stored, but that every kind of missing code is a missing cell.
struct Survey {
  struct Variable {
    std::string shown_as;
    std::string label_set;
  };

  RawTable table;
  std::vector<Variable> variables{};
  std::map<std::string, ValueLabels> label_sets{};
};

Survey read_survey(const Input& input, const StatisticsRequest& request);

}  // namespace cleave::readers
