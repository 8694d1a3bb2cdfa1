#include "solvers/dense_rows.hpp"

#include "numerics/blas.hpp"
#include "solvers/products.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace cleave::solvers {
namespace {

constexpr std::size_t pass_block_rows = 32;

void prefetch_row(const double* row, std::size_t length) {
  for (std::size_t j = 0; j < std::min<std::size_t>(length, 128); j += 8) __builtin_prefetch(row + j);
}

PaddedRows padded_columns(const arma::mat& columns) {
  PaddedRows rows(columns.n_cols, columns.n_rows);
  for (std::size_t c = 0; c < columns.n_cols; ++c) std::copy_n(columns.colptr(c), columns.n_rows, rows[c]);
  return rows;
}

// Points `starts` at entrywise squares of their rows, kept in `squares`.
CLEAVE_VECTORIZED void square_rows(std::span<const double*> starts, PaddedRows& squares) {
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const double* __restrict row = starts[i];
    double* __restrict out = squares[i];
    for (std::size_t j = 0; j < squares.stride(); ++j) out[j] = row[j] * row[j];
    starts[i] = squares[i];
  }
}

CLEAVE_VECTORIZED void scale_row(const double* __restrict row, double factor, std::size_t length,
                                 double* __restrict out) {
  for (std::size_t j = 0; j < length; ++j) out[j] = factor * row[j];
}

CLEAVE_VECTORIZED double squared_length(const double* row, std::size_t stride) {
  double total = 0;
  lanes::dot_tile<lanes::Narrow, 1, 1>(&row, &row, stride, &total);
  return total;
}

// Moves the rows whose one value is not 0 to the front, and gives those.
std::span<const double*> drop_zero_rows(std::span<const double*> starts, double* values) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const double value = values[i];
    starts[kept] = starts[i];
    values[kept] = value;
    kept += static_cast<std::size_t>(value != 0);
  }
  return starts.first(kept);
}

}  // namespace

// The parts depend on the sizes alone, and are added in order, so threads do not change the sum.
arma::mat DenseRows::pass(const arma::mat* weights, std::size_t functions, Positions rows,
                          const Change& change, Sum sum) const {
  const PaddedRows factors = weights != nullptr ? padded_columns(*weights) : PaddedRows(0, 0);
  const std::size_t parts =
      std::bit_floor(std::clamp<std::size_t>(rows.size() * width() * (functions + 3) >> 21U, 1, 16));
  std::vector<PaddedRows> sums;
  for (std::size_t part = 0; part < parts; ++part) sums.emplace_back(functions, width());

  parallel_for(parts, [&](std::size_t part) {
    const std::size_t end = rows.size() * (part + 1) / parts;
    std::vector<double> values(pass_block_rows * functions);
    std::array<const double*, pass_block_rows> all_starts{};
    PaddedRows squares(sum == Sum::squared_rows ? pass_block_rows : 0, width());
    for (std::size_t first = rows.size() * part / parts; first < end; first += pass_block_rows) {
      const Positions block = rows.subspan(first, std::min(pass_block_rows, end - first));
      const std::span<const double*> starts(all_starts.data(), block.size());
      for (std::size_t i = 0; i < block.size(); ++i) starts[i] = rows_[block[i]];
      if (weights != nullptr) multiply_rows(factors, starts, values.data());
      change(block, values.data());
      if (sum == Sum::squared_rows) square_rows(starts, squares);
      if (sum == Sum::none) continue;
      add_rows(values.data(), functions == 1 ? drop_zero_rows(starts, values.data()) : starts, sums[part]);
    }
  });

  arma::mat total(width(), functions);
  for (const PaddedRows& part : sums) {
    for (std::size_t f = 0; f < functions; ++f) {
      for (std::size_t j = 0; j < width(); ++j) total.at(j, f) += part[f][j];
    }
  }
  return total;
}

arma::mat DenseRows::scatter(Positions rows, std::span<const double> weights) const {
  constexpr std::size_t block_rows = 256;
  arma::mat total(width(), width());
  arma::mat block(width(), std::min(block_rows, rows.size()), arma::fill::none);
  for (std::size_t first = 0; first < rows.size(); first += block_rows) {
    const std::size_t count = std::min(block_rows, rows.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      prefetch_row(rows_[rows[std::min(first + i + 8, rows.size() - 1)]], width());
      scale_row(rows_[rows[first + i]], std::sqrt(weights[first + i]), width(), block.colptr(i));
    }
    detail::add_outer_products(total, block.memptr(), count);
  }
  detail::mirror_lower(total);
  return total;
}

arma::vec DenseRows::squared_lengths() const {
  arma::vec lengths(size(), arma::fill::none);
  for (std::size_t i = 0; i < size(); ++i) lengths[i] = squared_length(rows_[i], rows_.stride());
  return lengths;
}

std::unique_ptr<RowOperator> DenseRows::select(Positions entries) const {
  PaddedRows kept(size(), entries.size());
  for (std::size_t i = 0; i < size(); ++i) {
    const double* row = rows_[i];
    std::transform(entries.begin(), entries.end(), kept[i], [row](std::uint32_t j) { return row[j]; });
  }
  return std::make_unique<DenseRows>(std::move(kept));
}

}  // namespace cleave::solvers
