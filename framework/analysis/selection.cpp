#include "analysis/selection.hpp"

#include "output/text.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cleave {
namespace {

bool has_name(const std::vector<std::string>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

template <class Item>
std::vector<std::string> names_in(const std::vector<Item>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(item.name);
  return names;
}

[[noreturn]] void refuse_name(std::string_view kind, std::string_view typed,
                              const std::vector<std::string>& known) {
  const std::string nearest = suggestion(typed, known);
  throw InputError(visible(fmt::format("the results have no {} '{}'", kind, typed)) + "\n  " +
                   visible(nearest.empty() ? "they have " + listed(known, 12) : nearest));
}

template <class Item>
std::size_t index_of_name(const std::vector<Item>& items, const std::string& name, std::string_view kind) {
  const std::vector<std::string> known = names_in(items);
  const auto found = std::find(known.begin(), known.end(), name);
  if (found == known.end()) refuse_name(kind, name, known);
  return static_cast<std::size_t>(found - known.begin());
}

// A name may itself hold commas, as "m[a=1,b=2]" does, so the longest known one is taken each time.
std::vector<std::string> split_names(std::string_view list, std::string_view kind,
                                     const std::vector<std::string>& known) {
  std::vector<std::string> names;
  while (!list.empty()) {
    std::string_view name = list;
    while (!has_name(known, name)) {
      if (name.rfind(',') == std::string_view::npos) refuse_name(kind, name, known);
      name = name.substr(0, name.rfind(','));
    }
    if (!has_name(names, name)) names.emplace_back(name);
    list.remove_prefix(std::min(list.size(), list.find_first_not_of(", ", name.size())));
  }
  return names;
}

// Whether the list names each item, or its family. An empty list names all.
template <class Item>
std::vector<bool> named_items(const std::vector<Item>& items, std::string_view list, std::string_view kind) {
  if (list.empty()) return std::vector<bool>(items.size(), true);
  std::vector<std::string> known = names_in(items);
  std::set<std::string> listed_names(known.begin(), known.end());
  for (const Item& item : items) {
    if (listed_names.insert(item.family).second) known.push_back(item.family);
  }
  const std::vector<std::string> names = split_names(list, kind, known);
  std::vector<bool> named;
  named.reserve(items.size());
  for (const Item& item : items) named.push_back(has_name(names, item.name) || has_name(names, item.family));
  return named;
}

template <class Item>
void keep_items(std::vector<Item>& items, const std::vector<bool>& kept) {
  std::vector<Item> remaining;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (kept[i]) remaining.push_back(std::move(items[i]));
  }
  items = std::move(remaining);
}

std::string why_not_paired(const PlannedDataset& data, const PlannedDataset& other) {
  if (data.data != other.data) return "its data differs between them";
  if (data.splits == other.splits && data.repeats == other.repeats) return {};
  return data.validation == other.validation
             ? "its splits differ between them (another seed?)"
             : fmt::format("its splits differ between them ({}; {})", data.validation, other.validation);
}

void add_experiment(Plan& plan, const Plan& other) {
  const auto refuse = [&](const std::string& reason) {
    throw InputError(visible(fmt::format("cannot pair the results of {} and {}: {}", plan.experiment,
                                         other.experiment, reason)) +
                     "\n  put the methods in one config, or choose with --datasets those that are identical");
  };
  const auto same_metric = [](const PlannedMetric& a, const PlannedMetric& b) {
    return a.name == b.name && a.parameters == b.parameters;
  };
  if (!std::equal(plan.metrics.begin(), plan.metrics.end(), other.metrics.begin(), other.metrics.end(),
                  same_metric)) {
    refuse("their lists of metrics differ");
  }
  for (PlannedDataset& data : plan.datasets) {
    const auto twin =
        std::find_if(other.datasets.begin(), other.datasets.end(),
                     [&](const PlannedDataset& candidate) { return candidate.name == data.name; });
    const std::string reason = twin == other.datasets.end() ? "only one has it" : why_not_paired(data, *twin);
    if (!reason.empty()) refuse(fmt::format("for dataset {}, {}", data.name, reason));
    data.series.insert(data.series.end(), twin->series.begin(), twin->series.end());
  }
  plan.methods.insert(plan.methods.end(), other.methods.begin(), other.methods.end());
  plan.experiment += " + " + other.experiment;
}

Plan with_qualified_methods(Plan plan) {
  for (PlannedMethod& method : plan.methods) {
    method.name = plan.experiment + '/' + method.name;
    method.family = plan.experiment + '/' + method.family;
  }
  return plan;
}

}  // namespace

std::vector<std::string> selected_experiments(const Reader& reader, const Selection& selection) {
  const std::vector<std::string> known = reader.experiments();
  if (known.empty()) {
    throw InputError({reader.path().string()}, "the database holds no experiment",
                     "`cleave run CONFIG` adds one");
  }
  if (selection.experiments.empty()) return {known.back()};
  return split_names(selection.experiments, "experiment", known);
}

Plan selected_plan(const Reader& reader, const Selection& selection) {
  const std::vector<std::string> experiments = selected_experiments(reader, selection);
  Plan plan = reader.plan(experiments.front());
  keep_items(plan.datasets, named_items(plan.datasets, selection.datasets, "dataset"));
  if (experiments.size() > 1) plan = with_qualified_methods(std::move(plan));
  for (std::size_t i = 1; i < experiments.size(); ++i) {
    add_experiment(plan, with_qualified_methods(reader.plan(experiments[i])));
  }
  const std::vector<bool> kept = named_items(plan.methods, selection.methods, "method");
  keep_items(plan.methods, kept);
  for (PlannedDataset& data : plan.datasets) keep_items(data.series, kept);
  return plan;
}

std::size_t metric_index(const Plan& plan, const std::string& name) {
  return name.empty() ? 0 : index_of_name(plan.metrics, name, "metric");
}

std::size_t method_index(const Plan& plan, const std::string& name) {
  return index_of_name(plan.methods, name, "method");
}

}  // namespace cleave
