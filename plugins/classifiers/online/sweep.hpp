#pragma once

#include <cleave/padded_rows.hpp>
#include <cleave/types.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace cleave::online {

// g_f(x) = w_f . x + bias[f]. Only the Rows that made them know how the w_f lie in `weights`, but the layout
// is linear: functions add up number by number.
struct Functions {
  PaddedRows weights;
  std::vector<double> bias;

  void add(const Functions& other, double times) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      for (std::size_t j = 0; j < weights.length(); ++j) weights[i][j] += times * other.weights[i][j];
    }
    for (std::size_t f = 0; f < bias.size(); ++f) bias[f] += times * other.bias[f];
  }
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

}  // namespace cleave::online
