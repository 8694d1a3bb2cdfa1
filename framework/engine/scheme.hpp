#pragma once

#include "config/experiment.hpp"

#include <cleave/hash.hpp>
#include <cleave/sample.hpp>
#include <cleave/splits.hpp>
#include <cleave/table.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cleave {

// A split plugin with its values, applied to tables.
class Scheme {
 public:
  explicit Scheme(Component component);

  const Component& component() const { return component_; }
  const Splitter& splitter() const { return *splitter_; }
  const SplitTraits& traits() const { return traits_; }
  // Of all that its splits depend on but the rows. It leaves out `repeats`, so that those can be raised.
  Hash hash() const;

  // The rows that it validates on: those of a `test` file only if it follows the dataset's own split.
  std::vector<RowId> rows(const Table& table) const;
  // As the plugin sees some rising rows of a table, whose `labels` a permutation may have changed.
  Population population(const Table& table, const std::vector<ClassId>& labels,
                        std::span<const RowId> rows) const;
  // The same for a training set.
  Population population(const Table& table, const Sample& sample) const;

  // One repeat's splits. Throws Infeasible if the rows cannot be split so, or if the plugin's are unsound.
  Splits draw(const Population& rows, std::uint64_t seed) const;
  std::string in_words(const Population& rows, std::size_t folds) const;

 private:
  Population unlabelled(const Table& table, std::span<const RowId> rows) const;

  Component component_;
  std::shared_ptr<const Splitter> splitter_;
  SplitTraits traits_;
};

// The config's scheme, or else the one that suits the table's rows.
Scheme outer_scheme(const std::optional<Component>& asked, const Table& table, const Registry& registry,
                    const Location& config);
// Likewise for tuning, where it follows the outer scheme's order.
Scheme inner_scheme(const std::optional<Component>& asked, const Scheme& outer, const Table& table,
                    const Registry& registry, const Location& config);

}  // namespace cleave
