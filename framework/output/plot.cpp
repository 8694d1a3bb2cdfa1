#include "output/plot.hpp"

#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace cleave {
namespace {

bool is_finite_point(PlotPoint point) { return std::isfinite(point.x) && std::isfinite(point.y); }

std::string colour_option(const PlotStyle& style) {
  return fmt::format("linecolor rgb '#{:02x}{:06x}'", std::lround(255 * (1 - style.opacity)), style.colour);
}

std::string line_options(const PlotStyle& style) {
  return fmt::format("linewidth {} dashtype {} {}", style.size, style.dashed ? "2" : "solid",
                     colour_option(style));
}

// gnuplot runs backquoted text in a command through the shell, so no user's text is ever part of one. It
// stands in a data block, a line for each, and commands name it by its line's number.
class TextBlock {
 public:
  std::string add(std::string_view text) {
    // The colon keeps a text from ending the block.
    std::string line = ':' + visible(text) + '\n';
    // gnuplot leaves these unescaped, which would break an SVG file, so an invisible word joiner parts them.
    for (const char* markup : {"&#", "]]>"}) {
      for (auto at = line.find(markup); at != std::string::npos; at = line.find(markup, at + 1)) {
        line.insert(at + 1, "\u2060");
      }
    }
    lines_ += line;
    return fmt::format("user_text({})", ++count_);
  }

  std::string definition() const { return "$text << END\n" + lines_ + "END\nuser_text(i) = $text[i][2:*]\n"; }

 private:
  std::string lines_;
  std::size_t count_ = 0;
};

// gnuplot takes a tick's text as a format for its number.
std::string tick_format(std::string_view text) {
  std::string format;
  for (const char c : text) format.append(c == '%' ? 2 : 1, c);
  return format;
}

std::string label_command(const PlotLabel& label, Plot::Align align, TextBlock& texts) {
  constexpr std::array options = {"left offset 0.5,0", "center", "right offset -0.5,0"};
  return fmt::format("set label {} at {:.16e},{:.16e} {} front textcolor rgb '#{:06x}'\n",
                     texts.add(label.text), label.at.x, label.at.y, options[static_cast<std::size_t>(align)],
                     label.colour);
}

// An axis that fits the data leaves this share free at each end, so that no marker sits on the border.
double axis_padding(const PlotAxis& axis) { return axis.range || axis.logarithmic ? 0 : 0.04; }

// Far from 0, gnuplot's six digits would make all ticks read alike. Long ones must be few.
std::string tick_options(const PlotAxis& axis, double low, double high) {
  const double width = std::abs(high - low);
  const double size = std::max(std::abs(low), std::abs(high));
  const bool are_short = size < 1000 * width && size > 1e-3 && size < 1e5;
  if (are_short || axis.logarithmic || !axis.ticks.empty() || !std::isfinite(width) || width == 0)
    return "format '%g'";
  const double unit = std::pow(10.0, std::floor(std::log10(width / 2)));
  const double step = unit * std::floor(width / 2 / unit);
  const double digits = std::floor(std::log10(size)) - std::round(std::log10(unit)) + 1;
  return fmt::format("{:.16e} format '%.{:.0f}g'", step,
                     std::clamp(digits, std::min(std::ceil(std::log10(size)), 15.0), 16.0));
}

// `low` and `high` are the data's.
std::string axis_commands(char name, PlotAxis axis, double low, double high, TextBlock& texts) {
  const bool has_data = low <= high;
  if (axis.range) std::tie(low, high) = *axis.range;
  // gnuplot cannot draw a range that is lost in rounding.
  if ((has_data || axis.range) && std::abs(high - low) <= 1e-13 * std::abs(high)) {
    const double reach = high == 0 ? 1 : std::abs(high) / 20;
    axis.range = {low -= reach, high += reach};
  }
  std::string commands;
  if (!axis.label.empty()) commands += fmt::format("set {}label {}\n", name, texts.add(axis.label));
  if (axis.logarithmic) commands += fmt::format("set logscale {}\n", name);
  if (axis_padding(axis) > 0) commands += fmt::format("set autoscale {}fix\n", name);
  if (axis.range)
    commands += fmt::format("set {}range [{:.16e}:{:.16e}]\n", name, axis.range->first, axis.range->second);
  if (axis.grid) commands += fmt::format("set grid {}tics linetype 1 linecolor rgb '#e4e4e4'\n", name);
  commands += fmt::format("set {}tics out nomirror scale 0.6,0.3 {} {}\n", name,
                          axis.slanted ? "rotate by 45 right" : "", tick_options(axis, low, high));
  std::string ticks;
  for (const auto& [position, text] : axis.ticks) {
    ticks += fmt::format("{}{} {:.16e}", ticks.empty() ? "" : ", ", texts.add(tick_format(text)), position);
  }
  if (!ticks.empty()) commands += fmt::format("set {}tics ({})\n", name, ticks);
  return commands;
}

constexpr const char* box_columns = "1:2:1:3:2:4";

}  // namespace

Colour palette(std::size_t index) {
  constexpr std::array<Colour, palette_size> colours = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                                        0x56B4E9, 0xD55E00, 0x000000, 0xF0E442};
  return colours[index % palette_size];
}

Colour tint(Colour colour, double strength) {
  Colour result = 0;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const double depth = 255 - ((colour >> shift) & 0xFFU);
    result |= static_cast<Colour>(255 - std::lround(depth * strength)) << shift;
  }
  return result;
}

std::string Plot::point_data(PlotPoint point) {
  extent_ = {{std::min(extent_.from.x, point.x), std::min(extent_.from.y, point.y)},
             {std::max(extent_.to.x, point.x), std::max(extent_.to.y, point.y)}};
  return fmt::format("{} {} ", point.x, point.y);
}

std::string Plot::points_data(std::span<const PlotPoint> points) {
  std::string data;
  for (const PlotPoint& point : points) {
    if (is_finite_point(point)) data += point_data(point) + '\n';
  }
  return data;
}

std::string Plot::spans_data(std::span<const PlotSpan> spans) {
  std::string data;
  for (const auto& [from, to] : spans) {
    if (is_finite_point(from) && is_finite_point(to)) data += point_data(from) + point_data(to) + '\n';
  }
  return data;
}

void Plot::points(std::span<const PlotPoint> points, const PlotStyle& style) {
  constexpr std::array shapes = {7, 9, 5, 13, 11, 2, 1};
  layers_.push_back({points_data(points), "1:2",
                     fmt::format("points pointtype {} pointsize {} {}", shapes[style.marker % shapes.size()],
                                 0.7 * style.size, colour_option(style)),
                     style.legend});
}

void Plot::line(std::span<const PlotPoint> points, const PlotStyle& style) {
  layers_.push_back({points_data(points), "1:2", "lines " + line_options(style), style.legend});
}

void Plot::segments(std::span<const PlotSpan> segments, const PlotStyle& style) {
  layers_.push_back(
      {spans_data(segments), "1:2:($3-$1):($4-$2)", "vectors nohead " + line_options(style), style.legend});
}

void Plot::boxes(std::span<const PlotSpan> boxes, const PlotStyle& style) {
  layers_.push_back({spans_data(boxes), box_columns,
                     "boxxyerror fillstyle solid noborder " + colour_option(style), style.legend});
}

// Each run of one colour is a rectangle. Its outline covers the seams that smoothing would leave.
void Plot::regions(const PlotSpan& extent, std::size_t columns, std::span<const Colour> cells) {
  const std::size_t rows = cells.size() / columns;
  const auto corner = [&](std::size_t column, std::size_t row) {
    return point_data(
        {std::lerp(extent.from.x, extent.to.x, static_cast<double>(column) / static_cast<double>(columns)),
         std::lerp(extent.from.y, extent.to.y, static_cast<double>(row) / static_cast<double>(rows))});
  };
  std::string data;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::span<const Colour> colours = cells.subspan(row * columns, columns);
    for (std::size_t first = 0, end = 1; first < columns; first = end++) {
      while (end < columns && colours[end] == colours[first]) ++end;
      data += fmt::format("{}{}{}\n", corner(first, row), corner(end, row + 1), colours[first]);
    }
  }
  layers_.push_back(
      {data, std::string(box_columns) + ":5", "boxxyerror fillstyle solid linecolor rgb variable", ""});
}

void Plot::labels(std::span<const PlotLabel> labels, Align align) {
  for (const PlotLabel& label : labels) {
    if (is_finite_point(label.at)) labels_.emplace_back(label, align);
  }
}

std::size_t Plot::legend_columns() const {
  std::size_t columns = 0;
  for (const Layer& layer : layers_) columns = std::max(columns, display_width(layer.legend));
  return columns;
}

std::string Plot::script() const {
  TextBlock texts;

  std::string commands = "set border 3 linecolor rgb '#444444'\n";
  commands += "set key outside right top Left reverse samplen 1.5 spacing 1.2\n";
  commands += axis_commands('x', x, extent_.from.x, extent_.to.x, texts);
  commands += axis_commands('y', y, extent_.from.y, extent_.to.y, texts);
  commands += fmt::format("set offsets graph {0}, graph {0}, graph {1}, graph {1}\n", axis_padding(x),
                          axis_padding(y));
  if (!axes) commands += "unset border\nunset tics\nset margins 0, 0, 0, 0\n";
  for (const auto& [label, align] : labels_) commands += label_command(label, align, texts);
  if (!title.empty()) commands += fmt::format("set title {}\n", texts.add(title));

  std::string parts;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const Layer& layer = layers_[i];
    if (layer.data.empty() && layer.legend.empty()) continue;
    commands += fmt::format("$layer{} << END\n{}END\n", i, layer.data);
    const std::string source =
        layer.data.empty() ? "keyentry" : fmt::format("$layer{} using {}", i, layer.columns);
    const std::string legend = layer.legend.empty() ? "notitle" : "title " + texts.add(layer.legend);
    parts += fmt::format("{}{} with {} {}", parts.empty() ? "" : ", ", source, layer.style, legend);
  }
  return fmt::format("reset\n{}{}plot {}\n", texts.definition(), commands, parts);
}

}  // namespace cleave
