#pragma once

#include "csv_sample.hpp"

#include <cleave/dataset.hpp>

#include <span>
#include <string>

namespace cleave::files {

// Whether cells name the columns of the rows below them. Rows of another width are ignored.
// `training`, if not null, has the names to expect.
bool is_header(std::span<const std::string> cells, std::span<const SampleRow> below,
               const Precedent* training);

}  // namespace cleave::files
