#include "monomials.hpp"

#include <cleave/plugin.hpp>

namespace cleave::polynomial {
namespace {

class Polynomial : public Wrapper {
 public:
  explicit Polynomial(Parameters& parameters)
      : degree_(parameters.count("degree", 2, {1, highest_degree}, "The highest degree of the monomials")) {}

  Shape check(const Shape& shape) const override {
    Shape expanded = shape;
    expanded.features = count_terms(shape.features, degree_);
    return expanded;
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    if (degree_ == 1) return rest.fit(sample);
    const auto map = std::make_shared<const Monomials>(sample.features(), degree_);
    ModelPtr model = expanded_model(map, rest.fit(sample.expanded(map)));
    model->record("polynomial.terms", static_cast<double>(map->outputs()));
    return model;
  }

 private:
  std::size_t degree_;
};

}  // namespace
}  // namespace cleave::polynomial

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::polynomial::Polynomial>(
      "polynomial", "All products of the features up to a degree, for curved boundaries", {.weights = true});
  registry.add_feature_map<cleave::polynomial::Monomials>("polynomial");
}
