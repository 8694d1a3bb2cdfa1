#include "sample/merge_tree.hpp"

#include <algorithm>

namespace cleave::detail {
namespace {

constexpr std::size_t fan_out = 16;
constexpr std::size_t smallest_node = 8;

}  // namespace

MergeTree::MergeTree(Parts parts, Labelling labelling)
    : parts_(std::move(parts)), labelling_(std::move(labelling)) {
  std::vector<RowSetPtr> nodes(parts_.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::span<const RowId> rows = parts_[i];
    if (rows.size() >= smallest_node)
      nodes[i] = std::make_shared<RowSet>(labelling_, std::vector(rows.begin(), rows.end()));
  }
  levels_.push_back(std::move(nodes));
  complements_.emplace_back();
  while (levels_.back().size() > fan_out) {
    std::vector<RowSetPtr> parents;
    for (std::size_t first = 0; first < levels_.back().size(); first += fan_out) {
      parents.push_back(unite_siblings(levels_.size() - 1, first, std::nullopt, nullptr));
    }
    complements_.emplace_back(parents.size());
    levels_.push_back(std::move(parents));
  }
}

RowSetPtr MergeTree::unite_siblings(std::size_t level, std::size_t index, std::optional<std::size_t> skipped,
                                    RowSetPtr more) const {
  const std::vector<RowSetPtr>& nodes = levels_[level];
  const std::size_t first = index / fan_out * fan_out;
  std::vector<RowId> own;
  std::vector<RowSetPtr> children;
  children.reserve(fan_out);
  if (more) children.push_back(std::move(more));
  for (std::size_t i = first; i < std::min(first + fan_out, nodes.size()); ++i) {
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
        unite_siblings(level, index, index, complement(level + 1, index / fan_out));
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
    for (; level + 1 < levels_.size() && holds_next(width * fan_out); ++level) width *= fan_out;
    if (const RowSetPtr& node = levels_[level][first / width]) {
      children.push_back(node);
    } else {
      own.insert(own.end(), parts_[first].begin(), parts_[first].end());
    }
    i += width;
  }
  if (own.empty() && children.size() == 1) return children.front();
  std::sort(own.begin(), own.end());
  return std::make_shared<RowSet>(labelling_, std::move(own), std::move(children));
}

RowSetPtr MergeTree::all_but(std::size_t part) const {
  std::unique_lock lock(mutex_);
  RowSetPtr beyond = latest_ = complement(1, part / fan_out);
  lock.unlock();
  return unite_siblings(0, part, part, std::move(beyond));
}

}  // namespace cleave::detail
