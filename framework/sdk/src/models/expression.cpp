#include <cleave/expression.hpp>

#include <cleave/model.hpp>

#include <algorithm>

namespace cleave {
namespace {

bool is_constant(const Expression& expression, double number) {
  return expression.kind() == Expression::Kind::number && expression.value() == number;
}

Expressions weighted_sums(const arma::mat& directions, const Expressions& terms, const arma::vec& constants) {
  Expressions sums;
  for (std::size_t k = 0; k < directions.n_cols; ++k) {
    Expressions products;
    for (std::size_t j = 0; j < terms.size(); ++j) {
      if (directions(j, k) != 0) products.push_back(directions(j, k) * terms[j]);
    }
    products.emplace_back(constants[k]);
    sums.push_back(sum_of(std::move(products)));
  }
  return sums;
}

// The index of the first of `bounds` that reaches all the later scores.
Expression first_to_reach(const Expressions& bounds, const Expressions& scores) {
  Expressions branches;
  for (std::size_t k = 0; k + 1 < scores.size(); ++k) {
    Expressions wins;
    for (std::size_t later = k + 1; later < scores.size(); ++later)
      wins.push_back(bounds[k] >= scores[later]);
    branches.emplace_back(Expression::Kind::all, std::move(wins));
    branches.emplace_back(static_cast<double>(k));
  }
  branches.emplace_back(static_cast<double>(scores.size() - 1));
  return {Expression::Kind::choice, std::move(branches)};
}

}  // namespace

struct Expression::Node {
  Kind kind;
  double value = 0;
  Expressions operands{};
};

Expression::Expression(double number) : node_(std::make_shared<Node>(Node{Kind::number, number})) {}

Expression::Expression(Kind kind, Expressions operands)
    : node_(std::make_shared<Node>(Node{kind, 0, std::move(operands)})) {}

Expression Expression::input(std::size_t feature) {
  Expression result = 0.0;
  result.node_ = std::make_shared<Node>(Node{Kind::input, static_cast<double>(feature)});
  return result;
}

Expression::Kind Expression::kind() const { return node_->kind; }
double Expression::value() const { return node_->value; }
const Expressions& Expression::operands() const { return node_->operands; }

Expression operator+(const Expression& left, const Expression& right) { return sum_of({left, right}); }
Expression operator-(const Expression& left, const Expression& right) { return left + -1.0 * right; }

Expression operator*(const Expression& left, const Expression& right) {
  if (left.kind() == Expression::Kind::number && right.kind() == Expression::Kind::number)
    return left.value() * right.value();
  if (is_constant(left, 0)) return 0.0;
  return is_constant(left, 1) ? right : Expression(Expression::Kind::product, {left, right});
}

Expression operator/(const Expression& left, const Expression& right) {
  return {Expression::Kind::quotient, {left, right}};
}

Expression operator>(const Expression& left, const Expression& right) {
  return {Expression::Kind::greater, {left, right}};
}

Expression operator>=(const Expression& left, const Expression& right) {
  return {Expression::Kind::at_least, {left, right}};
}

Expression equals(const Expression& left, const Expression& right) {
  return {Expression::Kind::equal, {left, right}};
}

Expression sum_of(Expressions terms) {
  std::erase_if(terms, [](const Expression& term) { return is_constant(term, 0); });
  if (terms.empty()) return 0.0;
  return terms.size() == 1 ? terms.front() : Expression(Expression::Kind::sum, std::move(terms));
}

Expression when(const Expression& condition, const Expression& value, const Expression& otherwise) {
  return {Expression::Kind::choice, {condition, value, otherwise}};
}

Expression pick(const Expression& index, const Expressions& values) {
  Expressions branches;
  for (std::size_t k = 0; k + 1 < values.size(); ++k) {
    branches.push_back(equals(index, static_cast<double>(k)));
    branches.push_back(values[k]);
  }
  branches.push_back(values.back());
  return {Expression::Kind::choice, std::move(branches)};
}

Expressions mapped(const Affine& map, const Expressions& inputs) {
  Expressions terms;
  if (map.kind() == Affine::Kind::selection) {
    for (const std::uint32_t column : map.columns()) terms.push_back(inputs.at(column));
    return terms;
  }
  for (std::size_t j = 0; j < map.inputs(); ++j) {
    const Expression centred = inputs.at(j) - map.centre()[j];
    terms.push_back(map.kind() == Affine::Kind::diagonal ? map.weights()[j] * centred : centred);
  }
  if (map.kind() == Affine::Kind::diagonal) return terms;
  if (map.kind() == Affine::Kind::dense) return weighted_sums(map.weights(), terms, map.offset());
  return weighted_sums(map.pull_back(arma::eye(map.outputs(), map.outputs())), terms, map.offset());
}

Expression largest_score(const Expressions& scores) {
  if (scores.size() == 1) return when(scores.front() > 0.0, 1.0, 0.0);
  Expressions bounds;
  for (const Expression& score : scores)
    bounds.push_back(score + tie_tolerance * Expression(Expression::Kind::abs, {score}));
  return first_to_reach(bounds, scores);
}

Expressions softmax(const Expressions& scores) {
  const Expressions all = scores.size() == 1 ? Expressions{0.0, scores.front()} : scores;
  const Expression top =
      scores.size() == 1 ? when(all[1] > 0.0, all[1], 0.0) : pick(first_to_reach(all, all), all);
  Expressions shares;
  for (const Expression& score : all) {
    // Some databases take an underflow for an error.
    constexpr double least_exponent = -600;
    const Expression below = score - top;
    shares.push_back(when(below > least_exponent, {Expression::Kind::exp, {below}}, 0.0));
  }
  const Expression total = sum_of(shares);
  for (Expression& share : shares) share = share / total;
  return shares;
}

}  // namespace cleave
