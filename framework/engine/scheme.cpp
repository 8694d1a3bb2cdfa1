#include "engine/scheme.hpp"

#include "engine/split_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace cleave {
namespace {

// The codes that `rows` have in a factor, renumbered from 0 in their order. `skipped` becomes no_part.
Codes dense_codes(const Factor& factor, std::span<const RowId> rows,
                  std::optional<std::uint32_t> skipped = std::nullopt) {
  if (factor.empty()) return {};
  std::vector<std::uint32_t> renumbered(factor.levels.size(), no_part);
  for (const RowId row : rows) renumbered[factor.codes[row]] = 0;
  if (skipped) renumbered[*skipped] = no_part;
  Codes dense;
  for (std::uint32_t& code : renumbered) {
    if (code != no_part) code = static_cast<std::uint32_t>(dense.count++);
  }
  dense.of_row.reserve(rows.size());
  for (const RowId row : rows) dense.of_row.push_back(renumbered[factor.codes[row]]);
  return dense;
}

Codes given_folds(const Table& table, std::span<const RowId> rows) {
  const std::size_t first_test = table.rows() - table.test_rows;
  if (rows.back() < first_test) return dense_codes(table.folds, rows, table.untested_fold);
  Codes folds{{}, 1};
  for (const RowId row : rows) folds.of_row.push_back(row < first_test ? no_part : 0);
  return folds;
}

// Numbers the classes as their text sorts, so that `positive` moves no row.
template <class LabelAt>
void set_labels(Population& rows, const std::vector<std::string>& names, const std::vector<ClassId>& ranks,
                std::size_t count, const LabelAt& label_at) {
  std::vector<ClassId> by_rank(names.size());
  std::iota(by_rank.begin(), by_rank.end(), 0);
  std::sort(by_rank.begin(), by_rank.end(), [&](ClassId a, ClassId b) { return ranks[a] < ranks[b]; });
  std::vector<ClassId> renumbered(names.size());
  for (const ClassId k : by_rank) {
    renumbered[k] = static_cast<ClassId>(rows.classes.size());
    rows.classes.push_back(names[k]);
  }
  rows.labels.resize(count);
  for (std::size_t i = 0; i < count; ++i) rows.labels[i] = renumbered[label_at(i)];
}

Scheme default_scheme(Default::For job, const Registry& registry, const Location& config) {
  return Scheme(default_components(registry, job, config).front());
}

// The job for rows whose order matters, if theirs does.
std::optional<Default::For> ordered_job(const Table& table) {
  if (!table.times.empty()) return Default::For::rows_in_time;
  return table.in_series ? std::optional(Default::For::rows_in_series) : std::nullopt;
}

std::optional<Scheme> as_for_tuning(const Scheme& scheme) {
  const std::optional<Value::Map> values = scheme.splitter().for_tuning();
  if (!values) return std::nullopt;
  return Scheme(make_component(*scheme.component().plugin, *values, scheme.component().where));
}

}  // namespace

Scheme::Scheme(Component component)
    : component_(std::move(component)),
      splitter_(component_.create<Splitter>()),
      traits_(splitter_->traits()) {}

Hash Scheme::hash() const {
  Value::Map values = component_.values;
  std::erase_if(values, [](const auto& entry) { return entry.first == "repeats"; });
  const Plugin& plugin = *component_.plugin;
  return Hasher().add(plugin.name).add(Value(values).to_string()).add(plugin.library->hash()).digest();
}

std::vector<RowId> Scheme::rows(const Table& table) const {
  std::vector<RowId> rows(table.rows() - (traits_.given ? 0 : table.test_rows));
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Population Scheme::unlabelled(const Table& table, std::span<const RowId> rows) const {
  Population population{{}, {}, dense_codes(table.groups, rows)};
  if (traits_.given) population.folds = given_folds(table, rows);
  for (std::size_t i = 0; i < rows.size() && !table.times.empty(); ++i)
    population.times.push_back(table.times[rows[i]]);
  return population;
}

Population Scheme::population(const Table& table, const std::vector<ClassId>& labels,
                              std::span<const RowId> rows) const {
  Population population = unlabelled(table, rows);
  std::vector<ClassId> ranks(table.classes.size());
  for (std::size_t k = 0; k < ranks.size(); ++k) ranks[k] = table.text_rank(static_cast<ClassId>(k));
  set_labels(population, table.classes, ranks, rows.size(), [&](std::size_t i) { return labels[rows[i]]; });
  return population;
}

Population Scheme::population(const Table& table, const Sample& sample) const {
  Population population = unlabelled(table, sample.row_ids());
  population.is_training_set = true;
  std::map<std::string_view, ClassId> rank_of;
  for (std::size_t k = 0; k < table.classes.size(); ++k)
    rank_of[table.classes[k]] = table.text_rank(static_cast<ClassId>(k));
  std::vector<std::string> names;
  std::vector<ClassId> ranks;
  for (ClassId k = 0; k < static_cast<ClassId>(sample.classes()); ++k) {
    names.push_back(sample.class_name(k));
    ClassId& rank = ranks.emplace_back(static_cast<ClassId>(table.classes.size()));
    for (const std::string& member : sample.class_members(k)) rank = std::min(rank, rank_of.at(member));
  }
  const std::vector<ClassId>& labels = sample.labels();
  set_labels(population, names, ranks, labels.size(), [&](std::size_t i) { return labels[i]; });
  return population;
}

Splits Scheme::draw(const Population& rows, std::uint64_t seed) const {
  Random random(seed);
  Splits splits = splitter_->split(rows, random);
  check_splits(splits, rows, traits_);
  return splits;
}

std::string Scheme::in_words(const Population& rows, std::size_t folds) const {
  std::string words = splitter_->describe(rows, folds);
  if (words.empty())
    words = fmt::format("{}, {} fold{}", component_.plugin->name, folds, folds == 1 ? "" : "s");
  return traits_.repeats > 1 ? fmt::format("{}, {} repeats", words, traits_.repeats) : words;
}

Scheme outer_scheme(const std::optional<Component>& asked, const Table& table, const Registry& registry,
                    const Location& config) {
  if (asked) return Scheme(*asked);
  if (table.untested_fold) return default_scheme(Default::For::rows_set_aside, registry, config);
  return default_scheme(ordered_job(table).value_or(Default::For::rows), registry, config);
}

Scheme inner_scheme(const std::optional<Component>& asked, const Scheme& outer, const Table& table,
                    const Registry& registry, const Location& config) {
  if (asked) return Scheme(*asked);
  std::optional<Scheme> ordered = as_for_tuning(outer);
  // Where the outer folds test new subjects, whatever their times, so do the inner ones.
  const bool has_subjects = !table.groups.empty() && !table.groups_are_copies;
  if (const std::optional<Default::For> job = ordered_job(table); job && !ordered && !has_subjects)
    ordered = as_for_tuning(default_scheme(*job, registry, config));
  return ordered ? *ordered : default_scheme(Default::For::inner_rows, registry, config);
}

}  // namespace cleave
