#pragma once

#include "engine/scheme.hpp"

#include <algorithm>

namespace cleave::splits_test {

using Rows = std::vector<std::uint32_t>;
using Drawn = std::vector<Splits::Fold>;  // as rising lists of rows

inline Population rows_of(std::vector<ClassId> labels, const Rows& groups = {}) {
  Population rows{std::move(labels), {}};
  rows.classes.resize(*std::max_element(rows.labels.begin(), rows.labels.end()) + std::size_t{1});
  if (!groups.empty())
    rows.groups = {groups, *std::max_element(groups.begin(), groups.end()) + std::size_t{1}};
  return rows;
}

// The engine's checks apply, so a split that divides a group throws.
inline Drawn draw(const char* scheme, const Value::Map& values, const Population& rows,
                  std::uint64_t seed = 0) {
  static const Registry registry = Registry::standard();
  const Splits splits = Scheme(make_component(registry.at(scheme), values, {})).draw(rows, seed);
  Drawn folds(splits.folds);
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      const std::uint32_t part = splits.parts.of_row[row];
      const auto is_in = [part](const Rows& parts) {
        return std::count(parts.begin(), parts.end(), part) > 0;
      };
      const bool is_listed = !splits.listed.empty();
      if (is_listed ? is_in(splits.listed[fold].test) : part == fold) folds[fold].test.push_back(row);
      if (is_listed ? is_in(splits.listed[fold].training) : part != fold && part != no_part)
        folds[fold].training.push_back(row);
    }
  }
  return folds;
}

inline std::vector<Rows> tested(const Drawn& folds) {
  std::vector<Rows> rows;
  for (const Splits::Fold& fold : folds) rows.push_back(fold.test);
  return rows;
}

inline std::vector<std::size_t> class_sizes(const Population& rows, const Rows& some) {
  std::vector<std::size_t> sizes(rows.classes.size());
  for (const std::uint32_t row : some) ++sizes[rows.labels[row]];
  return sizes;
}

}  // namespace cleave::splits_test
