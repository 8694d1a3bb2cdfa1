#include "rules.hpp"

#include <cleave/plugin.hpp>
#include <cleave/routes.hpp>

#include <array>

namespace cleave::multiclass {
namespace {

bool declare_rejection(Parameters& parameters) {
  return parameters.choice<bool>("undecided", {{"resolve", false}, {"reject", true}},
                                 "What to do with a row that no class wins outright");
}

Shape with_two_classes(Shape shape) {
  shape.classes = 2;
  return shape;
}

std::size_t weight_bytes(const Shape& shape, std::size_t functions) {
  // The parts' weights and centres, stacked and folded into the stages before. Sparse rows have no centres.
  return (shape.nonzeros > 0 ? 3 : 4) * functions * shape.features * sizeof(double);
}

class OneVsRest : public Wrapper {
 public:
  explicit OneVsRest(Parameters& parameters) : rejects_(declare_rejection(parameters)) {}

  Shape check(const Shape& shape) const override { return with_two_classes(shape); }
  bool gives_probabilities(const Shape& shape, bool rest_does) const override {
    return rest_does && shape.classes == 2;
  }
  std::size_t memory(const Shape& shape) const override { return weight_bytes(shape, shape.classes); }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    if (sample.classes() == 2) return rest.fit(sample);
    return combined_model(rest.fit_against_rest(sample), std::make_shared<RestRule>(rejects_));
  }

 private:
  bool rejects_;
};

class OneVsOne : public Wrapper {
 public:
  explicit OneVsOne(Parameters& parameters) : rejects_(declare_rejection(parameters)) {}

  Shape check(const Shape& shape) const override { return with_two_classes(shape); }
  bool gives_probabilities(const Shape& shape, bool rest_does) const override {
    return rest_does && shape.classes == 2;
  }
  std::size_t memory(const Shape& shape) const override {
    return route_policy().class_scatter_bytes(shape) +
           weight_bytes(shape, shape.classes * (shape.classes - 1) / 2);
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    if (sample.classes() == 2) return rest.fit(sample);
    const std::vector<std::pair<ClassId, ClassId>> pairs = class_pairs(sample.classes());
    std::vector<ModelPtr> models(pairs.size());
    parallel_for(pairs.size(), [&](std::size_t i) {
      models[i] = rest.fit(sample.select(std::array{pairs[i].first, pairs[i].second}));
    });
    return combined_model(std::move(models), std::make_shared<PairRule>(sample.classes(), rejects_));
  }

 private:
  bool rejects_;
};

}  // namespace
}  // namespace cleave::multiclass

CLEAVE_PLUGIN(registry) {
  using namespace cleave::multiclass;
  registry.add<OneVsRest>(
      "one_vs_rest", "One function for each class against all the others",
      {.weights = true, .defaults = {{cleave::Default::For::many_classes}}, .sparse = true});
  registry.add<OneVsOne>("one_vs_one", "One function for each pair of classes, and a vote",
                         {.weights = true, .sparse = true});
  registry.add_model<RestRule>("one_vs_rest");
  registry.add_model<PairRule>("one_vs_one");
}
