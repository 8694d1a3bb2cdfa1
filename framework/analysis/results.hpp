#pragma once

#include "analysis/selection.hpp"
#include "output/text_table.hpp"
#include "registry/registry.hpp"

#include <ostream>
#include <span>

namespace cleave {

// The tables of `cleave results`.
struct ResultParts {
  bool leaderboards = true;
  bool overview = true;  // with the leaderboards, only if there are several datasets
  bool runs = true;
  const Registry* intervals = nullptr;  // if the scores are to have intervals, the plugins of their metrics
};

// Shows every experiment, unless the selection narrows anything down. In CSV and JSON the leaderboards come
// alone, as one table with a row for each dataset, method and metric.
void print_results(std::ostream& out, const Reader& reader, const Selection& selection, ResultParts parts,
                   TableFormat format);

TextTable runs_table(std::span<const RunRecord> runs);

}  // namespace cleave
