#include "nearest.hpp"

#include <cleave/class_positions.hpp>
#include <cleave/dense_limit.hpp>
#include <cleave/distances.hpp>
#include <cleave/kmeans.hpp>
#include <cleave/plugin.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::nearest {
namespace {

// g_k(x) = -|x - p|^2 / 2 for the nearest of class k's prototypes p. Each class has equally many.
class PrototypeModel : public Model {
 public:
  PrototypeModel(const arma::mat& prototypes, std::size_t per_class)
      : prototypes_(prototypes), per_class_(per_class) {
    if (per_class == 0 || prototypes.n_cols % per_class != 0 || prototypes.n_cols < 2 * per_class) {
      throw InputError("the prototypes do not divide among the classes");
    }
  }
  explicit PrototypeModel(const Value& saved)
      : PrototypeModel(to_matrix(saved.at("prototypes")), saved.at("per_class").count()) {}

  arma::mat scores(const arma::mat& rows) const override {
    check_row_length(rows.n_rows, prototypes_.features());
    arma::mat distances(per_class_, prototypes_.size() / per_class_ * rows.n_cols, arma::fill::none);
    prototypes_.measure_all(rows.memptr(), rows.n_cols, distances.memptr());
    arma::mat result = -0.5 * arma::min(distances, 0);
    result.reshape(prototypes_.size() / per_class_, rows.n_cols);
    return result;
  }

  Value save() const override {
    return Value::Map{{"type", "prototypes"},
                      {"per_class", per_class_},
                      {"prototypes", matrix_value(prototypes_.columns())}};
  }

  Description describe(const std::vector<std::string>& /*classes*/) const override {
    return {fmt::format("The class of the nearest prototype, by Euclidean distance. Each class has {}.",
                        per_class_)};
  }

 private:
  Points prototypes_;
  std::size_t per_class_;
};

class NearestMean : public Classifier {
 public:
  explicit NearestMean(Parameters& parameters)
      : prototypes_(parameters.count("prototypes", 1, {.low = 1},
                                     "Means per class; seeded k-means finds them if there are several")) {}

  void check(const Shape& shape) const override {
    if (prototypes_ == 1) return;
    check_dense_fits(shape, std::min(shape.rows, shape.classes * kmeans_rows(prototypes_)), "rows");
    if (prototypes_ <= shape.rows / shape.classes) return;
    throw Infeasible(fmt::format("{} prototypes for each of {} classes need more than the {} training rows",
                                 prototypes_, shape.classes, shape.rows));
  }

  std::size_t memory(const Shape& shape) const override {
    const std::size_t means = (4 * prototypes_ * shape.classes + 4) * shape.features * sizeof(double);
    return means + (prototypes_ == 1 ? 0 : kmeans_bytes(shape.rows, shape.features, prototypes_));
  }

  ModelPtr fit(const Sample& sample) const override {
    return prototypes_ == 1 ? fit_means(sample) : fit_prototypes(sample);
  }

 private:
  // -|x - m_k|^2 / 2 is m_k'x - |m_k|^2 / 2 and a term that all classes share. Measuring from the median of
  // the means keeps the digits of data far from the origin, even if an outlier drags one mean away.
  static ModelPtr fit_means(const Sample& sample) {
    arma::mat means = sample.class_means();
    arma::vec centre(means.n_rows);
    std::vector<double> values(means.n_cols);
    for (std::size_t j = 0; j < means.n_rows; ++j) {
      for (std::size_t k = 0; k < means.n_cols; ++k) values[k] = means.at(j, k);
      const auto middle = values.begin() + std::ssize(values) / 2;
      std::ranges::nth_element(values, middle);
      centre(j) = *middle;
      const auto [least, most] = std::ranges::minmax(values);
      const bool constant = most - least <= 1e-12 * std::abs(centre(j));
      for (std::size_t k = 0; k < means.n_cols; ++k)
        means.at(j, k) = constant ? 0 : means.at(j, k) - centre(j);
    }
    arma::vec bias = -0.5 * arma::sum(arma::square(means), 0).t();
    if (sample.classes() > 2) return linear_model(Affine::dense(std::move(means), centre, std::move(bias)));
    return linear_model(Affine::dense(means.col(1) - means.col(0), centre, arma::vec{bias(1) - bias(0)}));
  }

  ModelPtr fit_prototypes(const Sample& sample) const {
    std::vector<std::vector<std::uint32_t>> members = class_positions(sample);
    arma::mat prototypes(sample.features(), prototypes_ * sample.classes());
    std::size_t iterations = 0;
    bool converged = true;
    for (std::size_t k = 0; k < members.size(); ++k) {
      if (members[k].size() < prototypes_) {
        throw Infeasible(fmt::format("class {} has {} training rows, too few for {} prototypes",
                                     sample.class_name(static_cast<ClassId>(k)), members[k].size(),
                                     prototypes_));
      }
      const Clustering found =
          kmeans(sample, std::move(members[k]), prototypes_, derive_seed(sample.seed(), k));
      prototypes.cols(k * prototypes_, (k + 1) * prototypes_ - 1) = found.centres;
      iterations = std::max(iterations, found.iterations);
      converged = converged && found.converged;
    }
    auto model = std::make_shared<PrototypeModel>(prototypes, prototypes_);
    model->record("iterations", static_cast<double>(iterations));
    model->record("converged", converged ? "yes" : "no");
    return model;
  }

  std::size_t prototypes_;
};

}  // namespace

void add_nearest_mean(Registrar& registry) {
  // Only its prototypes depend on the order.
  registry.add<NearestMean>("nearest_mean", "The class whose mean, or one of whose prototypes, is closest",
                            {.weights = true, .depends_on_order = true, .sparse = true});
  registry.add_model<PrototypeModel>("prototypes");
}

}  // namespace cleave::nearest
