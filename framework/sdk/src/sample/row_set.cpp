#include "sample/row_set.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>

namespace cleave::detail {
namespace {

// Runs `start` on each set. Threads are worth waking only for real work.
template <class Start>
void start_each(const std::vector<const RowSet*>& sets, double operations, const Start& start) {
  if (operations > 1e7) return parallel_for(sets.size(), [&](std::size_t i) { start(*sets[i]); });
  for (const RowSet* set : sets) start(*set);
}

}  // namespace

RowSet::RowSet(Labelling labelling, std::vector<RowId> own_rising, std::vector<RowSetPtr> children)
    : labelling_(std::move(labelling)),
      own_(std::move(own_rising)),
      children_(std::move(children)),
      counts_(labelling_.classes),
      size_(own_.size()) {
  std::vector<std::size_t> tally(labelling_.classes);
  for (const RowId row : own_) ++tally[labelling_(row)];
  std::copy(tally.begin(), tally.end(), counts_.begin());
  for (const RowSetPtr& child : children_) {
    counts_ += child->counts_;
    size_ += child->size_;
  }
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
    for (const RowId row : rows) held[row] = 1;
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

// Kept scatters take at most four times the room of their rows. The folds of k-fold validation are so few
// that theirs are kept in any case, up to 134 MB each.
bool RowSet::is_worth_keeping(std::size_t features, ClassId k) const {
  if (k != no_class) return static_cast<std::size_t>(counts_[k]) >= std::max<std::size_t>(features / 4, 8);
  const bool is_one_of_few = 24 * size_ >= labelling_.of_row->size() && size_ >= 32 && features <= 4096;
  return size_ >= 2 * labelling_.classes && (size_ >= features / 4 || is_one_of_few);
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
    const Summary loose = summarize(source, parts.loose, {});
    sum.add_scatter(lower_scatter(source, parts.loose, {}, loose));
    sum.add_shift(loose.counts[0], loose.means.memptr(), own.all.means.colptr(k));
  }
  for (const RowSet* child : parts.large) {
    sum.add_scatter(child->kept_scatter(source, k));
    add_shifts(child->summary(source));
  }
  return sum.finish();
}

}  // namespace cleave::detail
