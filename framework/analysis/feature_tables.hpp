#pragma once

#include "output/text_table.hpp"
#include "store/reader.hpp"

#include <cstddef>
#include <ostream>

namespace cleave {

// For each dataset and method, its `top` largest weights. Throws InputError if none were stored.
void print_features(std::ostream& out, const Reader& reader, const Plan& plan, std::size_t top,
                    TableFormat format);

}  // namespace cleave
