// Pair each row with the next of its class. Centre each class, standardise, and keep the leading m principal
// components. With r_j the correlation of component j over the pairs, rows run in series if
//   (sum of r_j - 1) / (m - 1) > 1/2,
// where the 1 is what sorting by one column could give.

#include "tabular/series.hpp"

#include "tabular/row_hashes.hpp"

#include <armadillo>

#include <algorithm>
#include <cmath>

namespace cleave::tabular {
namespace {

constexpr std::size_t least_pairs = 30;
constexpr std::size_t most_pairs = 1000;
constexpr std::size_t most_series_columns = 128;
constexpr std::size_t most_components = 10;
constexpr std::size_t most_coarse_values = 10;

// Each pair's two rows, one after the other. Copies are no neighbours, as they stay together anyway.
std::vector<RowId> neighbouring_pairs(const Table& table) {
  constexpr RowId no_row = UINT32_MAX;
  const std::size_t training = table.rows() - table.test_rows;
  const std::size_t step = (training + most_pairs - 1) / most_pairs;
  std::vector<RowId> last(table.classes.size(), no_row);
  std::vector<RowId> pairs;
  std::size_t due = 0;
  for (RowId row = 0; row < training; ++row) {
    const RowId before = std::exchange(last[static_cast<std::size_t>(table.labels[row])], row);
    if (row < due || before == no_row) continue;
    if (table.groups_are_copies && table.groups.codes[row] == table.groups.codes[before]) continue;
    pairs.insert(pairs.end(), {before, row});
    due = row + step;
  }
  return pairs;
}

template <class Index>
std::vector<Index> evenly_spaced(const std::vector<Index>& columns, std::size_t most) {
  std::vector<Index> chosen(std::min(columns.size(), most));
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = columns[i * columns.size() / chosen.size()];
  return chosen;
}

// Some of the numbers that the rows list often enough to show many values.
Matrix often_listed(const Table& table, const SparseRows& cells, std::span<const RowId> rows) {
  std::vector<RowId> counts = cells.subset(rows).listed_counts();
  for (const std::uint32_t j : table.value_features) counts[j] = 0;
  std::vector<std::uint32_t> often;
  for (std::uint32_t j = 0; j < counts.size(); ++j) {
    if (counts[j] >= most_coarse_values) often.push_back(j);
  }
  if (often.empty()) return {};
  return Matrix(cells.select(evenly_spaced(often, 4 * most_series_columns)));
}

// Evenly spaced features of a wide table of numbers.
Matrix thinned(const Table& table, std::span<const RowId> rows) {
  if (const SparseRows* cells = table.values.sparse()) return often_listed(table, *cells, rows);
  const std::size_t step =
      table.value_features.empty() ? table.values.columns() / (4 * most_series_columns) : 0;
  if (step < 2) return table.values;
  std::vector<Matrix::Part> parts = table.values.parts();
  for (Matrix::Part& part : parts) part.column_stride *= step;
  return {table.values.columns() / step, std::move(parts)};
}

std::vector<std::size_t> fine_columns(const Matrix& values, std::span<const RowId> rows) {
  std::vector<std::vector<double>> seen(values.columns());
  std::vector<RowId> undecided = first_rows(values.columns());
  std::vector<std::size_t> fine;
  // Every few rows come first, since neighbours and sorted rows show few values.
  constexpr std::size_t passes = 31;
  for (std::size_t pass = 0; pass < passes && !undecided.empty() && fine.size() < 2 * most_series_columns;
       ++pass) {
    std::vector<RowId> some;
    for (std::size_t i = pass; i < rows.size(); i += passes) some.push_back(rows[i]);
    for_each_row(values, some, [&](std::size_t /*place*/, std::span<const double> cells) {
      std::erase_if(undecided, [&](RowId j) {
        if (std::isnan(cells[j]) || std::find(seen[j].begin(), seen[j].end(), cells[j]) != seen[j].end())
          return false;
        seen[j].push_back(cells[j]);
        if (seen[j].size() > most_coarse_values) fine.push_back(j);
        return seen[j].size() > most_coarse_values;
      });
    });
  }
  std::sort(fine.begin(), fine.end());
  return evenly_spaced(fine, most_series_columns);
}

// A column for each row, less its class's mean. Gaps become 0.
arma::mat class_centred(const Table& table, const Matrix& values, std::span<const RowId> rows,
                        std::span<const std::size_t> columns) {
  arma::mat points(columns.size(), rows.size(), arma::fill::none);
  arma::mat sums(columns.size(), table.classes.size());
  arma::mat counts(arma::size(sums));
  const auto class_at = [&](std::size_t i) { return static_cast<arma::uword>(table.labels[rows[i]]); };
  for_each_row(values, rows, [&](std::size_t i, std::span<const double> cells) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double cell = points.at(j, i) = cells[columns[j]];
      if (std::isnan(cell)) continue;
      sums.at(j, class_at(i)) += cell;
      counts.at(j, class_at(i)) += 1;
    }
  });
  sums /= counts;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j)
      points.at(j, i) = std::isnan(points.at(j, i)) ? 0 : points.at(j, i) - sums.at(j, class_at(i));
  }
  return points;
}

// The leading components of the standardised features, as weights on the features.
arma::mat leading_directions(const arma::mat& points) {
  arma::mat scatter = points * points.t();
  if (!scatter.is_finite()) return {};
  arma::vec scales = scatter.diag();
  for (double& scale : scales) scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
  scatter.each_col() %= scales;
  scatter.each_row() %= scales.t();
  arma::vec variances;
  arma::mat directions;
  if (!arma::eig_sym(variances, directions, arma::symmatu(scatter))) return {};
  const auto real =
      std::count_if(variances.begin(), variances.end(), [](double variance) { return variance > 1e-9; });
  directions = directions.tail_cols(std::min(most_components, static_cast<std::size_t>(real))).eval();
  return directions.each_col() % scales;
}

}  // namespace

bool runs_in_series(const Table& table) {
  const std::vector<RowId> rows = neighbouring_pairs(table);
  if (rows.size() < 2 * least_pairs || table.values.columns() - table.value_features.size() < 2) return false;
  const Matrix values = thinned(table, rows);
  const std::vector<std::size_t> columns = fine_columns(values, rows);
  if (columns.size() < 2) return false;
  const arma::mat points = class_centred(table, values, rows, columns);
  const arma::mat directions = leading_directions(points);
  if (directions.n_cols < 2) return false;
  const arma::mat components = directions.t() * points;
  double correlations = 0;
  for (arma::uword j = 0; j < components.n_rows; ++j) {
    double product = 0;
    double earlier = 0;
    double later = 0;
    for (arma::uword i = 0; i < components.n_cols; i += 2) {
      product += components.at(j, i) * components.at(j, i + 1);
      earlier += components.at(j, i) * components.at(j, i);
      later += components.at(j, i + 1) * components.at(j, i + 1);
    }
    if (earlier > 0 && later > 0) correlations += product / std::sqrt(earlier * later);
  }
  return 2 * (correlations - 1) > static_cast<double>(components.n_rows - 1);
}

}  // namespace cleave::tabular
