#pragma once

#include <cleave/input.hpp>
#include <cleave/raw_table.hpp>

namespace cleave::files {

RawTable parse_arff(const Input& text);

}  // namespace cleave::files
