#include "wrappers.hpp"

#include <cleave/plugin.hpp>

namespace cleave::decisions {
namespace {

class ClassWeights : public Wrapper {
 public:
  explicit ClassWeights(Parameters& parameters)
      : weights_(
            parameters.value({.name = "weights",
                              .type = Parameter::Type::class_numbers,
                              .fallback = "balanced",
                              .range = positive,
                              .words = {"balanced"},
                              .help = "The factor for each class's rows, which is 1 for a class left out; "
                                      "balanced gives all classes the same total"})) {}

  Shape check(const Shape& shape) const override {
    if (weights_.is_map()) {
      Value::Map complete = weights_.map();
      for (const std::string& label : shape.labels) complete.emplace_back(label, 1);
      check_class_numbers("weights", complete, shape);
      if (shape.classes < shape.labels.size())
        throw Infeasible("weights that name classes must come before the wrapper that joins or pairs them");
    }
    Shape weighted = shape;
    weighted.weighted = true;
    return weighted;
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    arma::vec factors = sample.total_weight() / static_cast<double>(sample.classes()) / sample.class_counts();
    for (std::size_t k = 0; k < factors.n_elem && weights_.is_map(); ++k) {
      const Value* named = weights_.find(sample.class_name(static_cast<ClassId>(k)));
      factors[k] = named == nullptr ? 1 : named->number();
    }
    return rest.fit(sample.weighted_by_class(factors));
  }

 private:
  Value weights_;
};

}  // namespace

void add_class_weights(Registrar& registry) {
  registry.add<ClassWeights>("class_weights", "Makes the rows of rare or important classes count more",
                             {.weights = true, .sparse = true});
}

}  // namespace cleave::decisions
