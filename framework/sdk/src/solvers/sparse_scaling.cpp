#include "solvers/sparse_scaling.hpp"

#include "solvers/conditioning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cleave::solvers {
namespace {

// The median cell of each column that most rows list, and else 0.
std::vector<double> crowded_medians(const SparseRows& rows) {
  const std::vector<RowId> counts = rows.listed_counts();
  std::vector<std::uint32_t> crowded;
  for (std::uint32_t j = 0; j < counts.size(); ++j) {
    if (counts[j] > rows.rows() / 2) crowded.push_back(j);
  }
  std::vector<double> medians(rows.columns());
  if (crowded.empty()) return medians;
  const SparseRows columns = rows.select(crowded).transposed();
  for (std::size_t k = 0; k < crowded.size(); ++k) {
    std::vector<double> cells(columns[k].values.begin(), columns[k].values.end());
    const auto middle = cells.begin() + static_cast<std::ptrdiff_t>(cells.size() / 2);
    std::nth_element(cells.begin(), middle, cells.end());
    medians[crowded[k]] = *middle;
  }
  return medians;
}

// About the geometric mean of each column's cells, which a few far values hardly move.
arma::vec typical_sizes(const SparseRows& rows) {
  arma::vec exponents(rows.columns());
  arma::vec counts(rows.columns());
  for (std::size_t at = 0; at < rows.nonzeros(); ++at) {
    const double cell = rows.cells().values[at];
    if (cell == 0) continue;
    const std::uint32_t j = rows.cells().columns[at];
    exponents[j] += static_cast<double>(std::bit_cast<std::uint64_t>(std::abs(cell)) >> 52U) - 1023;
    ++counts[j];
  }
  return arma::exp2(exponents / arma::clamp(counts, 1, HUGE_VAL));
}

}  // namespace

SparseScaling::SparseScaling(const Sample& sample) {
  const arma::vec squares = sample.total_squares();
  features = arma::find(squares > 0);
  const SparseRows varying =
      sample.sparse_rows().select(arma::conv_to<std::vector<std::uint32_t>>::from(features));
  const std::vector<double> medians = crowded_medians(varying);
  const SparseRows rows = varying.shifted({}).less(medians, [](std::uint32_t, double) { return true; });
  centres = arma::vec(medians);
  for (std::size_t j = 0; j < varying.shift().size(); ++j) centres[j] += varying.shift()[j];

  scales = 1 / arma::sqrt(squares(features) / sample.total_weight());
  const arma::vec bulks = typical_sizes(rows) % scales;
  for (std::size_t j = 0; j < scales.n_elem; ++j) {
    if (bulks[j] < sliver && bulks[j] > rounding_sliver) scales[j] /= bulks[j];
  }

  cells.columns.reserve(rows.nonzeros() + rows.rows());
  cells.values.reserve(rows.nonzeros() + rows.rows());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const SparseRows::Row row = rows[i];
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (row.values[at] != 0) cells.add(row.columns[at], row.values[at] * scales[row.columns[at]]);
    }
    cells.add(static_cast<std::uint32_t>(rows.columns()), 1);
    cells.end_row();
  }
}

}  // namespace cleave::solvers
