#include "sample/row_set.hpp"

#include "numerics/qr.hpp"
#include "sample/scatter.hpp"

#include <cleave/parallel.hpp>
#include <cleave/routes.hpp>

#include <algorithm>

namespace cleave::detail {
namespace {

template <class Start>
void start_each(const std::vector<const RowSet*>& sets, double operations, const Start& start) {
  if (operations > route_policy().parallel_operations)
    return parallel_for(sets.size(), [&](std::size_t i) { start(*sets[i]); });
  for (const RowSet* set : sets) start(*set);
}

}  // namespace

RowSet::RowSet(Labelling labelling, std::vector<RowId> own_rising, std::vector<RowSetPtr> children)
    : labelling_(std::move(labelling)), own_(std::move(own_rising)), children_(std::move(children)) {
  if (labelling_.is_weighted())
    std::erase_if(own_, [this](RowId row) { return labelling_.weight(row) == 0; });
  tally_ = Tally(labelling_, own_);
  for (const RowSetPtr& child : children_) {
    tally_.rows += child->tally_.rows;
    tally_.weights += child->tally_.weights;
  }
  size_ = arma::accu(tally_.rows);
}

bool RowSet::contains(RowId row) const {
  return std::binary_search(own_.begin(), own_.end(), row) ||
         std::ranges::any_of(children_, [row](const RowSetPtr& child) { return child->contains(row); });
}

void RowSet::append_rows(ClassId k, std::vector<RowId>& out) const {
  if (k == no_class) {
    out.insert(out.end(), own_.begin(), own_.end());
  } else {
    std::copy_if(own_.begin(), own_.end(), std::back_inserter(out),
                 [&](RowId row) { return labelling_(row) == k; });
  }
  for (const RowSetPtr& child : children_) child->append_rows(k, out);
}

const std::vector<RowId>& RowSet::rows() const {
  if (children_.empty()) return own_;
  return rows_.get([this] {
    std::vector<RowId> rows;
    rows.reserve(size_ + 1);
    append_rows(no_class, rows);
    // Marking the rows is far quicker than sorting them.
    std::vector<std::uint8_t> held(labelling_.of_row->size());
    bool has_repeats = false;
    for (const RowId row : rows) has_repeats = std::exchange(held[row], 1) == 1 || has_repeats;
    if (has_repeats) {
      std::sort(rows.begin(), rows.end());
      return rows;
    }
    rows.resize(size_ + 1);
    std::size_t next = 0;
    for (RowId row = 0; row < held.size(); ++row) {
      rows[next] = row;
      next += held[row];
    }
    rows.pop_back();
    return rows;
  });
}

bool RowSet::is_worth_keeping(std::size_t features, ClassId k) const {
  if (k != no_class) return route_policy().keeps_class_scatter(tally_.rows[k], features);
  return route_policy().keeps_scatter(size_, labelling_.of_row->size(), features, labelling_.classes);
}

RowSet::Pieces RowSet::pieces(const Source& source, ClassId k) const {
  Pieces result;
  std::copy_if(own_.begin(), own_.end(), std::back_inserter(result.loose),
               [&](RowId row) { return k == no_class || labelling_(row) == k; });
  for (const RowSetPtr& child : children_) {
    if (child->is_worth_keeping(source.features(), k)) {
      result.large.push_back(child.get());
    } else {
      child->append_rows(k, result.loose);
    }
  }
  return result;
}

RowSet::Summaries RowSet::compute_summaries(const Source& source) const {
  if (children_.empty()) return {summarize(source, own_, labelling_), std::nullopt};
  const Pieces parts = pieces(source, no_class);
  if (parts.large.empty()) return {summarize(source, parts.loose, labelling_), std::nullopt};
  start_each(parts.large, 10.0 * static_cast<double>(size_ * source.features()), [&](const RowSet& child) {
    child.summaries_[&source].offer([&] { return child.compute_summaries(source); });
  });
  Summaries result{parts.large.front()->summary(source), std::nullopt};
  for (std::size_t i = 1; i < parts.large.size(); ++i) result.all.merge(parts.large[i]->summary(source));
  if (!parts.loose.empty())
    result.all.merge(result.loose.emplace(summarize(source, parts.loose, labelling_)));
  return result;
}

const RowSet::Summaries& RowSet::summaries(const Source& source) const {
  return summaries_[&source].get([&] { return compute_summaries(source); });
}

const Summary& RowSet::summary(const Source& source) const { return summaries(source).all; }

const arma::mat& RowSet::kept_scatter(const Source& source, ClassId k) const {
  return scatters_[{&source, k}].get([&] { return merged_scatter(source, k); });
}

arma::mat RowSet::merged_scatter(const Source& source, ClassId k) const {
  if (children_.empty() && k == no_class && suits_one_pass(source, size_, labelling_)) {
    Moments moments = one_pass_moments(source, own_, labelling_);
    summaries_[&source].offer([&] { return Summaries{moments.summary, std::nullopt}; });
    return std::move(moments.lower_scatter);
  }
  const Pieces parts = pieces(source, k);
  const auto features = static_cast<double>(source.features());
  start_each(parts.large, static_cast<double>(size_) * features * features, [&](const RowSet& child) {
    child.scatters_[{&source, k}].offer([&] { return child.merged_scatter(source, k); });
  });

  const Summaries& own = summaries(source);
  ScatterSum sum(source.features());
  const auto add_shifts = [&](const Summary& part) {
    if (k == no_class) return sum.add_shifts(part, own.all);
    sum.add_shift(part.counts[k], part.means.colptr(k), own.all.means.colptr(k));
  };
  if (!parts.loose.empty() && k == no_class) {
    const Summary& loose = own.loose ? *own.loose : own.all;
    sum.add_scatter(lower_scatter(source, parts.loose, labelling_, loose));
    add_shifts(loose);
  } else if (!parts.loose.empty()) {
    const Labelling one_class = labelling_.as_one_class();
    const Summary loose = summarize(source, parts.loose, one_class);
    sum.add_scatter(lower_scatter(source, parts.loose, one_class, loose));
    sum.add_shift(loose.counts[0], loose.means.memptr(), own.all.means.colptr(k));
  }
  if (!parts.large.empty()) note_route(Route::merged_scatter);
  for (const RowSet* child : parts.large) {
    sum.add_scatter(child->kept_scatter(source, k));
    add_shifts(child->summary(source));
  }
  return sum.finish();
}

arma::mat RowSet::merged_root(const Source& source, ClassId k) const {
  const Pieces parts = pieces(source, k);
  const arma::mat& means = summary(source).means;
  arma::mat root(source.features(), source.features(), arma::fill::zeros);
  add_rows_to_root(root, source, parts.loose, labelling_, means);
  for (const RowSet* child : parts.large) {
    const Summary& part = child->summary(source);
    arma::mat shifts = part.means - means;
    shifts.each_row() %= arma::sqrt(part.counts).t();
    if (k != no_class) shifts = arma::mat(shifts.col(k));
    const arma::mat& kept = child->roots_[{&source, k}].get([&] { return child->merged_root(source, k); });
    extend_root(root, arma::join_cols(kept, shifts.t()));
  }
  return root;
}

}  // namespace cleave::detail
