#include "group_balance.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace cleave::splits {
namespace {

// Minimises the sum over parts p and classes k of (p's fraction of class k)^2 / shares[p], which is least
// when each fraction is the part's share. All the rows together count as one more class.
class GroupBalance {
 public:
  GroupBalance(const Population& rows, const std::vector<double>& shares)
      : shares_(shares), loads_(rows.groups.count), part_of_(rows.groups.count), members_(shares.size()) {
    const std::vector<std::size_t> sizes = rows.class_sizes();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto k = static_cast<std::size_t>(rows.labels[i]);
      add_load(loads_[rows.groups.of_row[i]], sizes.size(), rows.size());
      add_load(loads_[rows.groups.of_row[i]], k, sizes[k]);
    }
    held_.assign(shares.size(), std::vector<double>(sizes.size() + 1));
  }

  // Heavy groups first, in an order shaken enough for repeats to differ.
  void place_greedily(Random& random) {
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t group = 0; group < loads_.size(); ++group) {
      double weight = 0;
      for (const Load& load : loads_[group]) weight = std::max(weight, load.fraction);
      order.emplace_back(-weight * (0.5 + random.uniform()), group);
    }
    std::sort(order.begin(), order.end());
    std::size_t empty_parts = shares_.size();
    for (std::size_t i = 0; i < order.size(); ++i) {
      const bool must_fill = order.size() - i == empty_parts;
      std::size_t best = 0;
      double least = HUGE_VAL;
      for (std::size_t part = 0; part < shares_.size(); ++part) {
        const double cost = must_fill && members_[part] > 0 ? HUGE_VAL : change(order[i].second, part, 1);
        if (cost < least) std::tie(least, best) = std::pair(cost, part);
      }
      empty_parts -= members_[best] == 0 ? 1 : 0;
      put(order[i].second, best);
    }
  }

  // Random moves and swaps, kept when they mend an imbalance of most of a group. Chasing smaller gains
  // would lead every repeat to the same best split, and tests would take the copies for evidence.
  void improve(Random& random) {
    double least_gain = 0;
    for (const std::vector<Load>& loads : loads_) {
      for (const Load& load : loads) least_gain += load.fraction * load.fraction;
    }
    least_gain *=
        0.25 / static_cast<double>(loads_.size()) / *std::min_element(shares_.begin(), shares_.end());
    const std::size_t tries = std::min<std::size_t>(60 * loads_.size(), 20000);
    for (std::size_t i = 0; i < tries; ++i) {
      const std::size_t a = random.below(loads_.size());
      const std::size_t b = random.below(loads_.size());
      const std::size_t from = part_of_[a];
      const std::size_t to = part_of_[b];
      if (from == to) continue;
      const double moved = move(a, to);
      if (moved < -least_gain && members_[from] > 0) continue;
      if (moved + move(b, from) < -least_gain) continue;
      move(b, to);
      move(a, from);
    }
  }

  std::uint32_t part_of(std::size_t group) const { return part_of_[group]; }

 private:
  struct Load {
    std::size_t k;
    double fraction;
  };

  static void add_load(std::vector<Load>& loads, std::size_t k, std::size_t class_size) {
    auto load = std::find_if(loads.begin(), loads.end(), [k](const Load& known) { return known.k == k; });
    if (load == loads.end()) load = loads.insert(load, {k, 0});
    load->fraction += 1 / static_cast<double>(class_size);
  }

  // The change in the objective from adding (sign 1) or removing (sign -1) a group.
  double change(std::size_t group, std::size_t part, double sign) const {
    double sum = 0;
    for (const Load& load : loads_[group])
      sum += load.fraction * (2 * sign * held_[part][load.k] + load.fraction);
    return sum / shares_[part];
  }

  void put(std::size_t group, std::size_t part) {
    for (const Load& load : loads_[group]) held_[part][load.k] += load.fraction;
    part_of_[group] = static_cast<std::uint32_t>(part);
    ++members_[part];
  }

  double move(std::size_t group, std::size_t to) {
    const std::size_t from = part_of_[group];
    const double cost = change(group, from, -1) + change(group, to, 1);
    for (const Load& load : loads_[group]) held_[from][load.k] -= load.fraction;
    --members_[from];
    put(group, to);
    return cost;
  }

  std::vector<double> shares_;
  std::vector<std::vector<Load>> loads_;   // by group
  std::vector<std::uint32_t> part_of_;     // by group
  std::vector<std::size_t> members_;       // by part
  std::vector<std::vector<double>> held_;  // by part and class
};

}  // namespace

std::vector<std::uint32_t> balance_groups(const Population& rows, const std::vector<double>& shares,
                                          Random& random) {
  if (rows.groups.count < shares.size()) {
    throw Infeasible(fmt::format("{} parts need at least as many groups, but there are {}", shares.size(),
                                 rows.groups.count));
  }
  GroupBalance balance(rows, shares);
  balance.place_greedily(random);
  balance.improve(random);
  std::vector<std::uint32_t> parts(rows.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = balance.part_of(rows.groups.of_row[i]);
  return parts;
}

}  // namespace cleave::splits
