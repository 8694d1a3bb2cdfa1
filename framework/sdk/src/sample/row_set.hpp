#pragma once

#include <cleave/lazy.hpp>
#include "sample/moments.hpp"

#include <memory>
#include <utility>
#include <vector>

namespace cleave::detail {

class RowSet;
using RowSetPtr = std::shared_ptr<const RowSet>;

// A set of labelled rows: some of its own, and those of other sets. It keeps its moments for each source,
// so a fold's are computed once however many training sets hold it. A source must outlive the set.
class RowSet {
 public:
  // Rows of weight 0 are left out.
  RowSet(Labelling labelling, std::vector<RowId> own_rising, std::vector<RowSetPtr> children = {});

  std::size_t size() const { return size_; }
  const Labelling& labelling() const { return labelling_; }
  const Tally& tally() const { return tally_; }
  bool contains(RowId row) const;
  const std::vector<RowId>& rows() const;  // rising

  const Summary& summary(const Source& source) const;
  // The lower triangle of class k's scatter, or of the pooled scatter for no_class. It is not kept.
  arma::mat merged_scatter(const Source& source, ClassId k) const;
  // An upper triangle R with R'R = that scatter, not kept either.
  arma::mat merged_root(const Source& source, ClassId k) const;

 private:
  // Moments would take more room than the rows of a small child, so those rows are read instead.
  struct Pieces {
    std::vector<const RowSet*> large;
    std::vector<RowId> loose;
  };
  struct Summaries {
    Summary all;
    std::optional<Summary> loose;  // if there are both large children and loose rows
  };

  bool is_worth_keeping(std::size_t features, ClassId k) const;
  Pieces pieces(const Source& source, ClassId k) const;
  void append_rows(ClassId k, std::vector<RowId>& out) const;
  const Summaries& summaries(const Source& source) const;
  Summaries compute_summaries(const Source& source) const;
  const arma::mat& kept_scatter(const Source& source, ClassId k) const;

  Labelling labelling_;
  std::vector<RowId> own_;
  std::vector<RowSetPtr> children_;
  Tally tally_;
  std::size_t size_ = 0;
  Lazy<std::vector<RowId>> rows_;
  LazyMap<const Source*, Summaries> summaries_;
  LazyMap<std::pair<const Source*, ClassId>, arma::mat> scatters_;
  LazyMap<std::pair<const Source*, ClassId>, arma::mat> roots_;
};

}  // namespace cleave::detail
