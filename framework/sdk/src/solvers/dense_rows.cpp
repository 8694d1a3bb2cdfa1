#include "solvers/dense_rows.hpp"

#include "numerics/blas.hpp"
#include "solvers/products.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace cleave::solvers {
namespace {

constexpr std::size_t most_block_rows = 128;

void prefetch_row(const double* row, std::size_t length) {
  for (std::size_t j = 0; j < std::min<std::size_t>(length, 128); j += 8) __builtin_prefetch(row + j);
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

// Writes floats, to memory of any type.
CLEAVE_VECTORIZED void scale_to_floats(const double* __restrict row, double factor, std::size_t length,
                                       void* __restrict out) {
  for (std::size_t j = 0; j < length; ++j) {
    const auto rounded = static_cast<float>(factor * row[j]);
    std::memcpy(static_cast<std::byte*>(out) + j * sizeof(float), &rounded, sizeof(float));
  }
}

// Amounts that would be subnormal as floats, and slow, add nothing beside the others.
CLEAVE_VECTORIZED void flush_tiny(double* amounts, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) amounts[i] = std::abs(amounts[i]) < 1e-30 ? 0 : amounts[i];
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

PaddedRows padded_columns(const arma::mat& columns, std::size_t length, Precision precision) {
  PaddedRows rows(columns.n_cols, length);
  for (std::size_t c = 0; c < columns.n_cols; ++c) {
    if (precision == Precision::single) {
      scale_to_floats(columns.colptr(c), 1, columns.n_rows, rows[c]);
    } else {
      std::copy_n(columns.colptr(c), columns.n_rows, rows[c]);
    }
  }
  return rows;
}

template <class Number>
void add_as_columns(const PaddedRows& rows, arma::mat& total) {
  std::vector<Number> numbers(total.n_rows);
  for (std::size_t c = 0; c < total.n_cols; ++c) {
    std::memcpy(numbers.data(), rows[c], numbers.size() * sizeof(Number));
    std::transform(numbers.begin(), numbers.end(), total.colptr(c), total.colptr(c), std::plus<double>());
  }
}

}  // namespace

const PaddedRows& DenseRows::rows_in(Precision precision) const {
  if (precision == Precision::full) return rows_;
  return floats_.get([this] {
    PaddedRows pairs(size(), (width() + 1) / 2);
    for (std::size_t i = 0; i < size(); ++i) scale_to_floats(rows_[i], 1, width(), pairs[i]);
    return pairs;
  });
}

// The parts depend on the sizes alone, and are added in order, so threads do not change the sum.
arma::mat DenseRows::pass(const arma::mat* weights, std::size_t functions, Positions rows,
                          const Change& change, Sum sum, Precision precision) const {
  const PaddedRows& stored = rows_in(precision);
  const PaddedRows factors =
      weights != nullptr ? padded_columns(*weights, stored.length(), precision) : PaddedRows(0, 0);
  const std::size_t parts =
      std::bit_floor(std::clamp<std::size_t>(rows.size() * width() * (functions + 3) >> 21U, 1, 16));
  const std::size_t block_rows = width() < 64 ? most_block_rows : 32;
  std::vector<PaddedRows> sums;
  for (std::size_t part = 0; part < parts; ++part)
    sums.emplace_back(sum == Sum::none ? 0 : functions, stored.length());

  parallel_for(parts, [&](std::size_t part) {
    const std::size_t end = rows.size() * (part + 1) / parts;
    std::vector<double> values(block_rows * functions);
    std::array<const double*, most_block_rows> all_starts{};
    PaddedRows squares(sum == Sum::squared_rows ? block_rows : 0, width());
    for (std::size_t first = rows.size() * part / parts; first < end; first += block_rows) {
      const Positions block = rows.subspan(first, std::min(block_rows, end - first));
      const std::span<const double*> starts(all_starts.data(), block.size());
      for (std::size_t i = 0; i < block.size(); ++i) starts[i] = stored[block[i]];
      if (weights != nullptr) multiply_rows(factors, starts, values.data(), precision);
      change(block, values.data());
      if (sum == Sum::none) continue;
      if (sum == Sum::squared_rows) square_rows(starts, squares);
      if (precision == Precision::single) flush_tiny(values.data(), values.size());
      add_rows(values.data(), functions == 1 ? drop_zero_rows(starts, values.data()) : starts, sums[part],
               precision);
    }
  });

  if (sum == Sum::none) return {};
  arma::mat total(width(), functions);
  for (const PaddedRows& part : sums)
    (precision == Precision::single ? add_as_columns<float> : add_as_columns<double>)(part, total);
  return total;
}

arma::mat DenseRows::scatter(Positions rows, std::span<const double> weights, Precision precision) const {
  const bool single = precision == Precision::single;
  const std::size_t block_rows = std::min<std::size_t>(single ? 1024 : 256, rows.size());
  arma::mat total(width(), width());
  arma::mat block(single ? 0 : width(), block_rows, arma::fill::none);
  arma::fmat floats(single ? width() : 0, block_rows, arma::fill::none);
  arma::fmat float_sum(floats.n_rows, floats.n_rows);
  for (std::size_t first = 0; first < rows.size(); first += block_rows) {
    const std::size_t count = std::min(block_rows, rows.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      prefetch_row(rows_[rows[std::min(first + i + 8, rows.size() - 1)]], width());
      const double* row = rows_[rows[first + i]];
      const double factor = std::sqrt(weights[first + i]);
      single ? scale_to_floats(row, factor, width(), floats.colptr(i))
             : scale_row(row, factor, width(), block.colptr(i));
    }
    if (single) {
      detail::set_outer_products(float_sum.memptr(), width(), floats.memptr(), count);
      std::transform(float_sum.begin(), float_sum.end(), total.begin(), total.begin(), std::plus<double>());
    } else {
      detail::add_outer_products(total, block.memptr(), count);
    }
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
