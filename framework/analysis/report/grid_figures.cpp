// Scores along a grid: of a method's parameter, or of the training size.

#include "analysis/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cleave {
namespace {

constexpr std::size_t most_grid_figures = 6;
constexpr std::size_t most_marked_values = 200;  // more markers and bars would only thicken the line

using GridPoint = std::vector<PlannedParameter>;

std::string key_of(const std::string& text) { return text; }
std::string key_of(const Value& value) { return value.to_string(); }

// Distinct items, in the order first met.
template <class Item>
class Distinct {
 public:
  std::size_t index_or_add(const Item& item) {
    const auto [place, is_new] = places_.try_emplace(key_of(item), items_.size());
    if (is_new) items_.push_back(item);
    return place->second;
  }

  std::size_t size() const { return items_.size(); }
  const Item& operator[](std::size_t index) const { return items_[index]; }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::vector<Item> items_;
  std::map<std::string, std::size_t> places_;
};

std::string setting_text(const Value& value) { return value.is_text() ? value.text() : value.to_string(); }

// Named lines of scores with their spread, over values of any type.
class Curves {
 public:
  void add(const std::string& line, const Value& x, const Board& board, std::size_t method) {
    const Score score = board.score(method);
    if (std::isfinite(score.value))
      marks_.push_back({lines_.index_or_add(line), values_.index_or_add(x), score});
  }

  bool has_course() const { return values_.size() > 1; }

  std::string caption(const std::string& metric, const std::string& along) const {
    return fmt::format("The {} against {}{}.{}", metric, along,
                       has_bars() ? ", ± its standard deviation over the folds" : "",
                       lines_.size() > palette_size
                           ? fmt::format(" {} of {} lines are shown.", palette_size, lines_.size())
                           : "");
  }

  Plot plot(const std::string& title, const std::string& along, const std::string& metric) const {
    Plot plot;
    plot.title = title;
    plot.x.label = along;
    plot.y = {.label = metric, .grid = true};
    const std::vector<double> positions = place_values(plot.x);
    for (std::size_t line = 0; line < std::min(lines_.size(), palette_size); ++line)
      draw_line(plot, line, positions);
    fit_legend(plot);
    return plot;
  }

 private:
  struct Mark {
    std::size_t line;
    std::size_t value;
    Score score;
  };

  // The bars of more than a few lines would hide each other.
  bool has_bars() const {
    return lines_.size() <= 4 && values_.size() <= most_marked_values &&
           std::any_of(marks_.begin(), marks_.end(),
                       [](const Mark& mark) { return std::isfinite(mark.score.sd); });
  }

  // Numbers that span many powers of ten get a logarithmic axis or, if one is 0, even steps as words do.
  std::vector<double> place_values(PlotAxis& axis) const {
    std::vector<double> positions;
    if (std::all_of(values_.begin(), values_.end(), [](const Value& value) { return value.is_number(); })) {
      for (const Value& value : values_) positions.push_back(value.number());
      std::vector<double> sorted = positions;
      std::sort(sorted.begin(), sorted.end());
      axis.logarithmic = sorted[0] > 0 && sorted.back() > 20 * sorted[0];
      if (axis.logarithmic) axis.range = {sorted[0] / 1.5, sorted.back() * 1.5};
      const bool uneven = sorted[0] == 0 && sorted.back() > 20 * sorted[1];
      if (!uneven && (positions.size() > 6 || axis.logarithmic)) return positions;
      if (uneven) positions = ranks_of(positions);
    } else {
      for (std::size_t i = 0; i < values_.size(); ++i) positions.push_back(static_cast<double>(i));
    }
    for (std::size_t i = 0; i < values_.size(); ++i)
      axis.ticks.emplace_back(positions[i], shortened(setting_text(values_[i]), 16));
    axis.slanted = values_.size() > 6;
    return positions;
  }

  void draw_line(Plot& plot, std::size_t line, const std::vector<double>& positions) const {
    std::vector<PlotPoint> points;
    std::vector<PlotSpan> bars;
    for (const Mark& mark : marks_) {
      if (mark.line != line) continue;
      const double x = positions[mark.value];
      points.push_back({x, mark.score.value});
      bars.push_back({{x, mark.score.value - mark.score.sd}, {x, mark.score.value + mark.score.sd}});
    }
    std::sort(points.begin(), points.end(), [](PlotPoint a, PlotPoint b) { return a.x < b.x; });
    if (has_bars()) plot.segments(bars, {.colour = palette(line), .size = 1.5, .opacity = 0.5});
    plot.line(points, {.colour = palette(line), .size = 2});
    if (values_.size() > most_marked_values) points.resize(std::min<std::size_t>(points.size(), 1));
    plot.points(points, {palette(line), figure_label(lines_[line]), line, 1.1});
  }

  Distinct<std::string> lines_;
  Distinct<Value> values_;
  std::vector<Mark> marks_;
};

// The parameter with the most values makes the axis.
std::size_t axis_parameter(const std::vector<GridPoint>& grid) {
  std::vector<std::size_t> counts;
  for (std::size_t parameter = 0; parameter < grid.front().size(); ++parameter) {
    Distinct<Value> values;
    for (const GridPoint& point : grid) values.index_or_add(point[parameter].value);
    counts.push_back(values.size());
  }
  return static_cast<std::size_t>(std::max_element(counts.begin(), counts.end()) - counts.begin());
}

std::string other_settings(const GridPoint& point, std::size_t axis) {
  std::string text;
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (i != axis)
      text += fmt::format("{}{}={}", text.empty() ? "" : ", ", point[i].name, setting_text(point[i].value));
  }
  return text;
}

// The indices of the items of each family that has a grid.
template <class Item>
std::vector<std::vector<std::size_t>> grid_families(const std::vector<Item>& items) {
  Distinct<std::string> names;
  std::vector<std::vector<std::size_t>> families;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t family = names.index_or_add(items[i].family);
    families.resize(names.size());
    families[family].push_back(i);
  }
  std::erase_if(families, [](const auto& members) { return members.size() < 2; });
  return families;
}

GridPoint grid_point_of(const PlannedMethod& method) {
  GridPoint point = method.parameters;
  std::erase_if(point, [](const PlannedParameter& parameter) {
    return parameter.role != PlannedParameter::Role::grid;
  });
  return point;
}

// If not all fit in a figure, a grid is represented by its best point.
std::vector<std::size_t> curve_methods(const Board& board) {
  std::vector<std::size_t> methods = board.order();
  if (methods.size() <= palette_size) return methods;
  std::erase_if(methods, [&](std::size_t method) {
    return board.is_grid_point(method) && !board.is_optimistic(method);
  });
  methods.resize(std::min(methods.size(), palette_size));
  return methods;
}

// One figure for each setting of the family's other grid parameters, with a line for each leading method.
void add_learning_curves(Figures& figures, std::span<const Board> boards,
                         const std::vector<std::size_t>& members) {
  std::vector<GridPoint> grid;
  grid.reserve(members.size());
  for (const std::size_t member : members) grid.push_back(boards[member].data().grid_point);
  if (grid.front().empty()) return;
  const std::size_t axis = axis_parameter(grid);
  const bool by_rows = grid.front()[axis].name == "test_fraction";
  const std::string along = by_rows ? "training rows" : grid.front()[axis].name;
  std::size_t largest = members.back();
  for (const std::size_t member : members) {
    if (!boards[member].leaders().empty()) largest = member;
  }
  const Board& last = boards[largest];
  Distinct<std::string> settings;
  std::vector<Curves> curves;
  const std::vector<std::size_t> methods = curve_methods(last);
  for (const std::size_t method : methods) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Board& board = boards[members[i]];
      const std::size_t setting = settings.index_or_add(other_settings(grid[i], axis));
      curves.resize(settings.size());
      curves[setting].add(board.name(method),
                          by_rows ? std::round(board.data().train_rows) : grid[i][axis].value, board, method);
    }
  }
  for (std::size_t i = 0; i < std::min(curves.size(), most_grid_figures); ++i) {
    if (!curves[i].has_course()) continue;
    const std::string title = last.data().family + (settings[i].empty() ? "" : ", " + settings[i]);
    figures.push_back(
        {fmt::format("{} by {}", title, along),
         curves[i].caption(last.metric_name(), along) + shown_note(methods.size(), last.order().size()),
         curves[i].plot(figure_label(title), along, last.metric_name())});
  }
}

}  // namespace

Figures grid_figures(const Board& board) {
  const std::vector<PlannedMethod>& methods = board.plan().methods;
  Figures figures;
  for (const std::vector<std::size_t>& members : grid_families(methods)) {
    std::vector<GridPoint> grid;
    grid.reserve(members.size());
    for (const std::size_t method : members) grid.push_back(grid_point_of(methods[method]));
    if (grid.front().empty()) continue;
    const std::size_t axis = axis_parameter(grid);
    Curves curves;
    for (std::size_t i = 0; i < members.size(); ++i)
      curves.add(other_settings(grid[i], axis), grid[i][axis].value, board, members[i]);
    if (!curves.has_course() || figures.size() == most_grid_figures) continue;
    const std::string& family = methods[members.front()].family;
    const std::string& along = grid.front()[axis].name;
    figures.push_back(
        {fmt::format("{} {} by {}", board.data().name, family, along),
         curves.caption(board.metric_name(), along),
         curves.plot(figure_label(family + " on " + board.data().name), along, board.metric_name())});
  }
  return figures;
}

Figures learning_curve_figures(std::span<const Board> boards) {
  Figures figures;
  for (const auto& members : grid_families(boards.front().plan().datasets))
    add_learning_curves(figures, boards, members);
  return figures;
}

}  // namespace cleave
