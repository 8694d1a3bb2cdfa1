#pragma once

#include "csv_sample.hpp"

#include <cleave/dataset.hpp>

#include <span>
#include <string>

namespace cleave::files {

enum class HeaderVerdict { no, yes, unsure };

// Whether cells name the columns of the rows below them. Rows of another width are ignored.
// `training`, if not null, has the names to expect.
HeaderVerdict judge_header(std::span<const std::string> cells, std::span<const SampleRow> below,
                           const Precedent* training);

}  // namespace cleave::files
