#pragma once

#include <cleave/design.hpp>

namespace cleave::newton {

enum class Separability { separable, not_separable, undecided };

// A two-class method without a penalty, which ends in a verdict. It shares one Design among its fits of each
// class against the rest.
class SeparabilityTest : public Classifier {
 public:
  bool two_classes_only() const final { return true; }
  // Without the scatter, nothing shows whether a direction is being lost to rounding.
  void check(const Shape& shape) const final { check_scatter_fits(shape); }
  ModelPtr fit(const Sample& sample) const final;
  std::vector<ModelPtr> fit_against_rest(const Sample& sample) const final;

 protected:
  virtual ModelPtr fit_class(const solvers::Design& design, ClassId second) const = 0;

  // For the memory estimate: without a penalty, the design holds sparse rows in full.
  static Shape in_full(Shape shape) {
    shape.nonzeros = 0;
    return shape;
  }
  static void record_verdict(Model& model, Separability verdict, const Sample& sample, ClassId second);
};

}  // namespace cleave::newton
