#include "sample/origin.hpp"

#include "sample/gaps.hpp"
#include "sample/moments.hpp"

#include <cmath>
#include <numeric>

namespace cleave::detail {

std::vector<RowId> Origin::all_rows() const {
  if (!listed_.empty()) return listed_;
  std::vector<RowId> rows(rows_);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

const std::shared_ptr<const Gram>& Origin::gram() const {
  return gram_.get(
      [this] { return find_gram_ ? find_gram_() : std::make_shared<const Gram>(source_, all_rows()); });
}

const std::shared_ptr<const Affine>& Origin::standardizer() const {
  return standardizer_.get([this] {
    const Summary summary = summarize(*source_, all_rows(), {});
    arma::vec scale = summary.squares;
    for (double& value : scale) value = value > 0 ? std::sqrt(summary.counts[0] / value) : 1;
    return std::make_shared<const Affine>(Affine::diagonal(std::move(scale), summary.means));
  });
}

const std::shared_ptr<const Origin>& Origin::expanded(const FeatureMapPtr& map, bool standardized) const {
  return expansions_[{map->identity().value(), standardized}].get([&] {
    SourcePtr inputs = standardized ? mapped_source(source_, standardizer()) : source_;
    return std::make_shared<const Origin>(expanded_source(std::move(inputs), map), all_rows(), nullptr);
  });
}

const FlaggedGaps& Origin::gaps() const {
  return *gaps_.get([this] { return std::make_shared<const FlaggedGaps>(*this); });
}

}  // namespace cleave::detail
