#pragma once

#include "analysis/report/page.hpp"
#include "analysis/standings.hpp"

#include <span>

namespace cleave {

// The parts of a report that say what happened in the fits, and how to repeat them.
void add_diagnostics(Page& page, const Board& board);
void add_failures(Page& page, std::span<const Board> boards);
void add_provenance(Page& page, const Reader& reader, const Plan& plan);

}  // namespace cleave
