#pragma once

// Features that stand for a text value. A fit whose rows all lack the value must not know that it exists.

#include "sample/row_set.hpp"

#include <cleave/lazy.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cleave::detail {

// For each such feature of a table, the rows that have its value. They are found on first use.
class ValueHolders {
 public:
  ValueHolders(SourcePtr table, std::vector<std::uint32_t> features, std::size_t rows)
      : table_(std::move(table)), features_(std::move(features)), rows_(rows) {}

  std::size_t table_rows() const { return rows_; }
  const SparseRows& all() const;  // a row for each value, whose columns are its holders

 private:
  SourcePtr table_;
  std::vector<std::uint32_t> features_;
  std::size_t rows_;
  Lazy<SparseRows> holders_;
};

// Which of a sample's features these are. It holds as long as maps only select features or take each alone.
class TextValues {
 public:
  TextValues(SourcePtr table, const std::vector<std::uint32_t>& features,
             std::span<const std::uint32_t> words, std::size_t rows);

  std::vector<std::uint32_t> words() const;
  std::shared_ptr<const TextValues> among(std::span<const std::uint32_t> selected) const;
  // The features that are left once the values that `rows` lack are gone; nothing if that is all or none.
  std::vector<std::uint32_t> kept_by(const RowSet& rows) const;
  // Those of the rising `rows` that are the only one of them to have some value, rising.
  std::vector<RowId> sole_holders(std::span<const RowId> rows) const;

 private:
  static constexpr std::uint32_t no_value = ~0U;

  std::shared_ptr<const ValueHolders> holders_;
  std::vector<std::uint32_t> value_of_feature_;
  std::vector<bool> is_word_;
};

}  // namespace cleave::detail
