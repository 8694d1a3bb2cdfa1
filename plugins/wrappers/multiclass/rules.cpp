#include "rules.hpp"

#include <cleave/expression.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::multiclass {

std::vector<ClassId> RestRule::decide(const arma::mat& scores) const {
  std::vector<ClassId> classes = Model::decide(scores);
  for (std::size_t i = 0; rejects_ && i < classes.size(); ++i) {
    if (std::count_if(scores.begin_col(i), scores.end_col(i), [](double g) { return g > 0; }) != 1)
      classes[i] = no_class;
  }
  return classes;
}

Model::Description RestRule::describe(const std::vector<std::string>& classes) const {
  Description description{rejects_ ? "A class wins if its g alone is positive. Otherwise the row is rejected."
                                   : "The class with the largest g wins."};
  description.inputs_are_scores = true;
  for (const std::string& name : classes)
    description.inputs.push_back(fmt::format("g[{} against the rest]", name));
  return description;
}

Expressed RestRule::express(const Expressions& inputs) const {
  const Expression best = largest_score(inputs);
  if (!rejects_) return {inputs, best};
  Expressions claims;
  for (const Expression& g : inputs) claims.push_back(when(g > 0.0, 1.0, 0.0));
  return {inputs, when(equals(sum_of(std::move(claims)), 1.0), best, no_class)};
}

std::vector<std::pair<ClassId, ClassId>> class_pairs(std::size_t classes) {
  std::vector<std::pair<ClassId, ClassId>> pairs;
  for (std::size_t first = 0; first < classes; ++first) {
    for (std::size_t second = first + 1; second < classes; ++second) pairs.emplace_back(first, second);
  }
  return pairs;
}

// A class's votes, plus its sum of signed values squeezed into (-1/3, 1/3) so that it only breaks ties.
arma::mat PairRule::scores(const arma::mat& rows) const {
  if (rows.n_rows != classes_ * (classes_ - 1) / 2)
    throw std::invalid_argument("one_vs_one needs a value for each pair");
  arma::mat votes(classes_, rows.n_cols);
  arma::mat sums(classes_, rows.n_cols);
  for (std::size_t i = 0; i < rows.n_cols; ++i) {
    const double* g = rows.colptr(i);
    for (std::size_t first = 0; first < classes_; ++first) {
      double won = 0;
      double sum = 0;
      for (std::size_t second = first + 1; second < classes_; ++second, ++g) {
        const auto second_wins = static_cast<double>(*g > 0);
        votes.at(second, i) += second_wins;
        sums.at(second, i) += *g;
        won += 1 - second_wins;
        sum -= *g;
      }
      votes.at(first, i) += won;
      sums.at(first, i) += sum;
    }
  }
  return votes + sums / (3 * (arma::abs(sums) + 1));
}

std::vector<ClassId> PairRule::decide(const arma::mat& scores) const {
  std::vector<ClassId> classes = Model::decide(scores);
  for (std::size_t i = 0; rejects_ && i < classes.size(); ++i) {
    if (std::round(scores(classes[i], i)) < static_cast<double>(classes_ - 1)) classes[i] = no_class;
  }
  return classes;
}

Model::Description PairRule::describe(const std::vector<std::string>& classes) const {
  Description description{std::string("g[a against b] > 0 is a vote for a, and otherwise for b. ") +
                          (rejects_ ? "A class wins if it wins all its pairs. Otherwise the row is rejected."
                                    : "The most votes win, then the largest sum of signed values.")};
  for (const auto& [first, second] : class_pairs(classes_)) {
    description.inputs.push_back(fmt::format("g[{} against {}]", classes.at(second), classes.at(first)));
  }
  return description;
}

Expressed PairRule::express(const Expressions& inputs) const {
  std::vector<Expressions> votes(classes_);
  std::vector<Expressions> values(classes_);
  auto g = inputs.begin();
  for (const auto& [first, second] : class_pairs(classes_)) {
    votes[second].push_back(when(*g > 0.0, 1.0, 0.0));
    values[second].push_back(*g);
    votes[first].push_back(when(*g > 0.0, 0.0, 1.0));
    values[first].push_back(-1.0 * *g++);
  }
  Expressions totals;
  for (std::size_t k = 0; k < classes_; ++k) {
    const Expression sum = sum_of(values[k]);
    totals.push_back(sum_of(votes[k]) + sum / (3.0 * (Expression(Expression::Kind::abs, {sum}) + 1.0)));
  }
  const Expression best = largest_score(totals);
  if (!rejects_) return {totals, best};
  return {totals, when(pick(best, totals) > static_cast<double>(classes_) - 1.5, best, no_class)};
}

}  // namespace cleave::multiclass
