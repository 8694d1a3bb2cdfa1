#pragma once

#include "analysis/comparison.hpp"
#include "analysis/report/page.hpp"

#include <span>

namespace cleave {

// The page that tells all of an experiment's results, conclusion first. The comparison is of these boards.
Page report_page(std::span<const Board> boards, const Comparison& comparison);

}  // namespace cleave
