#pragma once

#include "engine/splits.hpp"

#include <cleave/classifier.hpp>
#include <cleave/lazy.hpp>
#include <cleave/training.hpp>

#include <memory>
#include <vector>

namespace cleave {

// One drawing of a validation's splits. Its folds' moments live as long as it does.
class Repeat {
 public:
  // `number` counts from 0. Throws Infeasible if the rows cannot be split so.
  Repeat(const Table& table, const LabelledRows& data, std::span<const RowId> rows,
         const Validation& validation, std::uint64_t seed, std::size_t number);

  const Table& table() const { return table_; }
  const LabelledRows& data() const { return partition_.data(); }
  std::size_t folds() const { return folds_; }
  std::span<const RowId> test_rows(std::size_t fold) const { return partition_.parts()[fold]; }
  std::size_t training_size(std::size_t fold) const;
  std::size_t smallest_training_size() const;
  TrainingSet training(std::size_t fold) const;

  // The closed form that a classifier offers for all the folds at once, or null.
  const LeaveOneOut* closed_form(const Classifier& classifier) const;
  const TrainingSet& all_rows() const;  // what it is fitted on

 private:
  Repeat(const Table& table, const LabelledRows& data, Validation::Scheme scheme, std::uint64_t seed,
         OldSplits splits);

  const Table& table_;
  Validation::Scheme scheme_;
  std::uint64_t seed_;
  std::size_t folds_;
  Partition partition_;
  detail::Lazy<TrainingSet> all_rows_;
  detail::LazyMap<const Classifier*, std::unique_ptr<LeaveOneOut>> closed_forms_;
};

// A training set, with the inner splits that all the methods tuned on it share.
class Training {
 public:
  Training(const Table& table, const LabelledRows& data, TrainingSet set)
      : table_(table), data_(data), set_(std::move(set)) {}
  Training(const Repeat& repeat, std::size_t fold)
      : Training(repeat.table(), repeat.data(), repeat.training(fold)) {}

  const Table& table() const { return table_; }
  const LabelledRows& data() const { return data_; }
  const TrainingSet& set() const { return set_; }
  std::shared_ptr<const Repeat> inner_repeat(const Validation& validation, std::size_t number) const;

 private:
  const Table& table_;
  const LabelledRows& data_;
  TrainingSet set_;
  detail::Lazy<std::shared_ptr<const Repeat>> first_inner_;  // the others would hold too much memory
};

}  // namespace cleave
