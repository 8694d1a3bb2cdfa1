#pragma once

// How Samples are made out of a table's rows: by the framework, and by wrappers that validate.

#include <cleave/model.hpp>
#include <cleave/sample.hpp>
#include <cleave/table.hpp>
#include <cleave/trace.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cleave {

class LeaveOneOut;

namespace detail {
class RowSet;
class Source;
class MergeTree;
struct Memo;
struct Population;
}  // namespace detail

// Rows with a label, and perhaps a weight, for each. Copies share what all splits can share.
class LabelledRows {
 public:
  LabelledRows(const Table& table, bool reuse);
  // A sample's rows, with its features, classes, weights and protocol. They keep their row ids.
  explicit LabelledRows(const Sample& sample);

  // The rows keep their weights, unless new ones are given.
  LabelledRows relabelled(std::vector<ClassId> labels, std::vector<double> weights = {}) const;
  // Every Sample made from the copy gives `protocol`.
  LabelledRows with_protocol(std::shared_ptr<const Protocol> protocol) const;

  // By row id. Of a sample's rows, only its own row ids may be looked up.
  const std::vector<ClassId>& labels() const;
  double weight(RowId row) const;
  bool is_weighted() const;
  std::size_t classes() const;
  // Not with missing numbers, which each split fills differently.
  bool allows_closed_forms() const;

 private:
  friend class TrainingSet;
  friend class Partition;

  std::shared_ptr<const detail::Population> population_;
};

// Some rows to fit on, less those of weight 0. Missing numbers, in these rows and in those it scores, take
// these rows' means. Throws Infeasible if no row is left.
class TrainingSet {
 public:
  TrainingSet(const LabelledRows& data, std::vector<RowId> rising_rows, std::uint64_t seed, Trace trace = {});

  const Sample& sample() const { return sample_; }
  // The data's class for each of the sample's: those with no training row are left out.
  const std::vector<ClassId>& classes() const { return classes_; }
  // The data's feature for each of the sample's: text values that no training row has are left out.
  std::vector<std::uint32_t> features() const;
  // A model of the sample as a model of all the data's features.
  ModelPtr lift(ModelPtr model) const;

  // The most rows to ask the scores of at once, so that they stay in cache.
  std::size_t block_rows() const;
  // Any of the data's rows, with the sample's features, and their scores under a model of the sample.
  arma::mat gather(std::span<const RowId> rows) const;
  arma::mat scores(const Model& model, std::span<const RowId> rows) const;
  // Each row's scores had it been left out, by a closed form made from sample(), which must hold every
  // class. A column that is not finite asks for a refit.
  arma::mat left_out_scores(const LeaveOneOut& form, std::span<const RowId> rows) const;

 private:
  friend class Partition;
  TrainingSet(const LabelledRows& data, const std::shared_ptr<const detail::RowSet>& rows, std::uint64_t seed,
              Trace trace);

  std::shared_ptr<const detail::Population> population_;
  std::shared_ptr<detail::Memo> memo_;
  std::shared_ptr<const detail::Source> all_features_;
  std::vector<std::uint32_t> kept_features_;  // empty if all are
  std::vector<ClassId> classes_;
  Sample sample_;
};

// Rows divided into parts, one after another, each in rising order.
struct Parts {
  std::vector<RowId> rows;
  std::vector<std::size_t> starts{0};  // ends with rows.size()

  std::size_t size() const { return starts.size() - 1; }
  std::span<const RowId> operator[](std::size_t part) const {
    return std::span(rows).subspan(starts[part], starts[part + 1] - starts[part]);
  }
};

// Parts whose moments are computed once, and merged for each training set that holds them.
class Partition {
 public:
  Partition(LabelledRows data, Parts parts);

  const LabelledRows& data() const { return data_; }
  const Parts& parts() const;
  TrainingSet without(std::size_t part, std::uint64_t seed) const;
  TrainingSet of(std::span<const std::uint32_t> rising_parts, std::uint64_t seed) const;

 private:
  LabelledRows data_;
  std::shared_ptr<const detail::MergeTree> tree_;
};

}  // namespace cleave
