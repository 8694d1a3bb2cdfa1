#include "separability.hpp"

namespace cleave::newton {

ModelPtr SeparabilityTest::fit(const Sample& sample) const {
  return fit_class(solvers::Design::of_any_axes(sample, 0), 1);
}

std::vector<ModelPtr> SeparabilityTest::fit_against_rest(const Sample& sample) const {
  const auto design = solvers::Design::of_any_axes(sample, 0);
  std::vector<ModelPtr> models;
  for (std::size_t k = 0; k < sample.classes(); ++k)
    models.push_back(fit_class(design, static_cast<ClassId>(k)));
  return models;
}

// The message names the classes, since a multiclass wrapper shows the verdicts of all its parts together.
void SeparabilityTest::record_verdict(Model& model, Separability verdict, const Sample& sample,
                                      ClassId second) {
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
