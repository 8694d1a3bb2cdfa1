#pragma once

// One sweep of coordinate ascent on the dual of c loss + |W|^2 / 2. Each row has a dual u for each function,
// and W is the sum of x u'. At the minimum u is -c times the slope of the row's loss; a visit moves it there,
// given all the others. See Hsieh and others (2008) for the hinge, Shalev-Shwartz and Zhang (2013) for the
// rest.

#include <cleave/design.hpp>
#include <cleave/loss.hpp>

namespace cleave::solvers {

// A sparse design's rows x, in the features' own units. A feature that only one row has adds x^2 u to that
// row's value and nothing to any other, so the sweeps keep no weight for it.
struct DualRows {
  explicit DualRows(const Design& design);

  struct Row {
    std::size_t start;  // in `cells`
    std::uint32_t size;
    ClassId label;
    double weight;
    double length;      // |x|^2
    double own_length;  // the part of that from features of its own
  };
  struct OwnCell {
    std::uint32_t entry;  // of z
    std::uint32_t row;
    double value;
  };

  std::vector<Row> rows;
  std::vector<std::uint32_t> columns;  // among the shared features
  std::vector<double> cells;
  std::vector<std::uint32_t> shared_entries;  // of z
  std::vector<OwnCell> own_cells;
};

// Each array has `stride` numbers, one for each function and then padding, in each of its lines.
struct Sweep {
  const DualRows& rows;
  Loss::Rule rule;
  double c;
  std::size_t stride;
  double bias_square;     // the bias moves as the weight of a feature with this square would
  const double* targets;  // a line for each class
  double* weights;        // for each shared feature
  double* duals;          // for each row
  double* biases;
  // The sweep adds to these. Both are exact if nothing moves, and the biases' duals sum to 0.
  double* criteria;
  double* gaps;  // to the dual's value, which is below the minimum
  // If not null, nothing moves, and this gets each row's values g.
  double* values;
};

// Visits the rows in this order. Moves those that pull on some weight to the front, and counts them.
std::size_t sweep_rows(Sweep sweep, std::span<std::uint32_t> order);

}  // namespace cleave::solvers
