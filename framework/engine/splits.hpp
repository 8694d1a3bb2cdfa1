#pragma once

#include "config/experiment.hpp"

#include <cleave/table.hpp>
#include <cleave/training.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace cleave {

// The rows to split, in rising order, and their labels, which a permutation may have changed.
struct OldPopulation {
  const Table& table;
  const std::vector<ClassId>& labels;
  std::span<const RowId> rows;

  std::vector<std::size_t> class_sizes() const;
};

// The first `folds` parts are each tested on a model of all the other parts.
struct OldSplits {
  Parts parts;
  std::size_t folds = 1;
};

// The rows that a validation uses: those of a `test` file only when it is `predefined`.
std::vector<RowId> validated_rows(const Table& table, const Validation& validation);

// Each row's predefined fold, where a test file is fold 0. Throws Infeasible if there are none.
std::vector<std::uint32_t> predefined_folds(const OldPopulation& population);

// One repeat's splits. Throws Infeasible if the rows cannot be split so.
OldSplits draw_splits(const Validation& validation, const OldPopulation& population, std::uint64_t seed);

// The validation as it applies inside a training set: with fewer folds if a class or the groups are too few.
Validation inner_validation(Validation validation, const OldPopulation& population);

// The codes that `rows` have in a factor, renumbered from 0 in their order, and how many there are.
struct DenseCodes {
  std::vector<std::uint32_t> codes;
  std::size_t count = 0;
};
DenseCodes dense_codes(const Factor& factor, std::span<const RowId> rows);

}  // namespace cleave
