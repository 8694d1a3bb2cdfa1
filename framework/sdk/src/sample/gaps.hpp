#pragma once

// Missing numbers, which each training set fills with its own means.

#include "sample/view.hpp"

namespace cleave::detail {

// A table's features with their gaps filled by the means c of all its rows, followed by a 0/1 flag for each
// feature that has gaps. These are the same in every split, so folds share their moments. Filling with a
// training set's own mean m instead is then the affine map x + (m - c) flag.
struct FlaggedGaps {
  explicit FlaggedGaps(const Origin& table);

  arma::vec centres;
  arma::uvec flagged;  // the features with gaps
  std::shared_ptr<const Origin> origin;
};

// A training set's rows with their gaps filled. A feature with no value there is 0.
ViewPtr filled_view(const Origin& table, const RowSetPtr& rows, const Classes& classes, bool reuse);

}  // namespace cleave::detail
