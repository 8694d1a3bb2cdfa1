#include "modelling/weight_tables.hpp"
#include "modelling/weights.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>

namespace cleave {
namespace {

constexpr std::size_t weight_list_columns = 7;

// A line but for its function.
void append_term(std::string& lines, const Weights& weights, std::size_t term, std::size_t k) {
  append_csv_field(lines += ',', weights.formulas().terms[term]);
  const std::array beside{weights.weight(term, k), weights.standardised(term, k), weights.odds_ratio(term, k),
                          weights.fill(term), weights.reference(term)};
  append_csv_row(lines += ',', beside, beside.size());
}

// The lines are made in the terms' own order, which reads memory in sequence, and then put in theirs.
void append_terms(std::string& lines, const Weights& weights, std::size_t k, std::string_view function) {
  const std::vector<std::size_t> order = weights.order(arma::span(k));
  std::vector<bool> is_listed(weights.formulas().terms.size());
  for (const std::size_t term : order) is_listed[term] = true;
  std::string unordered;
  std::vector<std::size_t> starts{0};
  for (std::size_t term = 0; term < is_listed.size(); ++term) {
    if (is_listed[term]) append_term(unordered, weights, term, k);
    starts.push_back(unordered.size());
  }
  for (const std::size_t term : order)
    lines.append(function).append(unordered, starts[term], starts[term + 1] - starts[term]);
}

void append_function_lines(std::string& lines, const Weights& weights, std::size_t k) {
  const Formulas& formulas = weights.formulas();
  std::string function;
  append_csv_field(function, formulas.names[k]);
  if (formulas.one_term_each) {
    append_term(lines += function, weights, k, 0);
  } else {
    append_terms(lines, weights, k, function);
  }
  const std::array<Cell, 3> constant{formulas.names[k], constant_term, formulas.constants[k] + 0.0};
  append_csv_row(lines, constant, weight_list_columns);
}

// A text model has millions of weights, so only a few functions' lines are held at a time.
void print_functions(std::ostream& out, const Weights& weights) {
  const std::size_t functions = weights.formulas().names.size();
  std::array<std::string, 8> lines;
  for (std::size_t first = 0; first < functions && out; first += lines.size()) {
    parallel_for(std::min(lines.size(), functions - first),
                 [&](std::size_t i) { append_function_lines(lines.at(i), weights, first + i); });
    for (std::string& own : lines) {
      out << own;
      own.clear();
    }
  }
}

}  // namespace

void print_weight_list(std::ostream& out, const SavedModel& saved, const Explanation& explanation) {
  const std::vector<FeatureFacts> features = feature_facts(saved);
  out << "function,term,weight,standardised,odds_ratio,fills_gaps,against\n";
  bool shows_fills = false;
  for (std::size_t i = 0; i < explanation.formulas.size(); ++i) {
    const Weights weights(saved, explanation, i, features);
    print_functions(out, weights);
    shows_fills = shows_fills || weights.has_fills();
  }
  if (shows_fills) return;
  std::string lines;
  for (const FeatureFacts& feature : features) {
    const std::array<Cell, 6> row{Cell(), feature.name, Cell(), Cell(), Cell(), feature.mean};
    if (feature.has_gaps) append_csv_row(lines, row, weight_list_columns);
  }
  out << lines;
}

}  // namespace cleave
