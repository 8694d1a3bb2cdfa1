#include "modelling/sql_steps.hpp"

#include "modelling/sql_text.hpp"

#include <cleave/errors.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cleave::sql {
namespace {

using Operation = Expression::Kind;

// PostgreSQL allows 1664. To stay within that, formulas up to some length are repeated instead.
constexpr std::size_t most_columns = 1600;
constexpr std::size_t longest_ever_repeated = 200;
// Longer sums are bracketed in parts, since SQLite limits a formula's depth to 1000.
constexpr std::size_t longest_flat_sum = 64;

bool is_condition(const Expression& expression) { return expression.kind() >= Operation::greater; }

// The term without its sign, if it has a minus sign in front.
std::optional<Expression> negated(const Expression& term) {
  if (term.kind() == Operation::number && term.value() < 0) return -term.value();
  if (term.kind() != Operation::product) return std::nullopt;
  const Expression& factor = term.operands().front();
  if (factor.kind() != Operation::number || factor.value() >= 0) return std::nullopt;
  return -factor.value() * term.operands().back();
}

}  // namespace

Steps::Steps(const std::vector<Input>& inputs, const Expressions& results) : inputs_(inputs) {
  for (lay_out(results); widest_step() > most_columns && longest_repeated_ < longest_ever_repeated;
       lay_out(results))
    longest_repeated_ *= 2;
}

std::size_t Steps::widest_step() const {
  std::vector<std::size_t> widths(steps_ + 1);
  for (const Column& column : columns_) {
    for (std::size_t step = column.first_step; step <= column.last_step; ++step) ++widths[step];
  }
  return *std::max_element(widths.begin(), widths.end());
}

void Steps::lay_out(const Expressions& results) {
  uses_.clear();
  columns_.clear();
  nullable_.clear();
  steps_ = 1;
  for (const Expression& result : results) count(result, true);
  for (const Expression& result : results) steps_ = std::max(steps_, place(result).step);
  for (const Expression& result : results) keep_until(result, steps_);
  for (const Expression& checked : nullable_) keep_until(checked, steps_);
}

void Steps::count(const Expression& expression, bool unconditional) {
  Use& use = uses_[expression.identity()];
  const bool is_known = use.count++ > 0;
  if (is_known && (use.unconditional || !unconditional)) return;
  use.unconditional = unconditional;
  for (const Expression& part : expression.operands())
    count(part, unconditional && (expression.kind() != Operation::choice || is_condition(part)));
}

bool Steps::may_be_null(const Expression& expression) const {
  if (expression.kind() == Operation::input)
    return inputs_.at(static_cast<std::size_t>(expression.value())).may_be_null;
  return expression.kind() == Operation::ln && uses_.at(expression.identity()).unconditional;
}

const Steps::Use& Steps::place(const Expression& expression) {
  Use& use = uses_.at(expression.identity());
  if (use.size > 0) return use;
  use.size = 1;
  for (const Expression& part : expression.operands()) {
    use.size += place(part).size;
    use.step = std::max(use.step, place(part).step);
  }
  if (may_be_null(expression)) nullable_.push_back(expression);
  const bool is_worth_naming = use.count > 1 && use.size > longest_repeated_ && !is_condition(expression);
  if (expression.kind() == Operation::input || is_worth_naming) {
    for (const Expression& part : expression.operands()) keep_until(part, use.step);
    use.size = 1;
    ++use.step;
    columns_.push_back({expression, use.step, use.step});
    use.column = columns_.size();
  }
  return use;
}

void Steps::keep_until(const Expression& expression, std::size_t step) {
  if (const std::size_t column = uses_.at(expression.identity()).column; column > 0) {
    columns_[column - 1].last_step = std::max(columns_[column - 1].last_step, step);
    return;
  }
  for (const Expression& part : expression.operands()) keep_until(part, step);
}

std::string Steps::formula(const Expression& expression) const {
  const auto use = uses_.find(expression.identity());
  return use != uses_.end() && use->second.column > 0 ? fmt::format("v{}", use->second.column)
                                                      : definition(expression);
}

std::string Steps::operand(const Expression& expression) const {
  const std::string written = formula(expression);
  const bool is_loose = expression.kind() == Operation::sum || expression.kind() == Operation::product ||
                        expression.kind() == Operation::quotient;
  return written.starts_with('-') || (is_loose && written.find(' ') != std::string::npos)
             ? "(" + written + ")"
             : written;
}

std::string Steps::sum(const Expressions& terms, std::size_t first, std::size_t last) const {
  if (last - first > longest_flat_sum) {
    const std::size_t middle = (first + last) / 2;
    return fmt::format("({}) + ({})", sum(terms, first, middle), sum(terms, middle, last));
  }
  std::string written = formula(terms[first]);
  for (std::size_t i = first + 1; i < last; ++i) {
    const bool is_named = uses_.at(terms[i].identity()).column > 0;
    const std::optional<Expression> size = is_named ? std::nullopt : negated(terms[i]);
    const Expression& term = size ? *size : terms[i];
    written += (size ? " - " : " + ") + (term.kind() == Operation::product ? formula(term) : operand(term));
  }
  return written;
}

std::string Steps::definition(const Expression& expression) const {
  const Expressions& parts = expression.operands();
  const auto joined = [&](const char* symbol) {
    std::string written;
    for (const Expression& part : parts)
      written += (written.empty() ? "" : symbol) + (is_condition(expression) ? formula(part) : operand(part));
    return written;
  };
  switch (expression.kind()) {
    case Operation::number:
      return number(expression.value());
    case Operation::input: {
      const Input& input = inputs_.at(static_cast<std::size_t>(expression.value()));
      if (!input.obstacle.empty()) throw InputError(input.obstacle);
      return input.sql;
    }
    case Operation::sum:
      return sum(parts, 0, parts.size());
    case Operation::product:
      return joined(" * ");
    case Operation::quotient:
      return joined(" / ");
    case Operation::ln:
      return fmt::format("CASE WHEN {0} > 0 THEN LN({0}) END", formula(parts.at(0)));
    case Operation::exp:
      return fmt::format("EXP({})", formula(parts.at(0)));
    case Operation::abs:
      return fmt::format("ABS({})", formula(parts.at(0)));
    case Operation::greater:
      return joined(" > ");
    case Operation::at_least:
      return joined(" >= ");
    case Operation::equal:
      return joined(" = ");
    case Operation::all:
      return joined(" AND ");
    case Operation::choice:
      break;
  }
  std::string branches;
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2)
    branches += fmt::format(" WHEN {} THEN {}", formula(parts[i]), formula(parts[i + 1]));
  return branches.empty() ? formula(parts.at(0))
                          : fmt::format("CASE{} ELSE {} END", branches, formula(parts.back()));
}

std::string Steps::is_undefined() const {
  return nullable_.empty() ? "" : fmt::format("({}) IS NULL", sum(nullable_, 0, nullable_.size()));
}

std::string Steps::last_name() const { return fmt::format("step{}", steps_); }

std::string Steps::with_clause(const std::string& carried) const {
  std::string clause = "WITH";
  for (std::size_t step = 1; step <= steps_; ++step) {
    // A window keeps the database from merging the steps, which would compute a column again for each use.
    std::string list = "ROW_NUMBER() OVER () AS n";
    if (!carried.empty()) list += step == 1 ? fmt::format(", {} AS id", data_column(carried)) : ", id";
    std::string defined;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      if (column.first_step < step && step <= column.last_step) list += fmt::format(", v{}", i + 1);
      if (column.first_step == step)
        defined += fmt::format(",\n    {} AS v{}", definition(column.expression), i + 1);
    }
    clause += fmt::format("{} step{} AS (\n  SELECT {}{}\n  FROM {})", step == 1 ? "" : ",\n", step, list,
                          defined, step == 1 ? "data" : fmt::format("step{}", step - 1));
  }
  return clause;
}

}  // namespace cleave::sql
