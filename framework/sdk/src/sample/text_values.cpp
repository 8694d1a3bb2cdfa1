#include "sample/text_values.hpp"

#include <algorithm>
#include <numeric>

namespace cleave::detail {

std::span<const RowId> ValueHolders::of(std::size_t value) const {
  return holders_.get([this] {
    std::vector<RowId> all(rows_);
    std::iota(all.begin(), all.end(), 0);
    std::vector<std::vector<RowId>> holders(features_.size());
    visit_blocks(*table_, all, block_rows(table_->features()),
                 [&](const arma::mat& block, std::size_t first) {
                   for (std::size_t i = 0; i < block.n_cols; ++i) {
                     const double* row = block.colptr(i);
                     for (std::size_t v = 0; v < features_.size(); ++v) {
                       if (std::abs(row[features_[v]]) > 0)
                         holders[v].push_back(all[first + i]);  // not if it is missing
                     }
                   }
                 });
    return holders;
  })[value];
}

bool ValueHolders::is_seen(std::size_t value, const RowSet& rows) const {
  const std::span<const RowId> holders = of(value);
  return holders.size() + rows.size() > rows_ ||
         std::ranges::any_of(holders, [&](RowId row) { return rows.contains(row); });
}

TextValues::TextValues(SourcePtr table, const std::vector<std::uint32_t>& features, std::size_t rows)
    : value_of_feature_(table->features(), no_value) {
  for (std::uint32_t value = 0; value < features.size(); ++value)
    value_of_feature_.at(features[value]) = value;
  holders_ = std::make_shared<const ValueHolders>(std::move(table), features, rows);
}

std::shared_ptr<const TextValues> TextValues::among(std::span<const std::uint32_t> selected) const {
  auto fewer = std::make_shared<TextValues>(*this);
  fewer->value_of_feature_.resize(selected.size());
  for (std::size_t j = 0; j < selected.size(); ++j)
    fewer->value_of_feature_[j] = value_of_feature_[selected[j]];
  return fewer;
}

std::vector<std::uint32_t> TextValues::kept_by(const RowSet& rows) const {
  std::vector<std::uint32_t> kept;
  for (std::uint32_t j = 0; j < value_of_feature_.size(); ++j) {
    if (value_of_feature_[j] == no_value || holders_->is_seen(value_of_feature_[j], rows)) kept.push_back(j);
  }
  if (kept.size() == value_of_feature_.size()) kept.clear();
  return kept;
}

std::vector<RowId> TextValues::sole_holders(std::span<const RowId> rows) const {
  const auto is_among = [&](RowId row) { return std::binary_search(rows.begin(), rows.end(), row); };
  std::vector<RowId> sole;
  for (const std::uint32_t value : value_of_feature_) {
    if (value == no_value) continue;
    const std::span<const RowId> holders = holders_->of(value);
    const auto first = std::find_if(holders.begin(), holders.end(), is_among);
    if (first != holders.end() && std::none_of(first + 1, holders.end(), is_among)) sole.push_back(*first);
  }
  std::sort(sole.begin(), sole.end());
  return sole;
}

}  // namespace cleave::detail
