#pragma once

#include "modelling/sql_columns.hpp"

#include <cleave/expression.hpp>

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

namespace cleave::sql {

// Lays formulas out as the steps of a WITH clause. A long formula that is used twice gets a column in the
// first step that can compute it, and what no result uses is left out.
class Steps {
 public:
  Steps(const std::vector<Input>& inputs, const Expressions& results);

  // One of the results, in the columns of the last step.
  std::string formula(const Expression& expression) const;
  // A condition that holds for a row that has no results, or "" if there can be no such row.
  std::string is_undefined() const;

  // `carried` is a column of `data` that each step hands on as `id`, or "". Throws InputError if a result
  // needs an input that cannot be written.
  std::string with_clause(const std::string& carried) const;
  std::string last_name() const;

 private:
  struct Use {
    std::size_t count = 0;
    bool unconditional = false;  // it is computed whichever branches are taken
    std::size_t size = 0;        // of its text in nodes, once known
    std::size_t step = 0;        // the last step whose columns its text names
    std::size_t column = 0;      // from 1, if it has one
  };
  struct Column {
    Expression expression;
    std::size_t first_step;
    std::size_t last_step;
  };

  void lay_out(const Expressions& results);
  std::size_t widest_step() const;
  void count(const Expression& expression, bool unconditional);
  const Use& place(const Expression& expression);
  void keep_until(const Expression& expression, std::size_t step);
  bool may_be_null(const Expression& expression) const;
  std::string definition(const Expression& expression) const;
  std::string operand(const Expression& expression) const;
  std::string sum(const Expressions& terms, std::size_t first, std::size_t last) const;

  const std::vector<Input>& inputs_;
  std::unordered_map<const void*, Use> uses_;
  std::vector<Column> columns_;
  Expressions nullable_;
  std::size_t steps_ = 1;
  std::size_t longest_repeated_ = 12;  // a longer formula that is used twice gets a column
};

}  // namespace cleave::sql
