#pragma once

#include "sample/row_set.hpp"

#include <cleave/training.hpp>

#include <mutex>

namespace cleave::detail {

// A fixed tree over the parts of a partition. All the parts but one are the union of a few of its nodes,
// so even leave-one-out merges only a few moments for each fit.
class MergeTree {
 public:
  MergeTree(Parts parts, Labelling labelling);

  const Parts& parts() const { return parts_; }
  RowSetPtr all_but(std::size_t part) const;
  RowSetPtr union_of(std::span<const std::uint32_t> rising_parts) const;

 private:
  // The nodes of a level that share `index`'s parent, apart from `skipped`, together with `more`.
  RowSetPtr unite_siblings(std::size_t level, std::size_t index, std::optional<std::size_t> skipped,
                           RowSetPtr more) const;
  RowSetPtr complement(std::size_t level, std::size_t index) const;

  Parts parts_;
  Labelling labelling_;
  std::size_t fan_out_;
  std::vector<std::vector<RowSetPtr>> levels_;  // the parts first, where a tiny one is null

  // Neighbouring parts share the complements of their ancestors, which live while a training set does.
  mutable std::mutex mutex_;
  mutable std::vector<std::vector<std::weak_ptr<const RowSet>>> complements_;
  mutable RowSetPtr latest_;
};

}  // namespace cleave::detail
