#pragma once

#include "engine/inner_validation.hpp"
#include "engine/permutation.hpp"
#include "engine/repeat.hpp"
#include "engine/scheme.hpp"

#include <memory>
#include <mutex>

namespace cleave {

// A table in memory. Datasets that differ only in their validation share one.
struct LoadedTable {
  LoadedTable(Table loaded, bool reuse) : table(std::move(loaded)), data(table, reuse) {}

  Table table;
  LabelledRows data;
  std::size_t memory = 0;  // bytes that loading it took, not counting a mapped file
  Hash origin;             // as in PlannedDataset
};

// A table under one validation: the source of its repeats.
class LoadedDataset {
 public:
  LoadedDataset(DatasetSpec spec, std::shared_ptr<const LoadedTable> loaded, const Experiment& experiment,
                const Registry& registry);

  const DatasetSpec& spec() const { return spec_; }
  const LoadedTable& loaded() const { return *loaded_; }
  const Table& table() const { return loaded_->table; }
  const LabelledRows& data() const { return data_; }  // with the protocol for inner validation
  const Scheme& scheme() const { return scheme_; }
  const InnerValidation& inner() const { return *inner_; }
  const std::vector<RowId>& rows() const { return rows_; }  // that the scheme uses
  Population population() const { return scheme_.population(table(), table().labels, rows_); }
  // Whether neighbouring rows depend on each other, by the table's word or the scheme's.
  bool has_ordered_rows() const;

  // A repeat that is drawn on first use, and shared by all who hold it at the same time.
  class SharedRepeat {
   public:
    SharedRepeat(const LoadedDataset& dataset, std::size_t number) : dataset_(dataset), number_(number) {}
    const Repeat& get() const;  // throws Infeasible if the rows cannot be split

   private:
    const LoadedDataset& dataset_;
    std::size_t number_;
    detail::Lazy<std::unique_ptr<const Repeat>> repeat_;
  };
  std::shared_ptr<const SharedRepeat> repeat(std::size_t number) const;

  const LabelShuffler& shuffler() const;
  // Calls `visit` on each repeat of one permutation, with splits drawn anew for its labels.
  void for_each_permuted_repeat(std::size_t permutation,
                                const std::function<void(const Repeat&)>& visit) const;

 private:
  Folds draw(const LabelledRows& data, std::uint64_t seed) const;

  DatasetSpec spec_;
  std::shared_ptr<const LoadedTable> loaded_;
  Scheme scheme_;
  std::shared_ptr<const InnerValidation> inner_;
  LabelledRows data_;
  std::uint64_t seed_;
  std::vector<RowId> rows_;
  detail::Lazy<LabelShuffler> shuffler_;
  mutable std::mutex mutex_;
  mutable std::map<std::size_t, std::weak_ptr<const SharedRepeat>> repeats_;
};

}  // namespace cleave
