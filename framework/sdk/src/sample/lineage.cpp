#include "sample/lineage.hpp"

namespace cleave::detail {

Lineage Lineage::selected(const std::vector<std::uint32_t>& columns) const {
  return {protocol, text_values ? text_values->among(columns) : nullptr,
          [names = feature_names, columns] {
            const std::vector<std::string> all = names();
            std::vector<std::string> kept(columns.size());
            for (std::size_t j = 0; j < kept.size(); ++j) kept[j] = all[columns[j]];
            return kept;
          },
          dependencies, Hasher().add(features_key).add_array(columns).digest()};
}

Lineage Lineage::expanded(const FeatureMapPtr& map) const {
  const std::optional<std::string> identity = map->identity();
  return {protocol, map->is_elementwise() ? text_values : nullptr,
          [names = feature_names, map] { return map->names(names()); }, identity ? dependencies : nullptr,
          Hasher().add(features_key).add(identity.value_or("")).digest()};
}

Lineage Lineage::mixed(std::size_t outputs) const {
  return {protocol, nullptr, numbered_names('z', outputs)};
}

Lineage::NamesFn numbered_names(char letter, std::size_t count) {
  return [letter, count] {
    std::vector<std::string> names(count);
    for (std::size_t j = 0; j < count; ++j) names[j] = letter + std::to_string(j + 1);
    return names;
  };
}

}  // namespace cleave::detail
