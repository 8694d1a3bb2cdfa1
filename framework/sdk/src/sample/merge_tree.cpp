#include "sample/merge_tree.hpp"

#include <cleave/routes.hpp>

#include <algorithm>

namespace cleave::detail {

MergeTree::MergeTree(Parts parts, Labelling labelling)
    : parts_(std::move(parts)), labelling_(std::move(labelling)), fan_out_(route_policy().fan_out) {
  std::vector<RowSetPtr> nodes(parts_.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::span<const RowId> rows = parts_[i];
    if (rows.size() >= route_policy().fewest_kept_rows)
      nodes[i] = std::make_shared<RowSet>(labelling_, std::vector(rows.begin(), rows.end()));
  }
  levels_.push_back(std::move(nodes));
  complements_.emplace_back();
  while (levels_.back().size() > fan_out_) {
    std::vector<RowSetPtr> parents;
    for (std::size_t first = 0; first < levels_.back().size(); first += fan_out_) {
      parents.push_back(unite_siblings(levels_.size() - 1, first, std::nullopt, nullptr));
    }
    complements_.emplace_back(parents.size());
    levels_.push_back(std::move(parents));
  }
}

RowSetPtr MergeTree::unite_siblings(std::size_t level, std::size_t index, std::optional<std::size_t> skipped,
                                    RowSetPtr more) const {
  const std::vector<RowSetPtr>& nodes = levels_[level];
  const std::size_t first = index / fan_out_ * fan_out_;
  std::vector<RowId> own;
  std::vector<RowSetPtr> children;
  children.reserve(fan_out_);
  if (more) children.push_back(std::move(more));
  for (std::size_t i = first; i < std::min(first + fan_out_, nodes.size()); ++i) {
    if (i == skipped) continue;
    if (nodes[i]) {
      children.push_back(nodes[i]);
    } else {
      own.insert(own.end(), parts_[i].begin(), parts_[i].end());
    }
  }
  if (own.empty() && children.size() == 1) return children.front();
  std::sort(own.begin(), own.end());
  return std::make_shared<RowSet>(labelling_, std::move(own), std::move(children));
}

RowSetPtr MergeTree::complement(std::size_t level, std::size_t index) const {
  if (level == levels_.size()) return nullptr;
  RowSetPtr rest = complements_[level][index].lock();
  if (!rest)
    complements_[level][index] = rest =
        unite_siblings(level, index, index, complement(level + 1, index / fan_out_));
  return rest;
}

RowSetPtr MergeTree::union_of(std::span<const std::uint32_t> rising_parts) const {
  std::vector<RowId> own;
  std::vector<RowSetPtr> children;
  for (std::size_t i = 0; i < rising_parts.size();) {
    // The highest node that starts at this part and holds only wanted ones.
    const std::size_t first = rising_parts[i];
    std::size_t level = 0;
    std::size_t width = 1;
    const auto holds_next = [&](std::size_t count) {
      return first % count == 0 && i + count <= rising_parts.size() &&
             rising_parts[i + count - 1] == first + count - 1;
    };
    for (; level + 1 < levels_.size() && holds_next(width * fan_out_); ++level) width *= fan_out_;
    if (const RowSetPtr& node = levels_[level][first / width]) {
      children.push_back(node);
    } else {
      own.insert(own.end(), parts_[first].begin(), parts_[first].end());
    }
    i += width;
  }
  // Even one node stays a child, so that it keeps its scatter for the unions that follow.
  std::sort(own.begin(), own.end());
  return std::make_shared<RowSet>(labelling_, std::move(own), std::move(children));
}

RowSetPtr MergeTree::all_but(std::size_t part) const {
  std::unique_lock lock(mutex_);
  RowSetPtr beyond = latest_ = complement(1, part / fan_out_);
  lock.unlock();
  return unite_siblings(0, part, part, std::move(beyond));
}

}  // namespace cleave::detail
