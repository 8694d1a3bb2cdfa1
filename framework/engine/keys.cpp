#include "engine/keys.hpp"

#include <dlfcn.h>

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

// With what it depends on outside its own library: the metrics that it names, and whatever it declares.
void add_stage(Hasher& hasher, const Component& stage, const Registry& registry) {
  Component keyed = stage;
  for (std::size_t i = 0; i < stage.values.size(); ++i) {
    Value& value = keyed.values[i].second;
    const Parameter::Type type = stage.plugin->parameters[i].type;
    if (type == Parameter::Type::metric && value.is_text())
      hasher.add(registry.at(value.text()).library->hash());
    // Its identity stands for the file's content, wherever that lies.
    if (type == Parameter::Type::path && stage.plugin->capabilities.identity) value = Value();
  }
  add_component(hasher, keyed);
  if (!stage.plugin->capabilities.identity) return;
  try {
    hasher.add(stage.plugin->capabilities.identity(stage.values));
  } catch (const InputError& problem) {
    throw InputError(stage.where, problem.what());
  }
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
  hasher.add(table.untested_fold.value_or(no_part)).add_array(table.times).add_array(table.weights);
  hasher.add_array(table.costs)
      .add_array(table.value_features)
      .add_array(table.word_features)
      .add(table.in_series ? 1 : 0);
  hasher.add(static_cast<std::uint64_t>(table.positive_rank.value_or(no_class)));
  add_texts(hasher, table.classes);
  return hasher.digest();
}

Hash splits_hash(const Scheme& scheme, std::uint64_t seed) {
  return Hasher().add(scheme.hash()).add(seed).digest();
}

std::vector<PlannedBinary> binaries_in_use(const Experiment& experiment, const LoadedDatasets& datasets,
                                           const std::vector<Method>& methods) {
  std::map<std::string, const PluginLibrary*> libraries;
  const auto use = [&](const Plugin* plugin) {
    libraries[plugin->library->path.string()] = plugin->library.get();
  };
  for (const auto& dataset : datasets) {
    use(dataset->spec().source.plugin);
    use(dataset->scheme().component().plugin);
    use(dataset->inner().scheme().component().plugin);
  }
  for (const Component& metric : experiment.metrics) use(metric.plugin);
  if (experiment.tuning.metric) use(experiment.tuning.metric->plugin);
  for (const Method& method : methods) {
    for (const Plugin* plugin : method.candidates().front().chain.plugins()) use(plugin);
  }
  std::vector<PlannedBinary> binaries;
  for (const std::filesystem::path& path : {program_path(), sdk_library()})
    binaries.push_back({path.string(), hash_file(path)});
  for (const auto& [path, library] : libraries) binaries.push_back({path, library->hash()});
  return binaries;
}

Hash method_hash(const Method& method, const Plan& plan) {
  Hasher hasher;
  hasher.add(plan.seed)
      .add(plan.reuse ? 1 : 0)

      .add(plan.keeps_weights ? 1 : 0);
  for (std::size_t i = 0; i < own_binaries; ++i) hasher.add(plan.binaries[i].hash);
  for (const BuiltCandidate& candidate : method.candidates()) {
    hasher.add("chain");
    for (const Component& stage : candidate.spec.chain) add_stage(hasher, stage, method.registry());
    for (const Plugin* plugin : candidate.chain.plugins()) hasher.add(plugin->library->hash());
    for (const Choice& choice : candidate.spec.tuned)
      hasher.add(choice.label).add(choice.position.value_or(SIZE_MAX));
  }
  return hasher.digest();
}

Hash inner_hash(const InnerValidation& inner) {
  Hasher hasher;
  hasher.add(inner.scheme().hash()).add(inner.repeats()).add(static_cast<std::uint64_t>(inner.rule()));
  for (const bool with_probabilities : {false, true}) {
    for (const Component& metric : inner.metrics(with_probabilities)) add_component(hasher, metric);
  }
  return hasher.digest();
}

Hash metrics_hash(const Experiment& experiment, const Plan& plan) {
  Hasher hasher;
  hasher.add(plan.keeps_scores ? 1 : 0);
  for (const Component& metric : experiment.metrics) add_component(hasher, metric);
  return hasher.digest();
}

Series keyed_series(const PlannedDataset& dataset, const Hash& method, const Hash& inner,
                    const Hash& metrics) {
  Series series;
  series.fit_key = Hasher().add(dataset.data).add(dataset.splits).add(method).add(inner).digest();
  series.key = Hasher().add(series.fit_key).add(metrics).digest();
  return series;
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
