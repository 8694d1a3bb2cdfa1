#include "monomials.hpp"

#include <cleave/errors.hpp>
#include <cleave/expression.hpp>
#include <cleave/parallel.hpp>
#include <cleave/types.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace cleave::polynomial {
namespace {

constexpr std::size_t most_terms = 1'000'000;

CLEAVE_VECTORIZED void expand_row(const double* row, std::size_t features,
                                  const std::vector<Monomials::Run>& runs, double* terms) {
  std::copy_n(row, features, terms);
  for (const Monomials::Run& run : runs) {
    const double factor = row[run.feature];
    const double* __restrict from = terms + run.from;
    double* __restrict to = terms + run.to;
    for (std::size_t i = 0; i < run.count; ++i) to[i] = factor * from[i];
  }
}

void add_term(std::vector<Affine::Term>& terms, std::uint32_t input, double weight) {
  if (weight == 0) return;
  const auto known = std::find_if(terms.begin(), terms.end(),
                                  [input](const Affine::Term& term) { return term.input == input; });
  known == terms.end() ? terms.push_back({input, weight}) : void(known->weight += weight);
}

}  // namespace

std::size_t count_terms(std::size_t features, std::size_t degree) {
  if (degree < 1 || degree > highest_degree || features < 1)
    throw Infeasible("a polynomial's degree must be from 1 to 20");
  double with_constant = 1;
  for (std::size_t r = 1; r <= degree; ++r)
    with_constant = with_constant * static_cast<double>(features + r) / static_cast<double>(r);
  if (with_constant - 1 > most_terms) {
    throw Infeasible(
        fmt::format("degree {} on {} features gives {:.3g} terms, and the limit is {}; lower the degree, or "
                    "put pca first",
                    degree, features, with_constant - 1, most_terms));
  }
  return static_cast<std::size_t>(with_constant) - 1;
}

Monomials::Monomials(std::size_t features, std::size_t degree)
    : features_(features), degree_(degree), terms_(count_terms(features, degree)) {
  std::size_t next = features;
  for (std::size_t r = 2; r <= degree; ++r) {
    const std::size_t lower_end = next;
    for (std::size_t j = 0; j < features; ++j) {
      const std::size_t from = r == 2 ? j : runs_[runs_.size() - features].to;
      runs_.push_back({j, from, next, lower_end - from});
      next += lower_end - from;
    }
  }
}

void Monomials::apply(const double* rows, std::size_t count, double* out) const {
  for (std::size_t i = 0; i < count; ++i)
    expand_row(rows + i * features_, features_, runs_, out + i * terms_);
}

Value Monomials::save() const {
  return Value::Map{{"type", "polynomial"}, {"features", features_}, {"degree", degree_}};
}

std::vector<std::string> Monomials::names(const std::vector<std::string>& input_names) const {
  std::vector<std::map<std::size_t, int>> powers(terms_);
  for (std::size_t j = 0; j < features_; ++j) powers[j][j] = 1;
  for (const Run& run : runs_) {
    for (std::size_t i = 0; i < run.count; ++i) ++(powers[run.to + i] = powers[run.from + i])[run.feature];
  }
  std::vector<std::string> result(terms_);
  for (std::size_t term = 0; term < terms_; ++term) {
    for (const auto& [feature, power] : powers[term]) {
      result[term] += (result[term].empty() ? "" : " * ") + input_names.at(feature) +
                      (power > 1 ? fmt::format("^{}", power) : "");
    }
  }
  return result;
}

Expressions Monomials::express(const Expressions& inputs) const {
  Expressions terms = inputs;
  for (const Run& run : runs_) {
    for (std::size_t i = 0; i < run.count; ++i) terms.push_back(inputs[run.feature] * terms[run.from + i]);
  }
  return terms;
}

std::uint32_t Monomials::times(std::size_t feature, std::size_t term) const {
  const Run* run = &runs_[feature];
  while (term >= run->from + run->count) run += features_;
  return static_cast<std::uint32_t>(run->to + term - run->from);
}

// Each term is (scale_j u_j + shift_j) times an earlier one, whose expansion in u is already known.
std::optional<FeatureMap::Commuted> Monomials::commute(const arma::vec& scale, const arma::vec& shift) const {
  if (terms_ > max_matrix_side) return std::nullopt;
  std::vector<std::vector<Affine::Term>> expansions(terms_);
  arma::vec constants(terms_);
  for (std::uint32_t j = 0; j < features_; ++j) {
    add_term(expansions[j], j, scale[j]);
    constants[j] = shift[j];
  }
  for (const Run& run : runs_) {
    const std::size_t j = run.feature;
    for (std::size_t i = 0; i < run.count; ++i) {
      std::vector<Affine::Term>& product = expansions[run.to + i];
      for (const Affine::Term& term : expansions[run.from + i]) {
        add_term(product, times(j, term.input), scale[j] * term.weight);
        add_term(product, term.input, shift[j] * term.weight);
      }
      add_term(product, static_cast<std::uint32_t>(j), scale[j] * constants[run.from + i]);
      constants[run.to + i] = shift[j] * constants[run.from + i];
    }
  }
  const double growth = std::pow(1 + 2 * arma::abs(shift).max(), static_cast<double>(degree_));
  return Commuted{Affine::sparse(terms_, std::move(expansions), std::move(constants)), growth};
}

}  // namespace cleave::polynomial
