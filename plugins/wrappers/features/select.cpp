#include "wrappers.hpp"

#include <cleave/classifier.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>

namespace cleave::features {
namespace {

constexpr std::array<std::size_t, 14> tried_counts{1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000};

// To about ten digits, so that rounding, which differs between routes, breaks no tie.
double coarsened(double ratio) {
  constexpr std::uint64_t step = std::uint64_t{1} << 19U;
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(ratio) + step / 2) / step * step);
}

// Each feature's between-class over its within-class sum of squares: infinite if it varies only between
// classes, and -1 if it is constant.
arma::vec spread_ratios(const Sample& sample) {
  constexpr double negligible = 1e-20;
  const arma::mat factor = sample.between_factor();
  arma::vec between(sample.features());
  for (std::size_t k = 0; k < factor.n_cols; ++k) between += arma::square(factor.col(k));
  const arma::vec within = sample.within_squares();
  arma::vec ratios = sample.total_squares();
  for (std::size_t j = 0; j < ratios.n_elem; ++j) {
    if (ratios[j] == 0) {
      ratios[j] = -1;
    } else if (within[j] <= negligible * between[j]) {
      ratios[j] = HUGE_VAL;
    } else {
      ratios[j] = between[j] <= negligible * within[j] ? 0 : coarsened(between[j] / within[j]);
    }
  }
  return ratios;
}

// The places of the largest values, rising. The earlier of equals wins.
std::vector<std::uint32_t> places_of_largest(const arma::vec& values, std::size_t count) {
  std::vector<double> largest(count);
  std::partial_sort_copy(values.begin(), values.end(), largest.begin(), largest.end(), std::greater());
  const double least = largest.back();
  auto ties = std::count(largest.begin(), largest.end(), least);
  std::vector<std::uint32_t> places;
  for (std::uint32_t j = 0; j < values.n_elem; ++j) {
    if (values[j] > least || (values[j] == least && ties-- > 0)) places.push_back(j);
  }
  return places;
}

// Keeps the features with the best Fisher's criterion, taken one at a time.
class Select : public Wrapper {
 public:
  explicit Select(Parameters& parameters)
      : count_(parameters.count("count", 10, {.low = 1},
                                "How many features to keep; all, if there are no more")) {
    parameters.offer_candidates("count", tried_counts.size());
  }

  Shape check(const Shape& shape) const override {
    Shape kept = shape;
    kept.features = std::min(count_, shape.features);
    return kept;
  }
  std::size_t memory(const Shape& shape) const override {
    return (shape.classes + 8) * shape.features * sizeof(double) + sparse_bytes(shape);
  }

  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const override {
    Value::List counts;
    for (const std::size_t count : tried_counts) {
      counts.emplace_back(std::min(count, sample.features()));
      if (count >= sample.features()) break;
    }
    return counts;
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    if (count_ >= sample.features()) return rest.fit(sample);
    const auto ratios = sample.shared<arma::vec>("select ratios", [&] { return spread_ratios(sample); });
    Affine selection = Affine::selection(sample.features(), places_of_largest(*ratios, count_));
    ModelPtr model = rest.fit(sample.mapped(selection));
    return mapped_model(std::move(selection), std::move(model));
  }

 private:
  std::size_t count_;
};

}  // namespace

void add_select(Registrar& registry) {
  registry.add<Select>("select", "Keeps the features that best part the classes, each taken alone",
                       {.weights = true, .sparse = true});
}

}  // namespace cleave::features
