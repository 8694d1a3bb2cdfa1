#pragma once

#include "arff_date.hpp"
#include "chunks.hpp"

#include <cleave/cells.hpp>

#include <string>
#include <unordered_map>
#include <vector>

namespace cleave::files {

struct Attribute {
  enum class Type { numeric, nominal, string, date };

  std::string name;
  Type type = Type::numeric;
  std::unordered_map<std::string_view, double> values{};  // nominal: each value's cell
  double omitted = 0;                                     // what a sparse row leaves unsaid
  DatePattern pattern{};
};

// Leaves `place` at the first line of data.
std::vector<Attribute> read_arff_header(const Input& text, Place& place, Words& words);

}  // namespace cleave::files
