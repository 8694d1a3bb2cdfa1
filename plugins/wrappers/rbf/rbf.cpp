#include <cleave/dense_limit.hpp>
#include <cleave/distances.hpp>
#include <cleave/kmeans.hpp>
#include <cleave/plugin.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

// y_i = exp(-gamma |x - c_i|^2)
class GaussianBasis : public FeatureMap {
 public:
  GaussianBasis(const arma::mat& centres, double gamma) : centres_(centres), gamma_(gamma) {}
  explicit GaussianBasis(const Value& saved)
      : GaussianBasis(to_matrix(saved.at("centers")), saved.at("gamma").number()) {}

  std::size_t inputs() const override { return centres_.features(); }
  std::size_t outputs() const override { return centres_.size(); }

  void apply(const double* rows, std::size_t count, double* out) const override {
    centres_.measure_all(rows, count, out);
    std::transform(out, out + count * outputs(), out,
                   [this](double square) { return std::exp(-gamma_ * square); });
  }

  Value save() const override {
    return Value::Map{{"type", "rbf"}, {"gamma", gamma_}, {"centers", matrix_value(centres_.columns())}};
  }

  std::vector<std::string> names(const std::vector<std::string>& /*input_names*/) const override {
    std::vector<std::string> result;
    for (std::size_t i = 1; i <= outputs(); ++i) result.push_back(fmt::format("rbf{}", i));
    return result;
  }

 private:
  Points centres_;
  double gamma_;
};

// 1 / (2 s^2), where s^2 is the mean squared distance from a centre to the next, so that neighbouring
// functions overlap. Centres that all coincide take the rows' variance instead.
double overlapping_gamma(const arma::mat& centres, const Sample& sample) {
  const Points points(centres);
  std::vector<double> distances(centres.n_cols);
  double spacing = 0;
  for (std::size_t c = 0; c < centres.n_cols; ++c) {
    points.measure_all(centres.colptr(c), 1, distances.data());
    double next = HUGE_VAL;
    for (const double distance : distances) next = distance > 0 ? std::min(next, distance) : next;
    spacing += next / static_cast<double>(centres.n_cols);
  }
  if (std::isinf(spacing)) spacing = arma::accu(sample.total_squares()) / sample.total_weight();
  return spacing > 0 ? 0.5 / spacing : 1;
}

class Rbf : public Wrapper {
 public:
  explicit Rbf(Parameters& parameters)
      : centres_(parameters.value(
            {.name = "centers",
             .type = Parameter::Type::integer,
             .fallback = "auto",
             .range = {.low = 1, .high = max_matrix_side},
             .words = {"auto"},
             .help = "How many basis functions; auto is twice the root of the rows, at most 200"})),
        gamma_(parameters.value(
            {.name = "gamma",
             .fallback = "auto",
             .range = positive,
             .words = {"auto"},
             .help = "Each function is exp(-gamma |x - centre|^2); auto fits the centres' spacing"})) {}

  Shape check(const Shape& shape) const override {
    Shape mapped = shape;
    mapped.features = centre_count(shape.rows);
    check_dense_fits(shape, std::min(shape.rows, kmeans_rows(mapped.features)), "rows");
    if (mapped.features <= shape.rows) return mapped;
    throw Infeasible(
        fmt::format("rbf has {} centers, but there are only {} training rows", mapped.features, shape.rows));
  }

  std::size_t memory(const Shape& shape) const override {
    const std::size_t count = centre_count(shape.rows);
    const std::size_t basis = 2 * (count + Points::panel_size) * shape.features * sizeof(double);
    return kmeans_bytes(shape.rows, shape.features, count) + basis;
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    const std::size_t count = centre_count(sample.size());
    const auto clustering = sample.shared<Clustering>(fmt::format("rbf {}", count), [&] {
      std::vector<std::uint32_t> positions(sample.size());
      std::iota(positions.begin(), positions.end(), 0U);
      return kmeans(sample, std::move(positions), count, sample.seed());
    });
    const double gamma =
        gamma_.is_number() ? gamma_.number() : overlapping_gamma(clustering->centres, sample);
    const auto basis = std::make_shared<GaussianBasis>(clustering->centres, gamma);

    ModelPtr model = expanded_model(basis, rest.fit(sample.expanded(basis)));
    model->record("rbf.centers", static_cast<double>(count));
    model->record("rbf.gamma", gamma);
    model->record("rbf.iterations", static_cast<double>(clustering->iterations));
    model->record("rbf.converged", clustering->converged ? "yes" : "no");
    return model;
  }

 private:
  std::size_t centre_count(std::size_t rows) const {
    if (centres_.is_number()) return centres_.count();
    return std::min(
        {rows, static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(rows))), std::size_t{200}});
  }

  Value centres_;
  Value gamma_;
};

}  // namespace
}  // namespace cleave

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::Rbf>("rbf", "Gaussian basis functions at seeded k-means centres",
                            {.weights = true, .depends_on_order = true});
  registry.add_feature_map<cleave::GaussianBasis>("rbf");
}
