#include "solvers/listed_rows.hpp"

#include "numerics/blas.hpp"
#include "numerics/outer_cells.hpp"
#include "solvers/cell_products.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace cleave::solvers {
namespace {

// Some rows, whose values lie function after function, against a matrix with a column for each entry of z.
struct ListedBlock {
  const SparseRows& rows;
  Positions positions;
  std::size_t functions;
  double* values;
  double* spare;  // for one row's values
};

CLEAVE_VECTORIZED void multiply_listed(ListedBlock block, const arma::mat& factors) {
  const std::size_t count = block.positions.size();
  const double* const matrix = factors.memptr();
  for (std::size_t i = 0; i < count; ++i) {
    const SparseRows::Row row = block.rows[block.positions[i]];
    if (block.functions == 1) {
      double value = 0;
      for (std::size_t at = 0; at < row.size(); ++at) value += row.values[at] * matrix[row.columns[at]];
      block.values[i] = value;
      continue;
    }
    multiply_cells(row, matrix, factors.n_rows, block.spare);
    for (std::size_t f = 0; f < block.functions; ++f) block.values[f * count + i] = block.spare[f];
  }
}

CLEAVE_VECTORIZED void add_listed(ListedBlock block, bool squared, arma::mat& sums) {
  const std::size_t count = block.positions.size();
  double* const matrix = sums.memptr();
  std::vector<double> squares;
  for (std::size_t i = 0; i < count; ++i) {
    SparseRows::Row row = block.rows[block.positions[i]];
    if (squared) {
      squares.assign(row.values.begin(), row.values.end());
      for (double& cell : squares) cell *= cell;
      row.values = squares;
    }
    if (block.functions == 1) {
      const double amount = block.values[i];
      for (std::size_t at = 0; at < row.size(); ++at) matrix[row.columns[at]] += amount * row.values[at];
      continue;
    }
    for (std::size_t f = 0; f < block.functions; ++f) block.spare[f] = block.values[f * count + i];
    add_cells(row, block.spare, sums.n_rows, matrix);
  }
}

}  // namespace

// The parts depend on the sizes alone, and are added in order, so threads do not change the sum. Each has a
// sum of its own, so there are only as many as its cells repay. Single precision would gain little.
arma::mat ListedRows::pass(const arma::mat* weights, std::size_t functions, Positions rows,
                           const Change& change, Sum sum, Precision /*precision*/) const {
  constexpr std::size_t block_rows = 64;
  const std::size_t stride = functions == 1 ? 1 : stride_for(functions);
  arma::mat factors;
  if (weights != nullptr) {
    factors = weights->t();
    factors.resize(stride, width());
  }
  const std::size_t cells = rows.size() * rows_.nonzeros() / size();
  const std::size_t parts =
      std::bit_floor(std::clamp<std::size_t>(std::min(cells * stride >> 17U, cells / (8 * width())), 1, 16));
  std::vector<arma::mat> sums(parts);

  parallel_for(parts, [&](std::size_t part) {
    if (sum != Sum::none) sums[part].zeros(stride, width());
    const std::size_t end = rows.size() * (part + 1) / parts;
    std::vector<double> values(block_rows * functions);
    std::vector<double> spare(stride);
    for (std::size_t first = rows.size() * part / parts; first < end; first += block_rows) {
      const ListedBlock block{rows_, rows.subspan(first, std::min(block_rows, end - first)), functions,
                              values.data(), spare.data()};
      if (weights != nullptr) multiply_listed(block, factors);
      change(block.positions, values.data());
      if (sum != Sum::none) add_listed(block, sum == Sum::squared_rows, sums[part]);
    }
  });

  if (sum == Sum::none) return {};
  factors.reset();
  for (std::size_t part = 1; part < parts; ++part) sums.front() += sums[part];
  sums.front().resize(functions, width());
  return sums.front().t();
}

arma::mat ListedRows::scatter(Positions rows, std::span<const double> weights,
                              Precision /*precision*/) const {
  arma::mat total(width(), width());
  for (std::size_t i = 0; i < rows.size(); ++i) detail::add_cell_products(total, rows_[rows[i]], weights[i]);
  detail::mirror_lower(total);
  return total;
}

arma::vec ListedRows::squared_lengths() const {
  arma::vec lengths(size(), arma::fill::none);
  for (std::size_t i = 0; i < size(); ++i) {
    const std::span<const double> cells = rows_[i].values;
    lengths[i] = std::inner_product(cells.begin(), cells.end(), cells.begin(), 0.0);
  }
  return lengths;
}

std::unique_ptr<RowOperator> ListedRows::select(Positions entries) const {
  return std::make_unique<ListedRows>(rows_.select(entries));
}

}  // namespace cleave::solvers
