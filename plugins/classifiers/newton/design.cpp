#include "design.hpp"

#include "products.hpp"

#include <cleave/parallel.hpp>
#include <cleave/scaling.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace cleave::newton {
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

Design::Change copy_columns_of(const arma::mat& amounts) {
  return [&amounts](Positions rows, double* values) {
    for (const std::uint32_t row : rows) {
      for (std::size_t f = 0; f < amounts.n_rows; ++f) *values++ = amounts.at(f, row);
    }
  };
}

}  // namespace

Design::Design(const Sample& sample)
    : sample_(sample),
      span_(sample.is_wide() ? std::optional(sample.span()) : std::nullopt),
      scaling_(standardizing_map(span_ ? span_->sample() : sample)),
      standardized_((span_ ? span_->sample() : sample).mapped(scaling_)),
      rows_(sample.size(), standardized_.features() + 1),
      all_(sample.size()) {
  standardized_.for_each_block([this](const arma::mat& block, std::size_t first) {
    for (std::size_t i = 0; i < block.n_cols; ++i)
      *std::copy_n(block.colptr(i), block.n_rows, rows_[first + i]) = 1;
  });
  std::iota(all_.begin(), all_.end(), 0U);
}

std::size_t Design::memory(const Shape& shape) {
  constexpr std::size_t values_per_class = 8;
  return PaddedRows::bytes(shape.rows,
                           std::min(shape.features, shape.rows) + 1 + values_per_class * shape.classes) +
         (shape.features > shape.rows ? 3 * scatter_bytes(shape) : 0);
}

// The parts depend on the sizes alone, and are added in order, so threads do not change the sum.
arma::mat Design::pass(const arma::mat* weights, std::size_t functions, Positions rows, const Change& change,
                       Sum sum) const {
  const PaddedRows factors = weights != nullptr ? padded_columns(*weights) : PaddedRows(0, 0);
  const std::size_t parts = std::clamp<std::size_t>(rows.size() * width() >> 20U, 1, 16);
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

arma::mat Design::values(const arma::mat& weights) const {
  arma::mat result(weights.n_cols, size(), arma::fill::none);
  const auto keep = [&result](Positions rows, double* values) {
    std::copy_n(values, rows.size() * result.n_rows, result.colptr(rows.front()));
  };
  pass(&weights, weights.n_cols, all_, keep, Sum::none);
  return result;
}

arma::mat Design::sum_rows(const arma::mat& amounts, Positions rows) const {
  return pass(nullptr, amounts.n_rows, rows, copy_columns_of(amounts), Sum::rows);
}

arma::mat Design::sum_squared_rows(const arma::mat& amounts, Positions rows) const {
  return pass(nullptr, amounts.n_rows, rows, copy_columns_of(amounts), Sum::squared_rows);
}

arma::mat Design::sum_changed(const arma::mat& weights, Positions rows, const Change& change) const {
  return pass(&weights, weights.n_cols, rows, change, Sum::rows);
}

arma::mat Design::scatter(Positions rows, std::span<const double> weights) const {
  constexpr std::size_t block_rows = 512;
  arma::mat total(width(), width());
  arma::mat block;
  for (std::size_t first = 0; first < rows.size(); first += block_rows) {
    block.set_size(width(), std::min(block_rows, rows.size() - first));
    for (std::size_t i = 0; i < block.n_cols; ++i) {
      prefetch_row(rows_[rows[std::min(first + i + 8, rows.size() - 1)]], width());
      scale_row(rows_[rows[first + i]], std::sqrt(weights[first + i]), width(), block.colptr(i));
    }
    total += block * block.t();
  }
  return total;
}

ModelPtr Design::model(const arma::mat& weights, Scores scores) const {
  if (!weights.is_finite()) throw std::runtime_error("the solver diverged: a weight is not finite");
  ModelPtr fitted = mapped_model(
      scaling_, linear_model(weights.head_rows(width() - 1), weights.row(width() - 1).t(), scores));
  if (span_) return span_->lift(std::move(fitted));
  const auto constant = std::count(scales().begin(), scales().end(), 0.0);
  if (constant > 0) fitted->record("constant_features", static_cast<double>(constant));
  return fitted;
}

void Design::trace(const arma::mat& weights, ClassId first_class, std::size_t iteration,
                   double criterion) const {
  if (sample_.trace() == nullptr) return;
  arma::mat directions = scaling_.pull_back(weights.head_rows(width() - 1));
  if (span_) directions = span_->lift_directions(directions);
  for (std::size_t f = 0; f < weights.n_cols; ++f) {
    (*sample_.trace())({.function = sample_.class_name(first_class + static_cast<ClassId>(f)),
                        .iteration = iteration,
                        .criterion = criterion,
                        .weights = {directions.colptr(f), directions.n_rows},
                        .bias = weights(width() - 1, f) - arma::dot(directions.col(f), sample_.mean())});
  }
}

std::vector<ModelPtr> TwoClassMethod::fit_against_rest(const Sample& sample) const {
  const Design design(sample);
  std::vector<ModelPtr> models;
  for (std::size_t k = 0; k < sample.classes(); ++k)
    models.push_back(fit_class(design, static_cast<ClassId>(k)));
  return models;
}

arma::rowvec class_signs(const Design& design, ClassId second) {
  const std::vector<ClassId>& labels = design.standardized().labels();
  arma::rowvec signs(labels.size(), arma::fill::none);
  std::transform(labels.begin(), labels.end(), signs.begin(),
                 [second](ClassId k) { return k == second ? 1 : -1; });
  return signs;
}

// The message names the classes, since a multiclass wrapper shows the verdicts of all its parts together.
void record_verdict(Model& model, Separability verdict, const Design& design, ClassId second) {
  const Sample& sample = design.standardized();
  const bool is_pair = sample.classes() == 2 && sample.class_members(0).size() == 1;
  const std::string sides =
      sample.class_name(second) + " against " + (is_pair ? sample.class_name(0) : "the rest");
  switch (verdict) {
    case Separability::separable:
      model.record("separability", "separable");
      return model.attention(sides + " is linearly separable");
    case Separability::not_separable:
      model.record("separability", "not separable");
      return model.attention(sides + " is not linearly separable");
    case Separability::undecided:
      model.record("separability", "undecided");
      return model.attention(sides + " needs more `iterations` for a verdict on separability");
  }
}

}  // namespace cleave::newton
