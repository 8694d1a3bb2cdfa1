#pragma once

#include "output/plot.hpp"

#include <cleave/errors.hpp>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

enum class FigureFormat : std::uint8_t { svg, pdf };

// From "svg" or "pdf", in any letter case and with or without a dot. Throws InputError for anything else.
FigureFormat figure_format(std::string_view name);
std::string_view extension_of(FigureFormat format);

// gnuplot is not installed, or failed. The message says what to do.
class GnuplotError : public InputError {
 public:
  using InputError::InputError;
};

// The content of each figure's file. One gnuplot process draws them all.
std::vector<std::string> draw(std::span<const Plot> plots, FigureFormat format);

}  // namespace cleave
