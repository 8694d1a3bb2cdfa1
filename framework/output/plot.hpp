#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cleave {

using Colour = std::uint32_t;  // 0xRRGGBB

inline constexpr Colour ink_colour = 0x222222;
inline constexpr Colour grey_colour = 0x999999;
inline constexpr std::size_t palette_size = 8;

// Okabe and Ito's colours, which colour-blind readers can tell apart. They repeat after palette_size.
Colour palette(std::size_t index);

// The colour thinned with white: strength 1 leaves it as it is, and 0 gives white.
Colour tint(Colour colour, double strength);

struct PlotPoint {
  double x = 0;
  double y = 0;
};

// The ends of a straight line, or the opposite corners of a rectangle.
struct PlotSpan {
  PlotPoint from;
  PlotPoint to;
};

struct PlotLabel {
  PlotPoint at;
  std::string text;
  Colour colour = ink_colour;
};

struct PlotStyle {
  Colour colour = ink_colour;
  std::string legend{};    // no entry if empty
  std::size_t marker = 0;  // any index: 0 is a dot, and 7 shapes take turns
  double size = 1;         // of markers, or the width of lines
  double opacity = 1;
  bool dashed = false;
};

struct PlotAxis {
  std::string label{};
  std::optional<std::pair<double, double>> range{};     // may run backwards; by default it fits the data
  std::vector<std::pair<double, std::string>> ticks{};  // by default round numbers
  bool logarithmic = false;
  bool grid = false;
  bool slanted = false;  // the ticks' text
};

// A figure made of layers, each drawn over those before it. Any text may be a user's: gnuplot gets it only
// as data. Points that are not finite are left out. gnuplot.hpp turns a Plot into SVG or PDF.
class Plot {
 public:
  enum class Align : std::uint8_t { left, center, right };

  int width = 720;  // in pixels
  int height = 480;
  std::string title;
  PlotAxis x;
  PlotAxis y;
  bool axes = true;

  void points(std::span<const PlotPoint> points, const PlotStyle& style);
  void line(std::span<const PlotPoint> points, const PlotStyle& style);
  void segments(std::span<const PlotSpan> segments, const PlotStyle& style);
  // With no boxes, this adds only an entry to the legend.
  void boxes(std::span<const PlotSpan> boxes, const PlotStyle& style);
  // Fills `extent` with a grid of coloured cells, given row by row from the corner `extent.from`.
  void regions(const PlotSpan& extent, std::size_t columns, std::span<const Colour> cells);
  void labels(std::span<const PlotLabel> labels, Align align);  // above every layer

  // The width, in characters, of the legend's longest entry.
  std::size_t legend_columns() const;

  // gnuplot's commands for the figure, once a terminal is set.
  std::string script() const;

 private:
  struct Layer {
    std::string data;
    std::string columns;
    std::string style;
    std::string legend;
  };

  // These give a layer's data, and note how far it reaches.
  std::string point_data(PlotPoint point);
  std::string points_data(std::span<const PlotPoint> points);
  std::string spans_data(std::span<const PlotSpan> spans);

  PlotSpan extent_{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
  std::vector<Layer> layers_;
  std::vector<std::pair<PlotLabel, Align>> labels_;
};

}  // namespace cleave
