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
// Smaller amounts would be subnormal as floats, and slow, and add nothing beside the others.
constexpr double least_float_amount = 1e-30;

void prefetch_row(const double* row, std::size_t length) {
  for (std::size_t j = 0; j < std::min<std::size_t>(length, 128); j += 8) __builtin_prefetch(row + j);
}

CLEAVE_VECTORIZED void point_at_rows(const double* first, std::size_t stride, Positions rows,
                                     const double** __restrict starts) {
  for (std::size_t i = 0; i < rows.size(); ++i)
    starts[i] = first + std::uint64_t{rows[i]} * static_cast<std::uint32_t>(stride);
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

// Sets amounts up to `least` in size to 0, and says whether there are any.
CLEAVE_VECTORIZED bool flush_up_to(double least, double* amounts, std::size_t count) {
  std::uint64_t zeros = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_tiny = std::abs(amounts[i]) <= least;
    zeros += is_tiny ? 1 : 0;
    amounts[i] = is_tiny ? 0 : amounts[i];
  }
  return zeros > 0;
}

CLEAVE_VECTORIZED double squared_length(const double* row, std::size_t length) {
  double total = 0;
  lanes::dot_tile<lanes::Narrow, 1, 1>(&row, &row, lanes::covering<lanes::Narrow>(length), &total);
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

// Long rows stay in the nearest cache between their two products, unless many functions' weights crowd it.
std::size_t DenseRows::block_rows(std::size_t functions) const {
  if (width() < 64) return most_block_rows;
  return functions == 1 && width() > 256 ? 4 : 32;
}

template <class Visit>
void DenseRows::visit_rows(Positions rows, const Visit& visit) const {
  constexpr std::size_t step = 16;
  PaddedRows room = room_for(step, Precision::full);
  std::array<const double*, step> starts{};
  for (std::size_t first = 0; first < rows.size(); first += step) {
    const Positions block = rows.subspan(first, std::min(step, rows.size() - first));
    fetch(block, Precision::full, room, starts.data());
    for (std::size_t i = 0; i < block.size(); ++i) prefetch_row(starts[i], width());
    for (std::size_t i = 0; i < block.size(); ++i) visit(first + i, starts[i]);
  }
}

// The parts depend on the sizes alone, and are added in order, so threads do not change the sum.
arma::mat DenseRows::pass(const arma::mat* weights, std::size_t functions, Positions rows,
                          const Change& change, Sum sum, Precision precision) const {
  const std::size_t length = length_in(precision);
  const PaddedRows factors =
      weights != nullptr ? padded_columns(*weights, length, precision) : PaddedRows(0, 0);
  const std::size_t parts =
      std::bit_floor(std::clamp<std::size_t>(rows.size() * width() * (functions + 3) >> 21U, 1, 16));
  const std::size_t step = block_rows(functions);
  std::vector<PaddedRows> sums;
  for (std::size_t part = 0; part < parts; ++part)
    sums.emplace_back(sum == Sum::none ? 0 : functions, length);

  parallel_for(parts, [&](std::size_t part) {
    const std::size_t end = rows.size() * (part + 1) / parts;
    std::vector<double> values(step * functions);
    std::array<const double*, most_block_rows> all_starts{};
    PaddedRows squares(sum == Sum::squared_rows ? step : 0, width());
    PaddedRows room = room_for(step, precision);
    for (std::size_t first = rows.size() * part / parts; first < end; first += step) {
      const Positions block = rows.subspan(first, std::min(step, end - first));
      const std::span<const double*> starts(all_starts.data(), block.size());
      fetch(block, precision, room, starts.data());
      if (weights != nullptr) multiply_rows(factors, starts, values.data(), precision);
      change(block, values.data());
      if (sum == Sum::none) continue;
      if (sum == Sum::squared_rows) square_rows(starts, squares);
      const double least = precision == Precision::single ? least_float_amount : 0;
      const bool drops = flush_up_to(least, values.data(), block.size() * functions) && functions == 1;
      add_rows(values.data(), drops ? drop_zero_rows(starts, values.data()) : starts, sums[part], precision);
    }
  });

  if (sum == Sum::none) return {};
  arma::mat total(width(), functions);
  for (const PaddedRows& part : sums)
    (precision == Precision::single ? add_as_columns<float> : add_as_columns<double>)(part, total);
  return total;
}

arma::mat DenseRows::lower_scatter(Positions rows, std::span<const double> weights,
                                   Precision precision) const {
  const bool single = precision == Precision::single;
  const std::size_t step = std::min<std::size_t>(single ? 1024 : 256, rows.size());
  arma::mat total(width(), width());
  arma::mat block(single ? 0 : width(), step, arma::fill::none);
  arma::fmat floats(single ? width() : 0, step, arma::fill::none);
  arma::fmat float_sum(floats.n_rows, floats.n_rows);
  for (std::size_t first = 0; first < rows.size(); first += step) {
    const std::size_t count = std::min(step, rows.size() - first);
    visit_rows(rows.subspan(first, count), [&](std::size_t i, const double* row) {
      const double factor = std::sqrt(weights[first + i]);
      single ? scale_to_floats(row, factor, width(), floats.colptr(i))
             : scale_row(row, factor, width(), block.colptr(i));
    });
    if (single) {
      detail::set_outer_products(float_sum.memptr(), width(), floats.memptr(), count);
      std::transform(float_sum.begin(), float_sum.end(), total.begin(), total.begin(), std::plus<double>());
    } else {
      detail::add_outer_products(total, block.memptr(), count);
    }
  }
  return total;
}

// A long sum is made in two halves, unless a second matrix would take much room.
arma::mat DenseRows::scatter(Positions rows, std::span<const double> weights, Precision precision) const {
  const std::size_t parts = width() <= 1024 && rows.size() * width() * width() > 1U << 30U ? 2 : 1;
  std::array<arma::mat, 2> sums;
  parallel_for(parts, [&](std::size_t part) {
    const std::size_t first = rows.size() * part / parts;
    const std::size_t count = rows.size() * (part + 1) / parts - first;
    sums[part] = lower_scatter(rows.subspan(first, count), weights.subspan(first, count), precision);
  });
  if (parts == 2) sums[0] += sums[1];
  detail::mirror_lower(sums[0]);
  return std::move(sums[0]);
}

arma::vec DenseRows::squared_lengths() const {
  arma::vec lengths(size(), arma::fill::none);
  visit_rows(all(), [&](std::size_t i, const double* row) { lengths[i] = squared_length(row, width()); });
  return lengths;
}

std::unique_ptr<RowOperator> DenseRows::select(Positions entries) const {
  PaddedRows kept(size(), entries.size());
  visit_rows(all(), [&](std::size_t i, const double* row) {
    std::transform(entries.begin(), entries.end(), kept[i], [row](std::uint32_t j) { return row[j]; });
  });
  return std::make_unique<CopiedRows>(std::move(kept));
}

const PaddedRows& CopiedRows::rows_in(Precision precision) const {
  if (precision == Precision::full) return rows_;
  return floats_.get([this] {
    PaddedRows pairs(size(), length_in(Precision::single));
    for (std::size_t i = 0; i < size(); ++i) scale_to_floats(rows_[i], 1, width(), pairs[i]);
    return pairs;
  });
}

void CopiedRows::fetch(Positions rows, Precision precision, PaddedRows& /*room*/,
                       const double** starts) const {
  const PaddedRows& stored = rows_in(precision);
  point_at_rows(stored[0], stored.stride(), rows, starts);
}

}  // namespace cleave::solvers
