#pragma once

#include "analysis/dataset_comparison.hpp"
#include "analysis/standings.hpp"
#include "output/text_table.hpp"
#include "store/reader.hpp"

#include <ostream>
#include <span>
#include <string>

namespace cleave {

// What ends a run: an experiment's leaderboards and overview, as `cleave results` prints them.
void print_leaderboards(std::ostream& out, const Reader& reader, const std::string& experiment,
                        TableFormat format);

// One dataset's methods, best first, with notes on all that a reader should know.
TextTable leaderboard_table(const Board& board, const ScoreIntervals& intervals,
                            TableFormat format = TableFormat::table);

// The ranking metric of each method on each dataset, and the mean ranks.
TextTable overview_table(std::span<const Board> boards);

// "150 rows, 4 features, 3 classes; 10-fold cross-validation".
std::string dataset_description(const PlannedDataset& data);

}  // namespace cleave
