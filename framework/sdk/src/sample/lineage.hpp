#pragma once

#include "sample/text_values.hpp"

#include <cleave/feature_map.hpp>

#include <functional>
#include <string>

namespace cleave {
class Protocol;
}

namespace cleave::detail {

// What a sample hands down, beside its numbers, to those that are made from it.
struct Lineage {
  using NamesFn = std::function<std::vector<std::string>()>;

  Lineage selected(const std::vector<std::uint32_t>& columns) const;
  Lineage expanded(const FeatureMapPtr& map) const;
  Lineage mixed(std::size_t outputs) const;  // by a map whose outputs have no names

  std::shared_ptr<const Protocol> protocol{};
  std::shared_ptr<const TextValues> text_values{};  // null if no feature is one
  NamesFn feature_names{};
};

// x1, x2 and so on.
Lineage::NamesFn numbered_names(char letter, std::size_t count);

}  // namespace cleave::detail
