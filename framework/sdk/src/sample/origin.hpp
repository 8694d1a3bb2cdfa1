#pragma once

#include <cleave/lazy.hpp>
#include "sample/gram.hpp"
#include "sample/source.hpp"

#include <functional>
#include <memory>
#include <string>

namespace cleave::detail {

struct FlaggedGaps;

// Features that are the same in every split, and what all splits can therefore share.
// Test rows take part in these, but only as a basis for the arithmetic: they change no result.
class Origin {
 public:
  using GramFn = std::function<std::shared_ptr<const Gram>()>;

  // The first `rows` rows of a source.
  Origin(SourcePtr source, std::size_t rows) : source_(std::move(source)), rows_(rows) {}
  // Only some of them, whose inner products may be known already.
  Origin(SourcePtr source, std::vector<RowId> rows, GramFn find_gram)
      : source_(std::move(source)),
        rows_(rows.size()),
        listed_(std::move(rows)),
        find_gram_(std::move(find_gram)) {}

  const SourcePtr& source() const { return source_; }
  std::size_t rows() const { return rows_; }
  std::vector<RowId> all_rows() const;

  const std::shared_ptr<const Gram>& gram() const;
  const std::shared_ptr<const Affine>& standardizer() const;
  // The expansion of the rows as they are, or after standardizer(). The map must have an identity.
  const std::shared_ptr<const Origin>& expanded(const FeatureMapPtr& map, bool standardized) const;
  const FlaggedGaps& gaps() const;

 private:
  SourcePtr source_;
  std::size_t rows_;
  std::vector<RowId> listed_;
  GramFn find_gram_;
  Lazy<std::shared_ptr<const Gram>> gram_;
  Lazy<std::shared_ptr<const Affine>> standardizer_;
  Lazy<std::shared_ptr<const FlaggedGaps>> gaps_;
  LazyMap<std::pair<std::string, bool>, std::shared_ptr<const Origin>> expansions_;
};

}  // namespace cleave::detail
