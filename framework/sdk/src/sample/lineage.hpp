#pragma once

#include "sample/text_values.hpp"

#include <cleave/feature_map.hpp>
#include <cleave/hash.hpp>

#include <functional>
#include <string>

namespace cleave {
class Protocol;
}

namespace cleave::detail {

// Whether some features have a number of exact dependencies over all of a table's rows.
struct KnownDependencies {
  std::size_t table_rows = 0;
  LazyMap<Hash, bool> confirmed;
};

// What a sample hands down, beside its numbers, to those that are made from it.
struct Lineage {
  using NamesFn = std::function<std::vector<std::string>()>;

  Lineage selected(const std::vector<std::uint32_t>& columns) const;
  Lineage expanded(const FeatureMapPtr& map) const;
  Lineage mixed(std::size_t outputs) const;  // by a map whose outputs have no names

  std::shared_ptr<const Protocol> protocol{};
  std::shared_ptr<const TextValues> text_values{};  // null if no feature is one
  NamesFn feature_names{};
  // The key is the same in all splits for the same features, however each rescales them. Null if it cannot
  // be.
  std::shared_ptr<const KnownDependencies> dependencies{};
  Hash features_key{};
};

// x1, x2 and so on.
Lineage::NamesFn numbered_names(char letter, std::size_t count);

}  // namespace cleave::detail
