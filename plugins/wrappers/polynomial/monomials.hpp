#pragma once

#include <cleave/feature_map.hpp>

#include <vector>

namespace cleave::polynomial {

inline constexpr std::size_t highest_degree = 20;

// C(features + degree, degree) - 1. Throws Infeasible if that is past the limit.
std::size_t count_terms(std::size_t features, std::size_t degree);

// All monomials of degree 1 up to some degree: x1, x2, x1^2, x1 x2, x2^2, x1^3 and so on.
class Monomials : public FeatureMap {
 public:
  Monomials(std::size_t features, std::size_t degree);
  explicit Monomials(const Value& saved)
      : Monomials(saved.at("features").count(), saved.at("degree").count()) {}

  std::size_t inputs() const override { return features_; }
  std::size_t outputs() const override { return terms_; }
  void apply(const double* rows, std::size_t count, double* out) const override;
  Value save() const override;
  std::vector<std::string> names(const std::vector<std::string>& input_names) const override;
  std::vector<Expression> express(const std::vector<Expression>& inputs) const override;
  std::optional<std::string> identity() const override { return save().to_string(); }
  std::optional<Commuted> commute(const arma::vec& scale, const arma::vec& shift) const override;

  // The terms [to, to + count) are x_feature times the terms [from, from + count), which are those of one
  // degree less that hold no earlier feature.
  struct Run {
    std::size_t feature;
    std::size_t from;
    std::size_t to;
    std::size_t count;
  };

 private:
  // The term that is x_feature times `term`, which must hold no earlier feature.
  std::uint32_t times(std::size_t feature, std::size_t term) const;

  std::size_t features_;
  std::size_t degree_;
  std::size_t terms_;
  std::vector<Run> runs_;  // by degree, then feature
};

}  // namespace cleave::polynomial
