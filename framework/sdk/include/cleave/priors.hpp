#pragma once

#include <cleave/classifier.hpp>
#include <cleave/parameters.hpp>

#include <armadillo>

#include <string>

namespace cleave {

// The `priors` parameter: "empirical", "equal", or a map from class to weight.
class Priors {
 public:
  static Priors declare(Parameters& parameters);
  void check(const Shape& shape) const;
  bool is_empirical() const { return value_.is_word("empirical"); }
  arma::vec log_priors(const Sample& sample) const;

 private:
  explicit Priors(Value value) : value_(std::move(value)) {}
  Value value_;
};

// Throws Infeasible unless a map from class to number names exactly the dataset's classes.
void check_class_numbers(const std::string& parameter, const Value& numbers, const Shape& shape);

}  // namespace cleave
