#include "engine/split_checks.hpp"
#include "conformance/check.hpp"
#include "engine/scheme.hpp"

#include <fmt/core.h>

namespace cleave::conformance {
namespace {

// Unequal classes in no order, with folds of their own for a scheme that follows them.
Population population_of(std::size_t size, std::uint64_t seed) {
  Random random(seed);
  Population rows{{}, {"a", "b", "c"}, {}, {{}, 4}};
  for (std::size_t row = 0; row < size; ++row) {
    rows.labels.push_back(static_cast<ClassId>(row % 5 / 2));
    rows.folds.of_row.push_back(static_cast<std::uint32_t>(row * 4 / size));
  }
  random.shuffle(rows.labels);
  return rows;
}

// Scheme::draw refuses folds that are empty, overlap or divide a group.
Splits drawn(const Subject& subject, const Population& rows, std::uint64_t seed = 0) {
  return Scheme(subject.complete()).draw(rows, seed);
}

Exercise prepare_splitting(const Subject& subject) {
  return [scheme = Scheme(subject.complete())](std::size_t variant) {
    const Splits splits = scheme.draw(population_of(120, variant), variant);
    std::vector<double> numbers(splits.parts.of_row.begin(), splits.parts.of_row.end());
    for (const Splits::Fold& fold : splits.listed)
      numbers.insert(numbers.end(), fold.test.begin(), fold.test.end());
    return numbers;
  };
}

void check_groups(const Subject& subject) {
  Population rows = population_of(120, 1);
  rows.groups.count = 40;
  for (std::uint32_t row = 0; row < rows.size(); ++row) rows.groups.of_row.push_back(row / 3);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    try {
      drawn(subject, rows, seed);
    } catch (const UnsoundSplits&) {
      throw;
    } catch (const Infeasible& reason) {
      throw Skipped(fmt::format("it declines groups: {}", reason.what()));
    }
  }
}

void check_few_rows(const Subject& subject) {
  for (const bool is_training_set : {false, true}) {
    for (std::size_t size = 2; size < 12; ++size) {
      Population rows = population_of(size, size);
      rows.is_training_set = is_training_set;
      try {
        drawn(subject, rows);
      } catch (const Infeasible&) {  // declined, or caught before the run
      }
    }
  }
}

void check_repeats(const Subject& subject) {
  const Scheme scheme(subject.complete());
  demand(scheme.traits().repeats > 0, "it asks for no repeat");
  const Population rows = population_of(120, 2);
  const Splits first = scheme.draw(rows, 1);
  const Splits second = scheme.draw(rows, 2);
  demand(first.folds == second.folds, "repeats have different numbers of folds");
  demand(scheme.traits().repeats == 1 || first.parts.of_row != second.parts.of_row,
         "its repeats are all the same, and tests would take the copies for evidence");
}

}  // namespace

std::vector<Check> split_checks() {
  std::vector<Check> checks{
      {"sound folds", "give each fold rows to train on and other rows to test, and test no row twice",
       [](const Subject& subject) { drawn(subject, population_of(120, 0)); }},
      {"groups", "keep the rows of each of Population::groups on one side, or throw cleave::Infeasible",
       check_groups},
      {"few rows", "throw cleave::Infeasible where the rows are too few", check_few_rows},
      {"repeats",
       "draw from the Random that split is given, and let only the rows decide the number of folds",
       check_repeats}};
  for (Check& check : shared_checks(prepare_splitting)) checks.push_back(std::move(check));
  return checks;
}

}  // namespace cleave::conformance
