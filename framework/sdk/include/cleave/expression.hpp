#pragma once

// A model's arithmetic on one row, as a graph that `cleave explain --format sql` writes out.

#include <cleave/affine.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace cleave {

class Expression;
using Expressions = std::vector<Expression>;

// A number, or a condition. Copies are the same node, which is computed once.
class Expression {
 public:
  enum class Kind : std::uint8_t {
    number,
    input,  // the feature whose index is value()
    sum,
    product,
    quotient,
    ln,
    exp,
    abs,
    choice,  // condition, value, condition, value... and last the value if none holds
    // Conditions:
    greater,
    at_least,
    equal,
    all,
  };

  Expression(double number);
  Expression(Kind kind, Expressions operands);
  static Expression input(std::size_t feature);

  Kind kind() const;
  double value() const;
  const Expressions& operands() const;
  const void* identity() const { return node_.get(); }

 private:
  struct Node;
  std::shared_ptr<const Node> node_;
};

Expression operator+(const Expression& left, const Expression& right);
Expression operator-(const Expression& left, const Expression& right);
Expression operator*(const Expression& left, const Expression& right);
Expression operator/(const Expression& left, const Expression& right);
Expression operator>(const Expression& left, const Expression& right);
Expression operator>=(const Expression& left, const Expression& right);
Expression equals(const Expression& left, const Expression& right);

Expression sum_of(Expressions terms);
Expression when(const Expression& condition, const Expression& value, const Expression& otherwise);
// values[index]
Expression pick(const Expression& index, const Expressions& values);

Expressions mapped(const Affine& map, const Expressions& inputs);
// As Model::decide and the exponential of log_softmax. A single score is g.
Expression largest_score(const Expressions& scores);
Expressions softmax(const Expressions& scores);

// What a model gives for a row.
struct Expressed {
  Expressions scores;
  Expression decision;          // the class's index, or no_class
  Expressions probabilities{};  // one for each class, or none
};

}  // namespace cleave
