#pragma once

#include <cleave/padded_rows.hpp>
#include <cleave/types.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace cleave::online {

// g_f(x) = weights[f] . x + bias[f]
struct Functions {
  Functions(std::size_t count, std::size_t features) : weights(count, features), bias(count) {}

  PaddedRows weights;
  std::vector<double> bias;
};

enum class Rule { perceptron, linear_machine, widrow_hoff };

// What a sweep has met so far, for one function. The linear machine keeps one tally, the first.
struct Tally {
  std::size_t errors = 0;
  double loss = 0;  // the weight of those errors, or Widrow and Hoff's weighted squared error
};

// One pass over the rows, in which a rule scores each row and corrects the functions.
struct Sweep {
  Rule rule = Rule::perceptron;
  double rate = 1;
  double margin = 0;
  bool divides_rate_by_step = false;
  ClassId first_class = 0;  // function f stands for class first_class + f

  const Functions* scored = nullptr;
  std::vector<std::size_t> active{};  // the functions to score, in increasing order
  // Takes the corrections: the scored functions for a step at each row, others to add up a batch step, or
  // null to count errors only.
  Functions* corrected = nullptr;
  // If set, takes each correction times the steps before it. The mean of the weights over T steps is then
  // last - lagged / T, at no cost for the rows that change nothing.
  Functions* lagged = nullptr;
  std::function<void(std::size_t function, std::uint32_t position)> after_correction{};

  std::size_t steps = 0;  // the rows seen, in earlier sweeps too
  std::vector<Tally> tallies{};
};

// Continues a sweep with some padded rows, whose classes are labels[positions[i]]. A row's weight, if
// there are any, is found likewise and multiplies its corrections.
void sweep_rows(Sweep& sweep, const double* const* rows, std::span<const std::uint32_t> positions,
                const ClassId* labels, const double* row_weights);

}  // namespace cleave::online
