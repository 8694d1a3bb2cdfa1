#include "sample/moments.hpp"

#include "numerics/blas.hpp"
#include "numerics/loops.hpp"
#include "numerics/qr.hpp"

#include <cleave/parallel.hpp>
#include <cleave/routes.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace cleave::detail {
namespace {

// Halves the rows down to chunks, in parallel. The tree depends only on the rows, so the rounding does too.
template <class Compute, class Merge>
auto reduce_rows(std::span<const RowId> rows, std::size_t chunk, const Compute& compute, const Merge& merge)
    -> decltype(compute(rows)) {
  if (rows.size() <= chunk) return compute(rows);
  const std::array halves{rows.first(rows.size() / 2), rows.subspan(rows.size() / 2)};
  std::array<std::optional<decltype(compute(rows))>, 2> results;
  parallel_for(2, [&](std::size_t i) { results[i] = reduce_rows(halves[i], chunk, compute, merge); });
  merge(*results[0], *results[1]);
  return std::move(*results[0]);
}

CLEAVE_VECTORIZED void add_deviations(const double* __restrict rows, const ClassId* classes,
                                      const double* weights, std::size_t count, std::size_t size,
                                      const double* __restrict origins, double* __restrict sums,
                                      double* __restrict squares) {
  for (std::size_t i = 0; i < count; ++i, rows += size) {
    const std::size_t column = static_cast<std::size_t>(classes[i]) * size;
    const double weight = weights[i];
    for (std::size_t j = 0; j < size; ++j) {
      const double deviation = rows[j] - origins[column + j];
      sums[column + j] += weight * deviation;
      squares[column + j] += weight * deviation * deviation;
    }
  }
}

CLEAVE_VECTORIZED void merge_moments(double share, double weight, const double* __restrict other_means,
                                     const double* __restrict other_squares, std::size_t size,
                                     double* __restrict means, double* __restrict squares) {
  for (std::size_t j = 0; j < size; ++j) {
    const double shift = other_means[j] - means[j];
    means[j] += share * shift;
    squares[j] += other_squares[j] + weight * shift * shift;
  }
}

// One pass, measuring from each class's first row. A constant feature comes out exactly constant.
Summary summarize_chunk(const Source& source, std::span<const RowId> rows, const Labelling& labelling) {
  const std::size_t size = source.features();
  Summary summary(size, labelling.classes);
  arma::mat sums(size, labelling.classes);
  std::vector<ClassId> classes;
  std::vector<double> weights;
  visit_blocks(source, rows, std::max<std::size_t>(block_rows(size) / 4, 1),
               [&](const arma::mat& block, std::size_t first) {
                 classes.resize(block.n_cols);
                 weights.resize(block.n_cols);
                 for (std::size_t i = 0; i < block.n_cols; ++i) {
                   const ClassId k = classes[i] = labelling(rows[first + i]);
                   if (summary.counts[k] == 0) std::copy_n(block.colptr(i), size, summary.means.colptr(k));
                   summary.counts[k] += weights[i] = labelling.weight(rows[first + i]);
                 }
                 add_deviations(block.memptr(), classes.data(), weights.data(), block.n_cols, size,
                                summary.means.memptr(), sums.memptr(), summary.squares.memptr());
               });
  for (std::size_t k = 0; k < labelling.classes; ++k) {
    for (std::size_t j = 0; j < size && summary.counts[k] > 0; ++j) {
      const double shift = sums.at(j, k) / summary.counts[k];
      summary.means.at(j, k) += shift;
      summary.squares.at(j, k) = std::max(summary.squares.at(j, k) - shift * sums.at(j, k), 0.0);
    }
  }
  return summary;
}

// 256 products of integers up to 255 add up to less than 2^24, and so are exact in single precision.
constexpr std::size_t product_rows = 256;

CLEAVE_VECTORIZED void centre_in_place(double* __restrict row, const double* __restrict centre, double scale,
                                       std::size_t size) {
  for (std::size_t j = 0; j < size; ++j) row[j] = scale * (row[j] - centre[j]);
}

// Calls visit(block) on rows less their centres, each times the root of its weight.
template <class Visit>
void visit_residuals(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                     const arma::mat& centres, const Visit& visit) {
  visit_blocks(source, rows, product_rows, [&](arma::mat& block, std::size_t first) {
    for (std::size_t i = 0; i < block.n_cols; ++i) {
      const RowId row = rows[first + i];
      const double scale = labelling.is_weighted() ? std::sqrt(labelling.weight(row)) : 1;
      centre_in_place(block.colptr(i), centres.colptr(labelling(row)), scale, block.n_rows);
    }
    visit(block);
  });
}

arma::mat scatter_chunk(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                        const arma::mat& centres) {
  arma::mat scatter(source.features(), source.features(), arma::fill::zeros);
  visit_residuals(source, rows, labelling, centres,
                  [&](const arma::mat& block) { add_outer_products(scatter, block.memptr(), block.n_cols); });
  return scatter;
}

CLEAVE_VECTORIZED void centre_as_floats(const double* __restrict row, const double* __restrict centre,
                                        std::size_t size, float* __restrict out) {
  for (std::size_t j = 0; j < size; ++j) out[j] = static_cast<float>(row[j] - centre[j]);
}

CLEAVE_VECTORIZED void add_lower_floats(const float* __restrict part, std::size_t side, double weight,
                                        double* __restrict sum) {
  for (std::size_t j = 0; j < side; ++j) {
    for (std::size_t i = j * side + j; i < (j + 1) * side; ++i) sum[i] += weight * part[i];
  }
}

// Products are exact only before they are weighted, so each block holds rows of one weight.
arma::mat integer_scatter_chunk(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                                const arma::mat& centres) {
  const std::size_t size = source.features();
  arma::mat scatter(size, size, arma::fill::zeros);
  arma::fmat centred(size, product_rows, arma::fill::none);
  arma::fmat products(size, size, arma::fill::none);
  while (!rows.empty()) {
    const double weight = labelling.weight(rows.front());
    const std::span<const RowId> most = rows.first(std::min(product_rows, rows.size()));
    const std::span<const RowId> part(
        most.begin(), std::ranges::find_if(most, [&](RowId row) { return labelling.weight(row) != weight; }));
    rows = rows.subspan(part.size());
    visit_blocks(source, part, 32, [&](const arma::mat& block, std::size_t first) {
      for (std::size_t i = 0; i < block.n_cols; ++i) {
        centre_as_floats(block.colptr(i), centres.colptr(labelling(part[first + i])), size,
                         centred.colptr(first + i));
      }
    });
    set_outer_products(products.memptr(), size, centred.memptr(), part.size());
    add_lower_floats(products.memptr(), size, weight, scatter.memptr());
  }
  return scatter;
}

// The rows in runs of equal weight, if they suit single precision and the runs are long enough. Else none.
std::vector<RowId> runs_for_floats(const Source& source, std::span<const RowId> rows,
                                   const Labelling& labelling) {
  const RoutePolicy& policy = route_policy();
  if (!source.has_small_integers() || source.features() < policy.float_features ||
      rows.size() < policy.float_rows)
    return {};
  std::vector<RowId> sorted(rows.begin(), rows.end());
  if (!labelling.is_weighted()) return sorted;
  std::ranges::stable_sort(sorted, {}, [&](RowId row) { return labelling.weight(row); });
  std::size_t runs = 1;
  for (std::size_t i = 1; i < sorted.size(); ++i)
    runs += static_cast<std::size_t>(labelling.weight(sorted[i]) != labelling.weight(sorted[i - 1]));
  if (sorted.size() < runs * policy.float_rows) sorted.clear();
  return sorted;
}

void add_lower(arma::mat& sum, const arma::mat& lower) {
  const std::size_t side = sum.n_rows;
  if (side <= 64) return add_scaled(sum.memptr(), lower.memptr(), 1, sum.n_elem);
  for (std::size_t j = 0; j < side; ++j) add_scaled(sum.colptr(j) + j, lower.colptr(j) + j, 1, side - j);
}

// Rows that stay in cache, but are enough to be worth a summary of their own.
std::size_t summary_chunk(const Source& source, const Labelling& labelling) {
  return std::max(16 * labelling.classes, route_policy().summary_cells / (source.features() + 1));
}

void merge_with_scatter(Moments& into, const Moments& other) {
  const Summary before = into.summary;
  into.summary.merge(other.summary);
  ScatterSum sum(before.means.n_rows);
  sum.add_scatter(std::move(into.lower_scatter));
  sum.add_scatter(other.lower_scatter);
  sum.add_shifts(before, into.summary);
  sum.add_shifts(other.summary, into.summary);
  into.lower_scatter = sum.finish();
}

}  // namespace

void Summary::merge(const Summary& other) {
  for (std::size_t k = 0; k < counts.n_elem; ++k)
    merge_class(k, other.counts[k], other.means.colptr(k), other.squares.colptr(k));
}

void Summary::merge_class(std::size_t k, double count, const double* other_means,
                          const double* other_squares) {
  if (count == 0) return;
  const double share = count / (counts[k] + count);
  merge_moments(share, counts[k] * share, other_means, other_squares, means.n_rows, means.colptr(k),
                squares.colptr(k));
  counts[k] += count;
}

Summary summarize(const Source& source, std::span<const RowId> rows, const Labelling& labelling) {
  return reduce_rows(
      rows, summary_chunk(source, labelling),
      [&](std::span<const RowId> part) { return summarize_chunk(source, part, labelling); },
      [](Summary& into, const Summary& other) { into.merge(other); });
}

arma::mat lower_scatter(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                        const Summary& summary) {
  const std::size_t size = source.features();
  note_route(Route::rows_multiplied, rows.size());
  const std::vector<RowId> runs = runs_for_floats(source, rows, labelling);
  const bool exact_in_floats = !runs.empty();
  if (exact_in_floats) rows = runs;
  const arma::mat centres = exact_in_floats ? arma::mat(arma::round(summary.means)) : summary.means;
  const auto compute = [&](std::span<const RowId> part) {
    return (exact_in_floats ? integer_scatter_chunk : scatter_chunk)(source, part, labelling, centres);
  };
  arma::mat scatter = reduce_rows(rows, std::max<std::size_t>(8192, 4 * size), compute, add_lower);
  if (exact_in_floats) {
    note_route(Route::single_precision);
    // From the rounded means to the true ones, which are at most 1/2 away.
    arma::mat shifts = summary.means - centres;
    shifts.each_row() %= arma::sqrt(summary.counts).t();
    add_outer_products(scatter, shifts.memptr(), shifts.n_cols, -1);
  }
  return scatter;
}

void add_rows_to_root(arma::mat& root, const Source& source, std::span<const RowId> rows,
                      const Labelling& labelling, const arma::mat& centres) {
  note_route(Route::rows_multiplied, rows.size());
  visit_residuals(source, rows, labelling, centres,
                  [&](const arma::mat& block) { extend_root(root, block.t()); });
}

bool suits_one_pass(const Source& source, std::size_t rows, const Labelling& labelling) {
  const RoutePolicy& policy = route_policy();
  return source.features() <= policy.one_pass_features && labelling.classes <= policy.one_pass_classes &&
         rows > policy.one_pass_chunks * summary_chunk(source, labelling);
}

Moments one_pass_moments(const Source& source, std::span<const RowId> rows, const Labelling& labelling) {
  note_route(Route::one_pass);
  const auto compute = [&](std::span<const RowId> part) {
    Summary summary = summarize_chunk(source, part, labelling);
    arma::mat scatter = lower_scatter(source, part, labelling, summary);
    return Moments{std::move(summary), std::move(scatter)};
  };
  return reduce_rows(rows, summary_chunk(source, labelling), compute, merge_with_scatter);
}

void ScatterSum::add_shifts(const Summary& part, const Summary& whole) {
  for (std::size_t k = 0; k < part.counts.n_elem; ++k)
    add_shift(part.counts[k], part.means.colptr(k), whole.means.colptr(k));
}

void ScatterSum::add_scatter(const arma::mat& lower) {
  if (sum_.is_empty()) {
    sum_ = lower;
  } else {
    add_lower(sum_, lower);
  }
}

void ScatterSum::add_scatter(arma::mat&& lower) {
  if (!sum_.is_empty()) return add_lower(sum_, lower);
  sum_ = std::move(lower);
}

void ScatterSum::add_shift(double count, const double* mean, const double* union_mean) {
  if (count == 0 || std::equal(mean, mean + features_, union_mean)) return;
  const double root = std::sqrt(count);
  shifts_.resize(shifts_.size() + features_);
  double* shift = shifts_.data() + shifts_.size() - features_;
  for (std::size_t j = 0; j < features_; ++j) shift[j] = root * (mean[j] - union_mean[j]);
}

arma::mat ScatterSum::finish() {
  if (sum_.is_empty()) sum_.zeros(features_, features_);
  add_outer_products(sum_, shifts_.data(), shifts_.size() / features_);
  return std::move(sum_);
}

}  // namespace cleave::detail
