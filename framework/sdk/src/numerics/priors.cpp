#include <cleave/errors.hpp>
#include <cleave/priors.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cleave {

void check_class_numbers(const std::string& parameter, const Value& numbers, const Shape& shape) {
  for (const auto& entry : numbers.map()) {
    if (std::find(shape.labels.begin(), shape.labels.end(), entry.first) != shape.labels.end()) continue;
    throw Infeasible(fmt::format("{} names the class '{}', but the classes are {}", parameter, entry.first,
                                 fmt::join(shape.labels, ", ")));
  }
  for (const std::string& label : shape.labels) {
    if (numbers.find(label) == nullptr)
      throw Infeasible(fmt::format("{} lacks the class '{}'", parameter, label));
  }
}

Priors Priors::declare(Parameters& parameters) {
  return Priors(parameters.value({.name = "priors",
                                  .type = Parameter::Type::class_numbers,
                                  .fallback = "empirical",
                                  .range = positive,
                                  .words = {"empirical", "equal"},
                                  .help = "The classes' prior probabilities: their shares of the training "
                                          "rows, equal, or a weight for each"}));
}

void Priors::check(const Shape& shape) const {
  if (value_.is_map()) check_class_numbers("priors", value_, shape);
}

arma::vec Priors::log_priors(const Sample& sample) const {
  arma::vec weights = sample.class_counts();
  if (value_.is_word("equal")) weights.ones();
  if (value_.is_map()) {
    weights.zeros();
    for (std::size_t k = 0; k < sample.classes(); ++k) {
      for (const std::string& label : sample.class_members(static_cast<ClassId>(k)))
        weights[k] += value_.at(label).number();
    }
  }
  return arma::log(weights / arma::accu(weights));
}

}  // namespace cleave
