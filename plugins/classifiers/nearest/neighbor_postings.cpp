#include "neighbor_postings.hpp"

#include <cleave/errors.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave::nearest {
namespace {

// |x|^2, less more than rounding can add to a distance between x and a shorter row.
double safe_length(SparseRows::Row row) {
  return (1 - 1e-9) * std::inner_product(row.values.begin(), row.values.end(), row.values.begin(), 0.0);
}

double distance_of_cells(SparseRows::Row a, SparseRows::Row b) {
  double total = 0;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool in_a = j == b.size() || (i < a.size() && a.columns[i] <= b.columns[j]);
    const bool in_b = i == a.size() || (j < b.size() && b.columns[j] <= a.columns[i]);
    const double difference = (in_a ? a.values[i++] : 0) - (in_b ? b.values[j++] : 0);
    total += difference * difference;
  }
  return total;
}

}  // namespace

NeighborPostings::NeighborPostings(SparseRows training_rows, Voters all)
    : NeighborIndex(training_rows.columns(), std::move(all)),
      rows_(std::move(training_rows)),
      holders_(rows_.transposed()),
      lengths_(rows_.rows()) {
  for (std::size_t i = 0; i < rows_.rows(); ++i) lengths_[i] = safe_length(rows_[i]);
}

void NeighborPostings::search_cells(SparseRows::Row query, std::vector<double>& bounds,
                                    Neighbors& found) const {
  bounds = lengths_;
  for (std::size_t at = 0; at < query.size(); ++at) {
    const SparseRows::Row holders = holders_[query.columns[at]];
    const double factor = -2 * query.values[at];
    for (std::size_t h = 0; h < holders.size(); ++h) bounds[holders.columns[h]] += factor * holders.values[h];
  }

  const double length = safe_length(query);
  double limit = found.radius() - length;
  const auto consider = [&](std::size_t row) {
    if (bounds[row] > limit) return;
    bounds[row] = HUGE_VAL;  // so that it votes once
    const double distance = distance_of_cells(query, rows_[row]);
    if (distance <= found.radius()) found.offer(distance, voters(), row);
    limit = found.radius() - length;
  };
  // Rows that share a rare feature are the likeliest, and narrow the radius at once.
  for (const std::uint32_t feature : query.columns) {
    if (16 * holders_[feature].size() <= bounds.size())
      std::ranges::for_each(holders_[feature].columns, consider);
  }
  const auto next_from = [&](std::size_t row) {
    const auto is_beyond = [most = limit](double bound) { return bound > most; };
    return static_cast<std::size_t>(
        std::find_if_not(bounds.data() + row, bounds.data() + bounds.size(), is_beyond) - bounds.data());
  };
  for (std::size_t row = next_from(0); row < bounds.size(); row = next_from(row + 1)) consider(row);
}

void NeighborPostings::search(const double* queries, std::span<Neighbors> found) const {
  std::vector<double> bounds;
  std::vector<double> cells;
  for (Neighbors& neighbors : found) {
    cells.assign(queries, queries + features());
    for (std::size_t j = 0; j < rows_.shift().size(); ++j) cells[j] -= rows_.shift()[j];
    search_cells(SparseRows(features(), cells)[0], bounds, neighbors);
    queries += features();
  }
}

void NeighborPostings::search_sparse(const SparseRows& queries, std::size_t first,
                                     std::span<Neighbors> found) const {
  if (!std::ranges::equal(queries.shift(), rows_.shift()))
    return NeighborIndex::search_sparse(queries, first, found);
  std::vector<double> bounds;
  for (std::size_t q = 0; q < found.size(); ++q) search_cells(queries[first + q], bounds, found[q]);
}

Value NeighborPostings::saved_rows() const {
  Value::List columns;
  Value::List values;
  for (std::size_t i = 0; i < rows_.rows(); ++i) {
    columns.push_back(list_value(rows_[i].columns));
    values.push_back(list_value(rows_[i].values));
  }
  return Value::Map{{"features", features()},
                    {"columns", std::move(columns)},
                    {"values", std::move(values)},
                    {"shift", list_value(rows_.shift())}};
}

SparseRows NeighborPostings::load_rows(const Value& saved) {
  const auto require = [](bool holds) {
    if (!holds) throw InputError("the neighbours' sparse rows are damaged");
  };
  const std::size_t features = saved.at("features").count();
  const Value::List& columns = saved.at("columns").list();
  const Value::List& values = saved.at("values").list();
  std::vector<double> shift = saved.at("shift").numbers();
  require(features <= UINT32_MAX && columns.size() == values.size() &&
          (shift.empty() || shift.size() == features));
  SparseRows::Cells cells;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::vector<double> numbers = values[i].numbers();
    require(columns[i].list().size() == numbers.size());
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      const std::size_t column = columns[i].list()[at].count();
      require(column < features && (at == 0 || column > cells.columns.back()));
      cells.add(static_cast<std::uint32_t>(column), numbers[at]);
    }
    cells.end_row();
  }
  return {features, std::move(cells), std::move(shift)};
}

}  // namespace cleave::nearest
