#pragma once

#include "analysis/report/page.hpp"
#include "output/gnuplot.hpp"

#include <filesystem>
#include <string>

namespace cleave {

// Writes the page. If its figures cannot be drawn it does without them, says why on the page, and returns
// that message; otherwise "".
std::string save_page(Page& page, const std::filesystem::path& path);

// Writes each figure to a file of its own in the folder, which is made if need be.
void save_figures(const Figures& figures, const std::filesystem::path& folder, FigureFormat format);

}  // namespace cleave
