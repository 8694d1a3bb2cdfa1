#pragma once

// Where a table starts among titles and comments, and whether it starts with a header.

#include "csv_sample.hpp"

#include <cleave/dataset.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cleave::files {

struct TableTop {
  const SampleRow* row;
  std::optional<std::vector<std::string>> names;
};

// In a file of one column, the row among the first few that has the name of a training column.
const SampleRow* find_lone_name(const CsvSample& sample, const Precedent& training);

// `header` is what the config says. Refuses a first line that could be read in two ways.
TableTop find_top(const Input& text, const CsvSample& sample, char separator, std::optional<bool> header,
                  const Precedent* training);

}  // namespace cleave::files
