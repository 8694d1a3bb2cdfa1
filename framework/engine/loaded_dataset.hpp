#pragma once

#include "engine/permutation.hpp"
#include "engine/repeat.hpp"

#include <memory>
#include <mutex>

namespace cleave {

// A table in memory. Datasets that differ only in their validation share one.
struct LoadedTable {
  LoadedTable(const Component& source, bool reuse);

  std::size_t memory;  // bytes that loading it took, not counting a mapped file
  Table table;
  LabelledRows data;
};

// A table under one validation: the source of its repeats.
class LoadedDataset {
 public:
  LoadedDataset(std::shared_ptr<const LoadedTable> loaded, Validation validation, std::uint64_t seed);

  const LoadedTable& loaded() const { return *loaded_; }
  const Table& table() const { return loaded_->table; }
  const Validation& validation() const { return validation_; }
  OldPopulation population() const { return {table(), table().labels, rows_}; }

  // A repeat that is drawn on first use, and shared by all who hold it at the same time.
  class SharedRepeat {
   public:
    SharedRepeat(const LoadedDataset& dataset, std::size_t number) : dataset_(dataset), number_(number) {}
    const Repeat& get() const;

   private:
    const LoadedDataset& dataset_;
    std::size_t number_;
    detail::Lazy<std::unique_ptr<const Repeat>> repeat_;
  };
  std::shared_ptr<const SharedRepeat> repeat(std::size_t number) const;

  // Calls `visit` on each repeat of one permutation, with splits drawn anew for its labels.
  void for_each_permuted_repeat(std::size_t permutation,
                                const std::function<void(const Repeat&)>& visit) const;

 private:
  std::shared_ptr<const LoadedTable> loaded_;
  Validation validation_;
  std::uint64_t seed_;
  std::vector<RowId> rows_;
  detail::Lazy<LabelShuffler> shuffler_;
  mutable std::mutex mutex_;
  mutable std::map<std::size_t, std::weak_ptr<const SharedRepeat>> repeats_;
};

}  // namespace cleave
