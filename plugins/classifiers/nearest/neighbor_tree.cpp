#include "neighbor_tree.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace cleave::nearest {
namespace {

constexpr std::size_t leaf_size = Points::panel_size;

CLEAVE_VECTORIZED bool any_within(const double* distances, double limit) {
  std::int64_t count = 0;
#pragma GCC unroll 1
  for (std::size_t i = 0; i < leaf_size; ++i) count += static_cast<std::int64_t>(distances[i] <= limit);
  return count > 0;
}

}  // namespace

struct NeighborTree::Builder {
  const arma::mat& rows;
  std::vector<Split>& splits;
  std::vector<std::pair<double, std::uint32_t>> order;  // each row with its value along the latest axis
  std::vector<double> low;                              // the cell being divided
  std::vector<double> high;

  // Judged by a few rows: a poor choice costs time, not correctness.
  std::size_t widest_axis(std::size_t begin, std::size_t end) const {
    arma::vec least = rows.col(order[begin].second);
    arma::vec most = least;
    for (std::size_t i = begin; i < end; i += (end - begin) / 8) {
      const double* row = rows.colptr(order[i].second);
      for (std::size_t j = 0; j < rows.n_rows; ++j) {
        least[j] = std::min(least[j], row[j]);
        most[j] = std::max(most[j], row[j]);
      }
    }
    most -= least;
    return most.index_max();
  }

  void divide(std::size_t first, std::size_t last) {
    if (last - first < 2) return;
    const std::size_t middle = (first + last) / 2;
    const std::size_t end = std::min(last * leaf_size, order.size());
    const std::size_t axis = widest_axis(first * leaf_size, end);
    for (std::size_t i = first * leaf_size; i < end; ++i) order[i].first = rows.at(axis, order[i].second);
    auto* const entries = order.data();
    std::nth_element(entries + first * leaf_size, entries + middle * leaf_size, entries + end,
                     [](const auto& a, const auto& b) { return a.first < b.first; });

    const Split split = splits[middle] = {axis, order[middle * leaf_size].first, low[axis], high[axis]};
    high[axis] = split.value;
    divide(first, middle);
    high[axis] = split.high;
    low[axis] = split.value;
    divide(middle, last);
    low[axis] = split.low;
  }
};

// Each query first looks in its own leaf, and then in every other cell that could hold a nearer row.
class NeighborTree::Search {
 public:
  Search(const NeighborTree& tree, const double* queries, std::span<Neighbors> found)
      : tree_(tree),
        queries_(queries),
        found_(found),
        home_(found.size()),
        levels_(std::bit_width(tree.points_.panels()) + 1),
        distances_(found.size() * leaf_size) {}

  void run() {
    for (std::size_t q = 0; q < found_.size(); ++q) {
      home_[q] = tree_.points_.panels();
      const std::size_t leaf = leaf_of(q);
      scan(leaf, {{q, 0}});
      home_[q] = leaf;
      levels_[0].push_back({q, 0});
    }
    visit(0, tree_.points_.panels(), 0);
  }

 private:
  struct Visitor {
    std::size_t query;
    double bound;  // the squared distance to the cell
  };

  const double* query(std::size_t q) const { return queries_ + q * tree_.points_.features(); }
  double radius(std::size_t q) const { return found_[q].radius(); }

  std::size_t leaf_of(std::size_t q) const {
    std::size_t first = 0;
    for (std::size_t last = tree_.points_.panels(); last - first > 1;) {
      const std::size_t middle = (first + last) / 2;
      const Split& split = tree_.splits_[middle];
      (query(q)[split.axis] < split.value ? last : first) = middle;
    }
    return first;
  }

  void visit(std::size_t first, std::size_t last, std::size_t level) {
    if (levels_[level].empty()) return;
    if (last - first == 1) return scan(first, levels_[level]);
    const std::size_t middle = (first + last) / 2;
    pass_down(tree_.splits_[middle], 1, level);
    visit(first, middle, level + 1);
    pass_down(tree_.splits_[middle], -1, level);
    visit(middle, last, level + 1);
  }

  // A half differs from its cell along one axis, so one term of the bound changes (Arya and Mount).
  // `side` is 1 for the lower half and -1 for the upper.
  void pass_down(const Split& split, double side, std::size_t level) {
    constexpr double rounding_slack = 1 - 1e-9;
    std::vector<Visitor>& passed = levels_[level + 1];
    passed.resize(levels_[level].size());
    std::size_t count = 0;
    for (const Visitor& visitor : levels_[level]) {
      const double x = query(visitor.query)[split.axis];
      const double before = x - std::min(std::max(x, split.low), split.high);
      const double beyond = side * (x - split.value);
      const double bound = visitor.bound + std::max(beyond * std::abs(beyond) - before * before, 0.0);
      passed[count] = {visitor.query, bound};
      count += static_cast<std::size_t>(bound * rounding_slack <= radius(visitor.query));
    }
    passed.resize(count);
  }

  void scan(std::size_t leaf, const std::vector<Visitor>& visitors) {
    starts_.clear();
    for (const Visitor& visitor : visitors) starts_.push_back(query(visitor.query));
    tree_.points_.measure(leaf, starts_, distances_.data());
    for (std::size_t v = 0; v < visitors.size(); ++v) {
      const std::size_t q = visitors[v].query;
      const double* distances = &distances_[v * leaf_size];
      if (home_[q] != leaf && any_within(distances, radius(q))) admit(q, leaf, distances);
    }
  }

  void admit(std::size_t q, std::size_t leaf, const double* distances) {
    const std::size_t count = std::min(leaf_size, tree_.points_.size() - leaf * leaf_size);
    for (std::size_t i = 0; i < count; ++i) {
      if (distances[i] <= radius(q))
        found_[q].offer(distances[i], tree_.voters(), tree_.voter_of_point_[leaf * leaf_size + i]);
    }
  }

  const NeighborTree& tree_;
  const double* queries_;
  std::span<Neighbors> found_;
  std::vector<std::size_t> home_;
  std::vector<std::vector<Visitor>> levels_;  // the queries in the cell being visited at each depth
  std::vector<const double*> starts_;
  std::vector<double> distances_;
};

NeighborTree::NeighborTree(arma::mat training_rows, Voters all)
    : DenseIndex(std::move(training_rows), std::move(all)),
      points_(rows().n_cols, rows().n_rows),
      splits_(points_.panels()) {
  Builder builder{.rows = rows(),
                  .splits = splits_,
                  .order = {},
                  .low = std::vector<double>(rows().n_rows, -HUGE_VAL),
                  .high = std::vector<double>(rows().n_rows, HUGE_VAL)};
  for (std::uint32_t row = 0; row < rows().n_cols; ++row) builder.order.emplace_back(0, row);
  builder.divide(0, points_.panels());
  for (const auto& entry : builder.order) {
    points_.set(voter_of_point_.size(), rows().colptr(entry.second));
    voter_of_point_.push_back(entry.second);
  }
}

void NeighborTree::search(const double* queries, std::span<Neighbors> found) const {
  Search(*this, queries, found).run();
}

}  // namespace cleave::nearest
