#pragma once

#include "separability.hpp"

#include <cleave/parameters.hpp>

namespace cleave::newton {

// Minimises |Y w - b|^2 over the weights w and the margins b > 0, where Y's rows are t z. It alternates
// w = pinv(Y) b and b <- b + rate (e + |e|), with e = Y w - b. If Y w > 0, w separates the classes. Y'e is
// always 0, so if e <= 0 and e != 0, no w does.
class HoKashyap : public SeparabilityTest {
 public:
  explicit HoKashyap(Parameters& parameters);

  std::size_t memory(const Shape& shape) const override;

 private:
  ModelPtr fit_class(const solvers::Design& design, ClassId second) const override;

  double rate_;
  Value max_iterations_;
  double tolerance_;
};

}  // namespace cleave::newton
