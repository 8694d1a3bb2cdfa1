#include "numerics/loops.hpp"
#include "solvers/byte_rows.hpp"
#include "solvers/conditioning.hpp"
#include "solvers/dense_rows.hpp"
#include "solvers/listed_rows.hpp"
#include "solvers/sparse_scaling.hpp"

#include <cleave/design.hpp>
#include <cleave/scaling.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>
#include <stdexcept>

namespace cleave::solvers {
namespace {

void fill_scaled(const Sample& sample, const Affine& scaling, PaddedRows& rows) {
  sample.for_each_block([&](const arma::mat& block, std::size_t first) {
    for (std::size_t i = 0; i < block.n_cols; ++i) {
      detail::centre_and_scale(block.colptr(i), scaling.centre().memptr(), scaling.weights().memptr(),
                               block.n_rows, 1, rows[first + i]);
      rows[first + i][block.n_rows] = 1;
    }
  });
}

Affine identity_map(std::size_t features) {
  return Affine::diagonal(arma::ones(features), arma::zeros(features));
}

// Weights of z as functions of all the `inputs`, of which z has these `features`.
Affine functions_of_all(const arma::mat& weights, const Affine& scaling, const arma::uvec& features,
                        std::size_t inputs) {
  const arma::mat& scales = scaling.weights();
  const arma::vec& centres = scaling.centre();
  arma::mat directions(inputs, weights.n_cols);
  arma::vec at_centre(weights.n_cols);
  arma::vec sizes(weights.n_cols);  // of the terms of that
  for (std::size_t f = 0; f < weights.n_cols; ++f) {
    for (std::size_t j = 0; j < features.n_elem; ++j) {
      const double weight = directions.at(features[j], f) = weights.at(j, f) * scales[j];
      if (centres[j] == 0) continue;
      at_centre[f] += weight * centres[j];
      sizes[f] += std::abs(weight * centres[j]);
    }
  }
  const arma::vec offset = weights.tail_rows(1).t();
  // A centre for each class would double the size of the models, and is needed only far from the origin.
  constexpr double largest_cancelled_sum = 1024;
  if (sizes.max() <= largest_cancelled_sum)
    return Affine::dense(std::move(directions), {}, offset - at_centre);
  arma::vec centre(inputs);
  centre(features) = centres;
  return Affine::dense(std::move(directions), std::move(centre), offset);
}

std::size_t bytes_beside_rows(const Shape& shape, std::size_t width, std::size_t functions) {
  constexpr std::size_t per_row_and_function = 9;
  constexpr std::size_t per_row = 16;
  constexpr std::size_t copies_of_weights = 32;  // a pass has up to 16 partial sums
  return sizeof(double) * (shape.rows * (per_row_and_function * functions + per_row) +
                           copies_of_weights * functions * (width + 8) + 4 * functions * shape.features);
}

// Rows, and the two copies that scaling them makes; a solver's matrices; and a pass's partial sums.
std::size_t bytes_of_sparse(const Shape& shape, std::size_t functions) {
  Shape with_ones = shape;
  const std::size_t cells = with_ones.nonzeros += shape.rows;
  const std::size_t width = std::min(shape.features, shape.nonzeros) + 1;
  return 3 * sparse_bytes(with_ones) +
         sizeof(double) *
             (shape.rows * (6 * functions + 16) + functions * (12 * width + std::min(cells / 8, 16 * width)) +
              shape.features * (functions + 6));
}

}  // namespace

Design::Design(Sample sparse) : sample_(std::move(sparse)), scaling_(identity_map(0)) {
  SparseScaling scaled(sample_);
  features_ = std::move(scaled.features);
  scales_ = scaled.scales;
  scaling_ = Affine::diagonal(std::move(scaled.scales), std::move(scaled.centres));
  rows_ = std::make_shared<ListedRows>(SparseRows(scales_.n_elem + 1, std::move(scaled.cells)));
}

Design::Design(Sample sample, std::optional<RowSpan> span, std::optional<Affine> whitening)
    : sample_(std::move(sample)),
      span_(std::move(span)),
      whitening_(std::move(whitening)),
      scaling_(whitening_ ? identity_map(whitening_->outputs())
                          : standardizing_map(span_ ? span_->sample() : sample_)) {
  Sample source = span_ ? span_->sample() : sample_;
  if (whitening_) source = source.mapped(*whitening_);
  rows_ = ByteRows::of(source, scaling_);  // small integers have no far outliers
  is_standardized_ = true;
  if (!rows_) {
    PaddedRows scaled(source.size(), source.features() + 1);
    fill_scaled(source, scaling_, scaled);
    if (std::optional<Affine> wider = scaling_of_the_bulk(scaled, scaling_)) {
      scaling_ = std::move(*wider);
      fill_scaled(source, scaling_, scaled);
      is_standardized_ = false;
    }
    rows_ = std::make_shared<CopiedRows>(std::move(scaled));
  }
  scales_ = scaling_.weights();
  if (whitening_) scales_ %= arma::sqrt(arma::sum(arma::square(whitening_->weights()), 0)).t();
}

Design Design::of_features(const Sample& sample) {
  return sample.is_sparse() ? Design(sample) : Design(sample, std::nullopt, std::nullopt);
}

Design Design::of_any_axes(const Sample& sample, double ridge) {
  if (sample.is_sparse() && ridge > 0) return Design(sample);
  std::optional<RowSpan> span = sample.is_wide() ? std::optional(sample.span()) : std::nullopt;
  std::optional<Affine> whitening = whitening_if_needed(span ? span->sample() : sample, ridge);
  return {sample, std::move(span), std::move(whitening)};
}

std::size_t Design::memory_of_features(const Shape& shape, std::size_t functions) {
  if (shape.nonzeros > 0) return bytes_of_sparse(shape, functions);
  return PaddedRows::bytes(shape.rows, shape.features + 1) +
         bytes_beside_rows(shape, shape.features + 1, functions);
}

std::size_t Design::memory_of_any_axes(const Shape& shape, std::size_t functions) {
  if (shape.nonzeros > 0) return bytes_of_sparse(shape, functions);
  const std::size_t squares =
      shape.features > shape.rows ? 4 : 3;  // for the span, or the test of conditioning
  const std::size_t width = std::min(shape.features, shape.rows) + 1;
  return PaddedRows::bytes(shape.rows, width) + PaddedRows::bytes(shape.rows, (width + 1) / 2) +
         squares * scatter_bytes(shape) + bytes_beside_rows(shape, width, functions);
}

Affine Design::functions(const arma::mat& weights) const {
  if (!weights.is_finite()) throw std::runtime_error("the solver diverged: a weight is not finite");
  if (features_) return functions_of_all(weights, scaling_, *features_, sample_.features());
  const std::size_t features = weights.n_rows - 1;
  arma::mat directions = weights.head_rows(features);
  directions.each_col() %= scaling_.weights();
  Affine map = Affine::dense(std::move(directions), scaling_.centre(), weights.row(features).t());
  if (whitening_) return map.after(*whitening_);
  return map;
}

Affine Design::lifted(const Affine& map) const {
  if (!span_) return map;
  return Affine::dense(span_->lift_directions(map.weights()), sample_.mean(),
                       map.apply(arma::zeros(map.inputs())));
}

ModelPtr Design::model(const arma::mat& weights, Scores scores) const {
  ModelPtr fitted = linear_model(functions(weights), scores);
  if (span_) return span_->lift(std::move(fitted));
  const arma::uword constant =
      sample_.features() - (whitening_ ? arma::accu(sample_.total_squares() != 0) : arma::accu(scales_ != 0));
  if (constant > 0) fitted->record("constant_features", static_cast<double>(constant));
  return fitted;
}

std::vector<ModelPtr> Design::models(std::span<const arma::mat> weights, Scores scores) const {
  std::vector<ModelPtr> fitted;
  if (!span_ || weights.size() < 2) {
    for (const arma::mat& each : weights) fitted.push_back(model(each, scores));
    return fitted;
  }
  // Leaving the span takes a pass over the rows, which they all share.
  const std::size_t count = weights.front().n_cols;
  arma::mat joined(rows_->width(), weights.size() * count);
  for (std::size_t m = 0; m < weights.size(); ++m) joined.cols(m * count, (m + 1) * count - 1) = weights[m];
  const Affine all = lifted(functions(joined));
  for (std::size_t m = 0; m < weights.size(); ++m) {
    const arma::span own(m * count, (m + 1) * count - 1);
    fitted.push_back(
        linear_model(Affine::dense(all.weights().cols(own), all.centre(), all.offset()(own)), scores));
  }
  return fitted;
}

void Design::trace(const arma::mat& weights, ClassId first_class, std::size_t iteration,
                   double criterion) const {
  if (sample_.trace() == nullptr) return;
  const Affine map = lifted(functions(weights));
  const arma::vec biases = map.apply(arma::zeros(map.inputs()));
  for (std::size_t f = 0; f < weights.n_cols; ++f) {
    (*sample_.trace())({.function = sample_.class_name(first_class + static_cast<ClassId>(f)),
                        .iteration = iteration,
                        .criterion = criterion,
                        .weights = {map.weights().colptr(f), map.inputs()},
                        .bias = biases[f]});
  }
}

}  // namespace cleave::solvers
