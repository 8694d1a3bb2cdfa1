#pragma once

// How the framework makes Samples out of a table. Plugins need none of this.

#include <cleave/model.hpp>
#include <cleave/sample.hpp>
#include <cleave/table.hpp>
#include <cleave/trace.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cleave {

namespace detail {
class Origin;
class RowSet;
class Source;
class MergeTree;
struct Memo;
}  // namespace detail

// A table's numbers with a label for each row. Copies share what all splits can share.
class LabelledRows {
 public:
  LabelledRows(const Table& table, bool reuse);
  LabelledRows relabelled(std::vector<ClassId> labels) const;

  const std::vector<ClassId>& labels() const { return *labels_; }
  std::size_t classes() const { return class_names_->size(); }
  // Not with missing numbers, which each split fills differently.
  bool allows_closed_forms() const { return reuse_ && !has_missing_; }

 private:
  friend class TrainingSet;
  friend class Partition;

  std::shared_ptr<const detail::Origin> origin_;
  std::shared_ptr<const std::vector<ClassId>> labels_;
  std::shared_ptr<const std::vector<std::string>> class_names_;
  bool reuse_;
  bool has_missing_;
};

// Some rows to fit on. Missing numbers, in these rows and in those it scores, take these rows' means.
class TrainingSet {
 public:
  TrainingSet(const LabelledRows& data, std::vector<RowId> rising_rows, std::uint64_t seed, Trace trace = {});

  const Sample& sample() const { return sample_; }
  // The table's class for each of the sample's: those with no training row are left out.
  const std::vector<ClassId>& classes() const { return classes_; }

  // The most rows to ask for at once, so that they stay in cache.
  std::size_t block_rows() const;
  arma::mat gather(std::span<const RowId> rows) const;
  arma::mat scores(const Model& model, std::span<const RowId> rows) const;

 private:
  friend class Partition;
  TrainingSet(const LabelledRows& data, const std::shared_ptr<const detail::RowSet>& rows, std::uint64_t seed,
              Trace trace);

  std::shared_ptr<detail::Memo> memo_;
  std::shared_ptr<const detail::Source> source_;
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
