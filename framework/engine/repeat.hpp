#pragma once

#include <cleave/classifier.hpp>
#include <cleave/folds.hpp>
#include <cleave/lazy.hpp>

#include <memory>
#include <vector>

namespace cleave {

// One drawing of a scheme's splits on a table, with the closed forms that its folds share.
class Repeat : public Folds {
 public:
  Repeat(const Table& table, Folds folds) : Folds(std::move(folds)), table_(table) {}

  const Table& table() const { return table_; }
  // The closed form that a classifier offers for all the folds at once, or null.
  const LeaveOneOut* closed_form(const Classifier& classifier) const;
  const TrainingSet& all_rows() const;  // what it is fitted on

 private:
  const Table& table_;
  detail::Lazy<TrainingSet> all_rows_;
  detail::LazyMap<const Classifier*, std::unique_ptr<LeaveOneOut>> closed_forms_;
};

// A training set, with the inner splits that all the methods tuned on it share.
class Training {
 public:
  Training(const Table& table, LabelledRows data, TrainingSet set)
      : table_(table), data_(std::move(data)), set_(std::move(set)) {}
  Training(const Repeat& repeat, std::size_t fold)
      : Training(repeat.table(), repeat.data(), repeat.training(fold)) {}

  const Table& table() const { return table_; }
  const LabelledRows& data() const { return data_; }
  const TrainingSet& set() const { return set_; }
  // Splits the table's own rows, so that each inner training set fills its gaps itself.
  std::shared_ptr<const Folds> inner_folds(std::size_t repeat) const;

 private:
  const Table& table_;
  LabelledRows data_;
  TrainingSet set_;
  detail::Lazy<std::shared_ptr<const Folds>> first_inner_;  // the others would hold too much memory
};

}  // namespace cleave
