#include "engine/splits.hpp"

#include "engine/group_balance.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

using Assignment = std::vector<std::uint32_t>;  // a part for each row of a population
constexpr std::uint32_t test_part = 0;
constexpr std::uint32_t training_part = 1;
constexpr std::uint32_t unused_part = 2;

// Rows assigned to a part past `count` are left out.
Parts parts_of(std::span<const RowId> rows, const Assignment& assignment, std::size_t count) {
  Parts parts{{}, std::vector<std::size_t>(count + 1)};
  for (const std::size_t part : assignment) {
    if (part < count) ++parts.starts[part + 1];
  }
  std::partial_sum(parts.starts.begin(), parts.starts.end(), parts.starts.begin());
  parts.rows.resize(parts.starts.back());
  std::vector<std::size_t> next = parts.starts;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (assignment[i] < count) parts.rows[next[assignment[i]]++] = rows[i];
  }
  return parts;
}

// Shuffles each class's share of `tickets`, which are in class order, and hands them to its rows.
Assignment deal(const OldPopulation& population, const std::vector<std::size_t>& sizes, Assignment tickets,
                Random& random) {
  std::vector<std::size_t> next(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), next.begin(), std::size_t{0});
  for (std::size_t k = 0; k < sizes.size(); ++k)
    random.shuffle(std::span(tickets).subspan(next[k], sizes[k]));
  Assignment assignment(population.rows.size());
  for (std::size_t i = 0; i < assignment.size(); ++i)
    assignment[i] = tickets[next[population.labels[population.rows[i]]]++];
  return assignment;
}

Assignment assign_groups(const OldPopulation& population, const std::vector<double>& shares, Random& random) {
  const DenseCodes groups = dense_codes(population.table.groups, population.rows);
  if (groups.count < shares.size()) {
    throw Infeasible(
        fmt::format("{} parts need at least as many groups, but there are {}", shares.size(), groups.count));
  }
  return balance_groups(population, groups, shares, random);
}

// Dealing folds in turn along the classes keeps them within one row of each other, overall and by class.
Assignment assign_folds(const OldPopulation& population, std::size_t folds, Random& random) {
  const std::size_t rows = population.rows.size();
  if (folds > rows)
    throw Infeasible(fmt::format("{} folds need at least as many rows, but there are {}", folds, rows));
  if (!population.table.groups.empty())
    return assign_groups(population, std::vector<double>(folds, 1), random);
  Assignment tickets(rows);
  std::uint32_t fold = 0;
  for (std::uint32_t& ticket : tickets) {
    ticket = fold;
    fold = fold + 1 == folds ? 0 : fold + 1;
  }
  return deal(population, population.class_sizes(), std::move(tickets), random);
}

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
Assignment assign_groups_per_class(const OldPopulation& population, std::size_t wanted, Random& random) {
  const DenseCodes groups = dense_codes(population.table.groups, population.rows);
  std::vector<std::vector<std::size_t>> members(groups.count);
  for (std::size_t i = 0; i < groups.codes.size(); ++i) members[groups.codes[i]].push_back(i);
  random.shuffle(members);
  std::vector<std::size_t> taken(population.table.classes.size());
  const auto taken_of = [&](std::size_t i) -> std::size_t& {
    return taken[population.labels[population.rows[i]]];
  };
  Assignment assignment(population.rows.size(), test_part);
  for (std::vector<std::size_t>& group : members) {
    random.shuffle(group);
    if (std::none_of(group.begin(), group.end(), [&](std::size_t i) { return taken_of(i) < wanted; }))
      continue;
    for (const std::size_t i : group) assignment[i] = taken_of(i)++ < wanted ? training_part : unused_part;
  }
  return assignment;
}

Assignment assign_holdout(const OldPopulation& population, const Validation& validation, Random& random) {
  const std::vector<std::size_t> sizes = population.class_sizes();
  std::vector<std::size_t> quotas = test_quotas(sizes, validation.test_fraction, population.rows.size());
  for (std::size_t k = 0; validation.train_per_class && k < sizes.size(); ++k) {
    const std::size_t wanted = *validation.train_per_class;
    if (sizes[k] > 0 && sizes[k] <= wanted) {
      throw Infeasible(
          fmt::format("train_per_class is {}, which leaves none of the {} rows of class '{}' to test", wanted,
                      sizes[k], population.table.classes[k]));
    }
    quotas[k] = sizes[k] - std::min(wanted, sizes[k]);
  }
  if (!population.table.groups.empty()) {
    if (validation.train_per_class)
      return assign_groups_per_class(population, *validation.train_per_class, random);
    return assign_groups(population, {validation.test_fraction, 1 - validation.test_fraction}, random);
  }
  Assignment tickets;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    tickets.insert(tickets.end(), sizes[k] - quotas[k], training_part);
    tickets.insert(tickets.end(), quotas[k], test_part);
  }
  return deal(population, sizes, std::move(tickets), random);
}

bool includes_test_file(const OldPopulation& population) {
  return population.rows.back() >= population.table.rows() - population.table.test_rows;
}

OldSplits splits_by_code(std::span<const RowId> rows, const Assignment& codes) {
  const std::size_t count = *std::max_element(codes.begin(), codes.end()) + std::size_t{1};
  return {parts_of(rows, codes, count), count};
}

OldSplits draw_unchecked(const Validation& validation, const OldPopulation& population, Random& random) {
  const std::span<const RowId> rows = population.rows;
  switch (validation.scheme) {
    case Validation::Scheme::kfold:
      return {parts_of(rows, assign_folds(population, validation.folds, random), validation.folds),
              validation.folds};
    case Validation::Scheme::holdout:
      return {parts_of(rows, assign_holdout(population, validation, random), 2), 1};
    case Validation::Scheme::predefined: {
      OldSplits splits = splits_by_code(rows, predefined_folds(population));
      if (includes_test_file(population)) splits.folds = 1;
      return splits;
    }
    case Validation::Scheme::leave_one_out: {
      if (!population.table.groups.empty())
        return splits_by_code(rows, dense_codes(population.table.groups, rows).codes);
      Assignment own(rows.size());
      std::iota(own.begin(), own.end(), 0);
      return splits_by_code(rows, own);
    }
    case Validation::Scheme::resubstitution:
      break;
  }
  return splits_by_code(rows, Assignment(rows.size()));
}

}  // namespace

std::vector<std::size_t> OldPopulation::class_sizes() const {
  std::vector<std::size_t> sizes(table.classes.size());
  for (const RowId row : rows) ++sizes[labels[row]];
  return sizes;
}

DenseCodes dense_codes(const Factor& factor, std::span<const RowId> rows) {
  std::vector<std::uint32_t> renumbered(factor.levels.size());
  for (const RowId row : rows) renumbered[factor.codes[row]] = 1;
  DenseCodes dense;
  for (std::uint32_t& code : renumbered)
    code = static_cast<std::uint32_t>(std::exchange(dense.count, dense.count + code));
  for (const RowId row : rows) dense.codes.push_back(renumbered[factor.codes[row]]);
  return dense;
}

std::vector<RowId> validated_rows(const Table& table, const Validation& validation) {
  std::vector<RowId> rows(table.rows() -
                          (validation.scheme == Validation::Scheme::predefined ? 0 : table.test_rows));
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<std::uint32_t> predefined_folds(const OldPopulation& population) {
  const Table& table = population.table;
  if (includes_test_file(population)) {
    Assignment parts;
    for (const RowId row : population.rows)
      parts.push_back(row < table.rows() - table.test_rows ? training_part : test_part);
    return parts;
  }
  if (table.folds.empty())
    throw Infeasible(
        "predefined splits need the dataset to name a `fold` column or, except for tuning, a `test` file");
  return dense_codes(table.folds, population.rows).codes;
}

OldSplits draw_splits(const Validation& validation, const OldPopulation& population, std::uint64_t seed) {
  Random random(seed);
  OldSplits splits = draw_unchecked(validation, population, random);
  if (splits.parts[0].empty()) throw Infeasible("the split leaves no row to test");
  if (validation.scheme != Validation::Scheme::resubstitution &&
      splits.parts[0].size() == splits.parts.rows.size()) {
    throw Infeasible("there is only one fold or group, which leaves no row to train on");
  }
  return splits;
}

Validation inner_validation(Validation validation, const OldPopulation& population) {
  if (validation.scheme != Validation::Scheme::kfold) return validation;
  for (const std::size_t size : population.class_sizes()) {
    if (size > 0) validation.folds = std::min(validation.folds, size);
  }
  if (!population.table.groups.empty()) {
    validation.folds =
        std::min(validation.folds, dense_codes(population.table.groups, population.rows).count);
  }
  validation.folds = std::max<std::size_t>(validation.folds, 2);
  return validation;
}

}  // namespace cleave
