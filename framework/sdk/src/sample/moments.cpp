#include "sample/moments.hpp"

#include "numerics/blas.hpp"
#include "numerics/loops.hpp"
#include "sample/scatter.hpp"

#include <cleave/parallel.hpp>
#include <cleave/routes.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::detail {
namespace {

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

// Welford's update over the listed cells, which leaves a constant exactly constant, and then the zeros at
// once.
void summarize_sparse_class(const SparseRows& table, std::span<const RowId> rows, const Labelling& labelling,
                            std::size_t k, Summary& summary) {
  double* means = summary.means.colptr(k);
  double* squares = summary.squares.colptr(k);
  std::vector<double> listed(table.columns());
  double count = 0;
  for (const RowId id : rows) {
    const double weight = labelling.weight(id);
    const SparseRows::Row row = table[id];
    count += weight;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::uint32_t j = row.columns[at];
      const double deviation = row.values[at] - means[j];
      means[j] += deviation * (weight / (listed[j] += weight));
      squares[j] += weight * deviation * (row.values[at] - means[j]);
    }
  }
  summary.counts[k] = count;
  for (std::size_t j = 0; j < listed.size() && count > 0; ++j) {
    const double share = listed[j] / count;
    squares[j] += share * (count - listed[j]) * means[j] * means[j];
    means[j] = share * means[j] + (table.shift().empty() ? 0 : table.shift()[j]);
  }
}

Summary summarize_sparse(const SparseRows& table, std::span<const RowId> rows, const Labelling& labelling) {
  std::vector<std::vector<RowId>> members(labelling.classes);
  for (const RowId row : rows) members[labelling(row)].push_back(row);
  Summary summary(table.columns(), labelling.classes);
  parallel_for(members.size(),
               [&](std::size_t k) { summarize_sparse_class(table, members[k], labelling, k, summary); });
  return summary;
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
  if (const SparseRows* table = source.sparse()) return summarize_sparse(*table, rows, labelling);
  return reduce_rows(
      rows, summary_chunk(source, labelling),
      [&](std::span<const RowId> part) { return summarize_chunk(source, part, labelling); },
      [](Summary& into, const Summary& other) { into.merge(other); });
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
