#include "wrappers.hpp"

#include <cleave/classifier.hpp>
#include <cleave/errors.hpp>
#include <cleave/sparse_algebra.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace cleave::features {
namespace {

constexpr std::size_t most_tried_components = 16;
// Past this side, a scatter or Gram matrix costs more than a pass over the rows for each component.
constexpr std::size_t largest_worthwhile_matrix = 1024;
// Components are nested, and on moments cost next to nothing, so nearby counts share one solution.
constexpr std::size_t components_solved_together = 8;

// S_t r, in one pass over the rows.
arma::vec scatter_times(const Sample& sample, const arma::vec& direction) {
  const arma::vec mean = sample.mean();
  if (sample.is_sparse()) {
    const SparseRows rows = centred(sample.sparse_rows(), mean);
    return combine_rows(rows, sample.weights() % Affine::dense(direction).apply(rows).t());
  }
  arma::vec product(sample.features());
  arma::vec row(sample.features());
  sample.for_each_block([&](const arma::mat& rows, std::size_t first) {
    for (std::size_t i = 0; i < rows.n_cols; ++i) {
      row = rows.col(i) - mean;
      product += sample.weights()[first + i] * arma::dot(row, direction) * row;
    }
  });
  return product;
}

arma::vec leading_direction(const arma::mat& columns) {
  arma::vec values;
  arma::mat vectors;
  const arma::mat scaled = columns / arma::abs(columns).max();
  if (!arma::eig_sym(values, vectors, arma::mat(scaled.t() * scaled)))
    throw std::runtime_error("the eigenvalues of pls did not converge");
  return arma::normalise(scaled * vectors.tail_cols(1));
}

// The scores are (x - mean)' weights * mixing, where `mixing` is upper triangular.
struct Components {
  arma::mat weights;
  arma::mat mixing;
};

// Each weight vector w is the direction that covaries most with the class indicators Y, once the earlier
// scores are regressed out of X. That needs no deflated X: with M = X'Y and the earlier r and p as R and P,
//   r = w - R P'w,   p = S_t r / r'S_t r,   M <- M - p r'M.
// It stops early if nothing is left that covaries with the classes.
Components solve_components(const Sample& sample, std::size_t count, bool by_moments) {
  const arma::mat scatter = by_moments ? sample.total_scatter() : arma::mat();
  const arma::vec spreads = arma::sqrt(sample.total_squares());
  const arma::vec negligible = 1e-11 * std::sqrt(sample.total_weight()) * spreads;
  arma::mat covariances = sample.centred_means().eval().each_row() % sample.class_counts().t();
  Components found{arma::mat(sample.features(), count), arma::mat(count, count, arma::fill::eye)};
  arma::mat loadings(sample.features(), count);
  std::size_t done = 0;
  for (; done < count; ++done) {
    covariances.rows(arma::find(arma::max(arma::abs(covariances), 1) <= negligible || spreads == 0)).zeros();
    if (covariances.is_zero()) break;
    found.weights.col(done) = leading_direction(covariances);
    found.mixing.col(done) -= arma::vec(found.mixing * (loadings.t() * found.weights.col(done)));
    const arma::vec direction = found.weights * found.mixing.col(done);
    const double most = std::pow(arma::dot(arma::abs(direction), spreads), 2);
    arma::vec product = by_moments ? arma::vec(scatter * direction) : arma::vec();
    // Where large terms cancel, the scatter has lost digits that the rows still hold.
    if (!by_moments || arma::dot(direction, product) < 1e-9 * most)
      product = scatter_times(sample, direction);
    const double squares = arma::dot(direction, product);
    if (!(squares > 1e-24 * most)) break;
    loadings.col(done) = product / squares;
    covariances -= loadings.col(done) * arma::rowvec(direction.t() * covariances);
  }
  // With equal class means, the rest of the chain gets one constant feature.
  if (done == 0) return {arma::zeros(sample.features(), 1), arma::ones(1, 1)};
  return {found.weights.head_cols(done), found.mixing.submat(0, 0, done - 1, done - 1)};
}

// The scores' directions among the coordinates that they were solved in, and among the features.
struct Rotations {
  arma::mat solved;
  arma::mat lifted;
};

Rotations rotations_of(Components components, const std::optional<RowSpan>& span) {
  const arma::mat lifted = span ? span->lift_directions(components.weights) : components.weights;
  for (std::size_t c = 0; c < lifted.n_cols; ++c) {
    // The largest weight is positive. Of weights that differ only by rounding, the first decides.
    const arma::vec sizes = arma::abs(lifted.col(c));
    const arma::uvec largest = arma::find(sizes >= (1 - 1e-8) * sizes.max(), 1);
    if (lifted(largest(0), c) < 0) components.mixing.col(c) *= -1;
  }
  return {components.weights * components.mixing, lifted * components.mixing};
}

// Projects on the partial least squares scores for the centred class indicators.
class PartialLeastSquares : public Wrapper {
 public:
  explicit PartialLeastSquares(Parameters& parameters)
      : components_(
            parameters.count("components", 2, {1, max_matrix_side}, "How many scores to project on")) {
    parameters.offer_candidates("components", most_tried_components);
  }

  Shape check(const Shape& shape) const override {
    require_room(shape.rows, shape.features);
    Shape projected = shape;
    projected.features = components_;
    projected.nonzeros = 0;
    return projected;
  }
  std::size_t memory(const Shape& shape) const override {
    const std::size_t columns = 6 * (components_ + components_solved_together) + 4 * shape.classes;
    const bool forms_matrix = shape.features <= shape.rows || shape.rows <= largest_worthwhile_matrix;
    return (forms_matrix ? 4 * scatter_bytes(shape) : 0) + columns * shape.features * sizeof(double) +
           2 * sparse_bytes(shape);
  }

  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const override {
    // Half the rows, so that the inner folds can hold every count.
    const std::size_t most = std::min({most_tried_components, sample.features(), sample.size() / 2});
    Value::List counts{1};
    for (std::size_t count = 2; count <= most; ++count) counts.emplace_back(count);
    return counts;
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    require_room(sample.size(), sample.features());
    const bool by_moments = std::min(sample.size(), sample.features()) <= largest_worthwhile_matrix;
    const std::optional<RowSpan> span =
        by_moments && sample.is_wide() ? std::optional(sample.span()) : std::nullopt;
    const Sample& base = span ? span->sample() : sample;
    const std::size_t step = by_moments ? components_solved_together : 1;
    const std::size_t solved = std::min((components_ + step - 1) / step * step, base.features());
    const auto rotations = sample.shared<Rotations>(fmt::format("pls {}", solved), [&] {
      return rotations_of(solve_components(base, solved, by_moments), span);
    });

    const std::size_t count = std::min<std::size_t>(components_, rotations->solved.n_cols);
    ModelPtr inner = rest.fit(base.mapped(Affine::dense(rotations->solved.head_cols(count), base.mean())));
    ModelPtr model =
        projected_model(Affine::dense(rotations->lifted.head_cols(count), sample.mean()), std::move(inner));
    model->record("pls.components", static_cast<double>(count));
    return model;
  }

 private:
  void require_room(std::size_t rows, std::size_t features) const {
    const std::size_t most = std::min(features, rows - 1);
    if (components_ <= most) return;
    throw Infeasible(fmt::format("`components` is {}, but the training rows span at most {} dimensions",
                                 components_, most));
  }

  std::size_t components_;
};

}  // namespace

void add_pls(Registrar& registry) {
  registry.add<PartialLeastSquares>("pls", "Projects on the partial least squares scores, as in PLS-DA",
                                    {.weights = true, .sparse = true});
}

}  // namespace cleave::features
