#include "sample/text_values.hpp"

#include <algorithm>
#include <numeric>

namespace cleave::detail {

const SparseRows& ValueHolders::all() const {
  return holders_.get([this] {
    std::vector<RowId> all(rows_);
    std::iota(all.begin(), all.end(), 0);
    const SourcePtr values = selected_source(table_, features_);
    const SparseRows listed = values->sparse_block(all).transposed();
    SparseRows::Cells holders;
    for (std::size_t value = 0; value < listed.rows(); ++value) {
      const SparseRows::Row cells = listed[value];
      for (std::size_t at = 0; at < cells.size(); ++at) {
        if (std::abs(cells.values[at]) > 0) holders.add(cells.columns[at], 1);  // not if it is missing
      }
      holders.end_row();
    }
    return SparseRows(rows_, std::move(holders));
  });
}

TextValues::TextValues(SourcePtr table, const std::vector<std::uint32_t>& features,
                       std::span<const std::uint32_t> words, std::size_t rows)
    : value_of_feature_(table->features(), no_value), is_word_(table->features()) {
  for (std::uint32_t value = 0; value < features.size(); ++value)
    value_of_feature_.at(features[value]) = value;
  for (const std::uint32_t j : words) is_word_.at(j) = true;
  holders_ = std::make_shared<const ValueHolders>(std::move(table), features, rows);
}

std::vector<std::uint32_t> TextValues::words() const {
  std::vector<std::uint32_t> words;
  for (std::uint32_t j = 0; j < is_word_.size(); ++j) {
    if (is_word_[j]) words.push_back(j);
  }
  return words;
}

std::shared_ptr<const TextValues> TextValues::among(std::span<const std::uint32_t> selected) const {
  auto fewer = std::make_shared<TextValues>(*this);
  fewer->value_of_feature_.resize(selected.size());
  fewer->is_word_.resize(selected.size());
  for (std::size_t j = 0; j < selected.size(); ++j) {
    fewer->value_of_feature_[j] = value_of_feature_[selected[j]];
    fewer->is_word_[j] = is_word_[selected[j]];
  }
  return fewer;
}

std::vector<std::uint32_t> TextValues::kept_by(const RowSet& rows) const {
  const SparseRows& all = holders_->all();
  // For a vocabulary, marking the rows is quicker than looking each holder up.
  std::vector<bool> is_held;
  if (16 * all.rows() > holders_->table_rows()) {
    is_held.resize(holders_->table_rows());
    for (const RowId row : rows.rows()) is_held[row] = true;
  }
  const auto is_seen = [&](std::span<const RowId> holders) {
    return holders.size() + rows.size() > holders_->table_rows() ||
           std::ranges::any_of(
               holders, [&](RowId row) { return is_held.empty() ? rows.contains(row) : is_held[row]; });
  };
  std::vector<std::uint32_t> kept;
  for (std::uint32_t j = 0; j < value_of_feature_.size(); ++j) {
    if (value_of_feature_[j] == no_value || is_seen(all[value_of_feature_[j]].columns)) kept.push_back(j);
  }
  if (kept.size() == value_of_feature_.size()) kept.clear();
  return kept;
}

std::vector<RowId> TextValues::sole_holders(std::span<const RowId> rows) const {
  const auto is_among = [&](RowId row) { return std::binary_search(rows.begin(), rows.end(), row); };
  std::vector<RowId> sole;
  for (const std::uint32_t value : value_of_feature_) {
    if (value == no_value) continue;
    const std::span<const RowId> holders = holders_->all()[value].columns;
    const auto first = std::find_if(holders.begin(), holders.end(), is_among);
    if (first != holders.end() && std::none_of(first + 1, holders.end(), is_among)) sole.push_back(*first);
  }
  std::sort(sole.begin(), sole.end());
  return sole;
}

}  // namespace cleave::detail
