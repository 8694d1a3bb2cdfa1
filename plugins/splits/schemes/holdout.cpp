#include "dealing.hpp"
#include "group_balance.hpp"
#include "schemes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::splits {
namespace {

constexpr std::uint32_t test_part = 0;
constexpr std::uint32_t training_part = 1;

// Each class's test rows, by largest remainder. A class keeps a training row.
std::vector<std::size_t> test_quotas(const std::vector<std::size_t>& sizes, double fraction,
                                     std::size_t rows) {
  std::vector<std::size_t> quotas(sizes.size());
  std::vector<std::pair<double, std::size_t>> remainders;
  auto left = std::max<std::int64_t>(1, std::llround(fraction * static_cast<double>(rows)));
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    if (sizes[k] == 0) continue;
    const double exact = fraction * static_cast<double>(sizes[k]);
    quotas[k] = std::min(static_cast<std::size_t>(exact), sizes[k] - 1);
    left -= static_cast<std::int64_t>(quotas[k]);
    if (quotas[k] + 1 < sizes[k]) remainders.emplace_back(static_cast<double>(quotas[k]) - exact, k);
  }
  std::sort(remainders.begin(), remainders.end());
  for (std::size_t i = 0; i < remainders.size() && left > 0; ++i, --left) ++quotas[remainders[i].second];
  return quotas;
}

// Whole groups join the training side until every class has its rows. Their other rows go unused.
std::vector<std::uint32_t> take_groups(const Population& rows, std::size_t wanted, Random& random) {
  std::vector<std::vector<std::size_t>> members(rows.groups.count);
  for (std::size_t i = 0; i < rows.size(); ++i) members[rows.groups.of_row[i]].push_back(i);
  random.shuffle(members);
  std::vector<std::size_t> taken(rows.classes.size());
  const auto is_wanted = [&](std::size_t i) { return taken[rows.labels[i]] < wanted; };
  std::vector<std::uint32_t> parts(rows.size(), test_part);
  for (std::vector<std::size_t>& group : members) {
    random.shuffle(group);
    if (std::none_of(group.begin(), group.end(), is_wanted)) continue;
    for (const std::size_t i : group) parts[i] = taken[rows.labels[i]]++ < wanted ? training_part : no_part;
  }
  return parts;
}

class Holdout : public Splitter {
 public:
  explicit Holdout(Parameters& parameters) {
    const Value fraction = parameters.value({.name = "test_fraction",
                                             .range = {0, 0.999999, true},
                                             .help = "The share of the rows that is tested; 0.3 if not set"});
    const Value per_class =
        parameters.value({.name = "train_per_class",
                          .type = Parameter::Type::integer,
                          .range = {1},
                          .help = "The training rows from each class, in place of test_fraction"});
    repeats_ = declare_repeats(parameters);
    if (!fraction.is_null() && !per_class.is_null())
      throw InputError("it has both test_fraction and train_per_class; keep one of them");
    if (!fraction.is_null()) fraction_ = fraction.number();
    if (!per_class.is_null()) per_class_ = per_class.count();
  }

  SplitTraits traits() const override { return {.repeats = repeats_}; }

  Splits split(const Population& rows, Random& random) const override {
    return Splits::of_parts({assign(rows, random), 2}, 1);
  }

  std::string describe(const Population& rows, std::size_t /*folds*/) const override {
    return (per_class_ ? fmt::format("holdout with {} training rows per class", *per_class_)
                       : fmt::format("holdout of {:g}%", 100 * fraction_)) +
           (rows.groups.empty() ? "" : " by group");
  }

 private:
  std::vector<std::uint32_t> assign(const Population& rows, Random& random) const {
    const std::vector<std::size_t> sizes = rows.class_sizes();
    std::vector<std::size_t> quotas = test_quotas(sizes, fraction_, rows.size());
    for (std::size_t k = 0; per_class_ && k < sizes.size(); ++k) {
      if (sizes[k] > 0 && sizes[k] <= *per_class_) {
        throw Infeasible(
            fmt::format("train_per_class is {}, which leaves none of the {} rows of class '{}' to test",
                        *per_class_, sizes[k], rows.classes[k]));
      }
      quotas[k] = sizes[k] - std::min(*per_class_, sizes[k]);
    }
    if (!rows.groups.empty()) {
      return per_class_ ? take_groups(rows, *per_class_, random)
                        : balance_groups(rows, {fraction_, 1 - fraction_}, random);
    }
    Tickets tickets;
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      tickets.insert(tickets.end(), sizes[k] - quotas[k], training_part);
      tickets.insert(tickets.end(), quotas[k], test_part);
    }
    return deal_shuffled(rows, std::move(tickets), random);
  }

  double fraction_ = 0.3;
  std::optional<std::size_t> per_class_;
  std::size_t repeats_ = 1;
};

const bool has_holdout =
    add_scheme<Holdout>("holdout", "Stratified random splits; a grid on their size gives a learning curve");

}  // namespace
}  // namespace cleave::splits
