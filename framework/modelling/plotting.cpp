#include "modelling/new_rows.hpp"
#include "modelling/plane.hpp"
#include "output/files.hpp"
#include "output/gnuplot.hpp"

#include <cleave/errors.hpp>
#include <cleave/mapped_files.hpp>
#include <cleave/random.hpp>

#include <fmt/core.h>

namespace cleave {
namespace {

constexpr std::size_t grid_columns = 360;
constexpr std::size_t grid_rows = 270;
constexpr std::size_t most_points = 5000;
constexpr Colour undecided_colour = 0xb8b8b8;

// Classes for the rows: their labels where the file has any that the model knows, else the model's
// predictions.
struct RowClasses {
  std::vector<ClassId> shown;
  std::vector<ClassId> predicted;
};

template <class Visit>
void evaluate_in_blocks(const NewRows& data, SavedModel::Gives what, std::span<const RowId> rows,
                        const Visit& visit) {
  const std::size_t step = data.block(what);
  for (std::size_t first = 0; first < rows.size(); first += step)
    visit(data.saved.evaluate(what, data.table, rows.subspan(first, std::min(step, rows.size() - first))),
          first);
}

RowClasses classes_of_rows(const NewRows& data) {
  RowClasses classes;
  evaluate_in_blocks(data, SavedModel::Gives::scores, data.all(),
                     [&](const arma::mat& scores, std::size_t /*first*/) {
                       const std::vector<ClassId> decided = data.saved.decide(scores);
                       classes.predicted.insert(classes.predicted.end(), decided.begin(), decided.end());
                     });
  const std::vector<ClassId>& labels = data.table.labels;
  const bool knows_none = std::all_of(labels.begin(), labels.end(), [](ClassId k) { return k == no_class; });
  classes.shown = knows_none ? classes.predicted : labels;
  return classes;
}

std::pair<double, double> padded_range(const arma::rowvec& values) {
  const double margin = values.max() > values.min() ? 0.08 * (values.max() - values.min()) : 1;
  return {values.min() - margin, values.max() + margin};
}

void draw_regions(const Plane& plane, const PlotSpan& extent, Plot& plot) {
  arma::mat cells(2, grid_columns * grid_rows);
  for (std::size_t i = 0; i < cells.n_cols; ++i) {
    const std::size_t row = i / grid_columns;
    cells(0, i) =
        std::lerp(extent.from.x, extent.to.x, (static_cast<double>(i % grid_columns) + 0.5) / grid_columns);
    cells(1, i) = std::lerp(extent.from.y, extent.to.y, (static_cast<double>(row) + 0.5) / grid_rows);
  }
  const std::vector<ClassId> decided = plane.decide(cells.head_rows(plane.axes.size()));
  std::vector<Colour> colours(decided.size());
  for (std::size_t i = 0; i < colours.size(); ++i) {
    colours[i] =
        decided[i] == no_class ? undecided_colour : tint(palette(static_cast<std::size_t>(decided[i])), 0.22);
  }
  plot.regions(extent, grid_columns, colours);
  if (std::count(decided.begin(), decided.end(), no_class) > 0)
    plot.boxes({}, {.colour = undecided_colour, .legend = "undecided"});
}

void draw_regions(const Plane& plane, const arma::mat& places, Plot& plot) {
  const auto [left, right] = padded_range(places.row(0));
  const auto [bottom, top] = padded_range(places.row(1));
  try {
    draw_regions(plane, PlotSpan{{left, bottom}, {right, top}}, plot);
  } catch (const InputError&) {
    // The margin lies outside what the model takes, as it may under a logarithm.
    const arma::vec least = arma::min(places, 1);
    const arma::vec most = arma::max(places, 1);
    draw_regions(plane, PlotSpan{{least[0], least[1]}, {most[0], most[1]}}, plot);
  }
}

// A seeded choice of rows if there are too many to draw, and their places. With one coordinate, each class
// gets a strip of its own.
std::pair<std::vector<RowId>, arma::mat> place_rows(const NewRows& data, const Plane& plane,
                                                    const std::vector<ClassId>& classes) {
  Random random(0);
  std::vector<RowId> rows = data.all();
  if (rows.size() > most_points) random.shuffle(rows);
  rows.resize(std::min(rows.size(), most_points));
  arma::mat places(2, rows.size());
  evaluate_in_blocks(data, plane.input, rows, [&](const arma::mat& input, std::size_t first) {
    const arma::mat coordinates = plane.coordinates(input);
    places.submat(0, first, arma::size(coordinates)) = coordinates;
  });
  for (std::size_t i = 0; i < rows.size() && plane.axes.size() == 1; ++i)
    places(1, i) = classes[rows[i]] + 0.6 * (random.uniform() - 0.5);
  return {std::move(rows), std::move(places)};
}

void draw_rows(const std::vector<std::string>& names, const RowClasses& classes,
               const std::vector<RowId>& rows, const arma::mat& places, Plot& plot) {
  std::vector<std::vector<PlotPoint>> by_class(names.size() + 1);
  std::vector<PlotPoint> wrong;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const ClassId k = classes.shown[rows[i]];
    by_class[k == no_class ? names.size() : static_cast<std::size_t>(k)].push_back(
        {places(0, i), places(1, i)});
    if (k != no_class && k != classes.predicted[rows[i]]) wrong.push_back({places(0, i), places(1, i)});
  }
  const double size = rows.size() > 1000 ? 0.6 : 1;
  if (!wrong.empty())
    plot.points(wrong, {.legend = "not predicted correctly", .size = 2 * size, .opacity = 0.3});
  for (std::size_t k = 0; k < names.size(); ++k)
    plot.points(by_class[k], {.colour = palette(k), .legend = names[k], .marker = k, .size = size});
  if (!by_class.back().empty())
    plot.points(by_class.back(), {.colour = grey_colour, .legend = "no class", .size = size});
}

}  // namespace

void save_model_plot(const ModelAndRows& files, const Registry& registry, const std::filesystem::path& output,
                     std::ostream& notes) {
  const FigureFormat format = figure_format(output.extension().string());
  check_output_file(output, {files.model, files.rows});
  const NewRows data(files, registry, notes);
  const SavedModel& saved = data.saved;
  const RowClasses classes = classes_of_rows(data);

  const Plane plane = plane_of(saved);
  const auto [rows, places] = place_rows(data, plane, classes.shown);
  if (rows.size() < data.size())
    notes << fmt::format("drawing {} of the {} rows\n", rows.size(), data.size());
  Plot plot;
  plot.title = fmt::format("{} on {}", saved.method, saved.dataset);
  plot.x = {.label = plane.axes[0], .range = padded_range(places.row(0))};
  plot.y = {.label = plane.axes.size() > 1 ? plane.axes[1] : "", .range = padded_range(places.row(1))};
  for (std::size_t k = 0; plane.axes.size() == 1 && k < saved.classes.size(); ++k)
    plot.y.ticks.emplace_back(k, saved.classes[k]);
  if (plane.decide) draw_regions(plane, places, plot);
  draw_rows(saved.classes, classes, rows, places, plot);
  require_unchanged_files();
  write_file(output, draw({&plot, 1}, format).front());
}

}  // namespace cleave
