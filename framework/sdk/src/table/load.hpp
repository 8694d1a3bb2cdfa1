#pragma once

#include "table/encoding.hpp"

#include <cleave/dataset.hpp>

namespace cleave::tabular {

struct Loaded {
  Table table;
  Encoding encoding;
};

// load_table, with the decisions that it made.
Loaded load(const Dataset& dataset);

}  // namespace cleave::tabular
