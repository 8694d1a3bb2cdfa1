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

// Whether most of the cells are names of the training file's columns.
bool has_known_names(std::span<const std::string> cells, const Precedent& training);

// Whether cells are words over numbers that name the label or the training file's columns, which neither a
// title nor a line of units does.
bool is_surely_header(std::span<const std::string> cells, std::span<const SampleRow> below,
                      const Precedent* training);

}  // namespace cleave::files
