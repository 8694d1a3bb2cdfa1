#include "criteria.hpp"
#include "eigen.hpp"
#include "frame.hpp"

#include <cleave/dense_limit.hpp>
#include <cleave/entry.hpp>
#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::projections {
namespace {

// The leading eigenvectors of S_t.
class PrincipalComponents : public Wrapper {
 public:
  explicit PrincipalComponents(Parameters& parameters)
      : components_(parameters.value(
            {.name = "components",
             .fallback = "all",
             .range = {0, max_matrix_side, true},
             .words = {"all"},
             .help = "How many directions, or, below 1, the share of the variance to keep"})) {
    parameters.offer_candidates("components", most_rising_counts);
    if (is_count() && components_.number() != std::floor(components_.number())) {
      throw InputError(fmt::format("`components` is {}, which is neither a whole number nor a share below 1",
                                   components_.number()));
    }
  }

  Shape check(const Shape& shape) const override {
    check_scatter_fits(shape);
    Shape projected = shape;
    projected.features = most_components(highest_rank(shape));
    check_dense_fits(shape, projected.features, "directions");
    return projected;
  }
  std::size_t memory(const Shape& shape) const override {
    return Frame::memory(shape, most_components(highest_rank(shape)));
  }

  // Up to half the rows, which inner folds still span.
  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const override {
    return rising_counts(
        std::min<std::size_t>(arma::accu(sample.total_squares() > 0), (sample.size() - 1) / 2));
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    const Frame frame(sample);
    const std::size_t most = most_components(frame.rank());
    // The first quarter costs little more than the first one, so all small counts share a decomposition.
    const std::size_t solved =
        most <= frame.rank() / 4 ? std::min(frame.rank() / 4, (most + 63) / 64 * 64) : frame.rank();
    const auto pairs = frame.base().shared<Eigenpairs>(
        fmt::format("pca {}", solved), [&] { return leading_eigenpairs(frame.total(), solved); });
    const arma::vec shares = arma::cumsum(pairs->values) / arma::accu(frame.base().total_squares());
    const std::size_t count =
        is_share() ? std::min<std::size_t>(most, 1 + arma::accu(shares < components_.number())) : most;

    ModelPtr model = frame.project(pairs->vectors.head_cols(count), Frame::Signs::by_weights, rest);
    model->record("pca.rank", static_cast<double>(frame.rank()));
    model->record("pca.components", static_cast<double>(count));
    model->record("pca.variance_share", std::min(shares(count - 1), 1.0));
    return model;
  }

 private:
  bool is_share() const { return components_.is_number() && components_.number() < 1; }
  bool is_count() const { return components_.is_number() && !is_share(); }

  std::size_t most_components(std::size_t rank) const {
    const std::size_t count = is_count() ? components_.count() : rank;
    require_rank(count, rank);
    return count;
  }

  Value components_;
};

// The leading solutions of S_b w = lambda S_w w, with W' (S_w / N) W = I.
class LdaProjection : public Wrapper {
 public:
  explicit LdaProjection(Parameters& parameters)
      : components_(parameters), shrinkage_(Shrinkage::declare(parameters)) {}

  Shape check(const Shape& shape) const override { return components_.check(shape); }
  std::size_t memory(const Shape& shape) const override { return Frame::memory(shape, shape.classes); }
  Value::List candidates(const std::string& parameter, const Sample& sample) const override {
    return parameter == "shrinkage" ? Shrinkage::candidates(sample) : Components::candidates(sample);
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    return with_pooled_covariance(sample, shrinkage_,
                                  [&](const Sample& described, const Covariance& covariance) {
                                    return project(described, covariance, rest);
                                  });
  }

 private:
  ModelPtr project(const Sample& sample, const Covariance& covariance, const Classifier& rest) const {
    const arma::uvec constant = arma::find(sample.total_squares() == 0);
    arma::mat between = sample.between_factor();
    between.rows(constant).zeros();
    const Eigenpairs pairs = eigenpairs_of_factor(between, covariance.factor);
    // S_t has at least the rank of S_b, so its own matters only if the class means are dependent.
    const std::size_t separating = arma::accu(pairs.values > 1e-8 * std::max(pairs.values(0), 1.0));
    const std::size_t rank = separating + 1 >= sample.classes() ? separating : Frame(sample).rank();
    const std::size_t count = components_.count(sample.classes(), rank);

    arma::mat directions = pairs.vectors.head_cols(count);
    directions.rows(constant).zeros();
    arma::rowvec signs = signs_by_weights(directions);
    prefer_class_order(directions, sample, signs);
    const Affine map = Affine::dense(directions.each_row() % signs, sample.mean());
    ModelPtr model = projected_model(map, rest.fit(sample.mapped(map)));

    model->record("lda_projection.components", static_cast<double>(count));
    const double total = arma::accu(pairs.values);
    for (std::size_t c = 0; c < count && total > 0; ++c) {
      model->record(fmt::format("lda_projection.share_{}", c + 1), pairs.values(c) / total);
    }
    return model;
  }

  Components components_;
  Shrinkage shrinkage_;
};

}  // namespace
}  // namespace cleave::projections

CLEAVE_PLUGIN(registry) {
  using namespace cleave::projections;
  registry.add<PrincipalComponents>("pca", "Projects on the directions of greatest variance",
                                    {.weights = true});
  registry.add<LdaProjection>("lda_projection", "Projects on Fisher's discriminant directions",
                              {.weights = true});
  add_trace_criteria(registry);
}
