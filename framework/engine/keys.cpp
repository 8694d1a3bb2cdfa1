#include "engine/keys.hpp"

#include <dlfcn.h>

#include <bit>
#include <map>

namespace cleave {
namespace {

// The first entries of Plan::binaries: the program and the SDK.
constexpr std::size_t own_binaries = 2;

void add_texts(Hasher& hasher, const std::vector<std::string>& texts) {
  hasher.add(texts.size());
  for (const std::string& text : texts) hasher.add(text);
}

void add_component(Hasher& hasher, const Component& component) {
  hasher.add(component.plugin->name)
      .add(Value(component.values).to_string())
      .add(component.plugin->library->hash());
}

std::filesystem::path sdk_library() {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(&hash_file), &info);
  return std::filesystem::canonical(info.dli_fname);
}

}  // namespace

Hash data_hash(const Table& table) {
  Hasher hasher;
  hasher.add(table.values.scan().hash)
      .add_array(table.labels)
      .add_array(table.row_numbers)
      .add(table.test_rows);
  hasher.add_array(table.groups.codes).add_array(table.folds.codes);
  add_texts(hasher, table.classes);
  return hasher.digest();
}

Hash splits_hash(const Validation& validation, std::uint64_t seed) {
  Hasher hasher;
  hasher.add(static_cast<std::uint64_t>(validation.scheme));
  if (validation.scheme == Validation::Scheme::kfold) hasher.add(seed).add(validation.folds);
  if (validation.scheme == Validation::Scheme::holdout) {
    hasher.add(seed)
        .add(std::bit_cast<std::uint64_t>(validation.test_fraction))
        .add(validation.train_per_class.value_or(0));
  }
  return hasher.digest();
}

std::vector<PlannedBinary> binaries_in_use(const Experiment& experiment, const std::vector<Method>& methods) {
  std::map<std::string, const PluginLibrary*> libraries;
  const auto use = [&](const Plugin* plugin) {
    libraries[plugin->library->path.string()] = plugin->library.get();
  };
  for (const DatasetSpec& dataset : experiment.datasets) use(dataset.source.plugin);
  for (const Component& metric : experiment.metrics) use(metric.plugin);
  for (const Method& method : methods) {
    if (method.is_tuned()) use(experiment.tuning.metric.plugin);
    for (const ChainLearner& candidate : method.candidates()) {
      for (const Plugin* plugin : candidate.chain().plugins) use(plugin);
    }
  }
  std::vector<PlannedBinary> binaries;
  for (const std::filesystem::path& path : {program_path(), sdk_library()})
    binaries.push_back({path.string(), hash_file(path)});
  for (const auto& [path, library] : libraries) binaries.push_back({path, library->hash()});
  return binaries;
}

Hash method_hash(const Experiment& experiment, const MethodSpec& spec, const Method& method,
                 const Plan& plan) {
  Hasher hasher;
  hasher.add(plan.seed).add(plan.reuse ? 1 : 0).add(plan.keeps_scores ? 1 : 0);
  for (std::size_t i = 0; i < own_binaries; ++i) hasher.add(plan.binaries[i].hash);
  for (const Component& metric : experiment.metrics) add_component(hasher, metric);
  for (std::size_t i = 0; i < spec.candidates.size(); ++i) {
    hasher.add("chain");
    for (const Component& stage : spec.candidates[i].chain) add_component(hasher, stage);
    for (const Plugin* plugin : method.candidates()[i].chain().plugins) hasher.add(plugin->library->hash());
    for (const Choice& choice : spec.candidates[i].tuned) hasher.add(choice.label);
  }
  if (method.is_tuned()) {
    hasher.add(splits_hash(experiment.tuning.validation, 0)).add(experiment.tuning.validation.repeats);
    add_component(hasher, experiment.tuning.metric);
  }
  return hasher.digest();
}

Hash series_key(const PlannedDataset& dataset, const Hash& method) {
  return Hasher().add(dataset.data).add(dataset.splits).add(method).digest();
}

Hash plan_digest(const Plan& plan) {
  Hasher hasher;
  hasher.add(plan.experiment);
  for (const PlannedMethod& method : plan.methods) hasher.add(method.name);
  for (const PlannedDataset& dataset : plan.datasets) {
    hasher.add(dataset.name).add(dataset.repeats).add(dataset.folds).add(plan.permutations);
    add_texts(hasher, dataset.groups);
    for (const Series& series : dataset.series) hasher.add(series.key).add(series.skipped);
  }
  return hasher.digest();
}

}  // namespace cleave
