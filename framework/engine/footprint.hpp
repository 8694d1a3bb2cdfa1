#pragma once

// Upper bounds on the memory of fits: what the plugins declare, and what the engine holds around them.

#include "engine/chain.hpp"
#include "engine/plan.hpp"

#include <cleave/table.hpp>

#include <cstddef>

namespace cleave {

struct TrainingSizes {
  std::size_t smallest = 0;
  std::size_t largest = 0;
  std::size_t parts = 1;  // that the training sets are made of
};

// In bytes, beyond the table.
struct Footprint {
  std::size_t own = 0;        // of one fit
  std::size_t kept = 0;       // by the folds, between fits
  std::size_t preparing = 0;  // while that is computed
  std::size_t fallback = 0;   // what a fit adds if its rows are ill-conditioned
  std::size_t width = 1;      // the fits that one result can have under way at once

  // Grows to cover another chain in this one's place.
  void cover(const Footprint& other);
};

// All of a dense table's features, and those of a sparse one that some row lists.
std::size_t listed_features(const Table& table);

// Throws Infeasible if the chain cannot take the largest training set.
Footprint footprint_of(const BuiltChain& chain, const Table& table, const TrainingSizes& sizes,
                       std::size_t listed_features);

// Of so many rows' predictions, with a score for each of `scored_classes`.
std::size_t prediction_bytes(std::size_t rows, std::size_t scored_classes);

// What the supervisor and the worker need to keep track of a dataset's results.
std::size_t bookkeeping_bytes(std::size_t batches, std::size_t methods);

}  // namespace cleave
