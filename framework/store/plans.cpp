#include "store/plans.hpp"

#include "output/json.hpp"
#include "store/encoding.hpp"
#include "store/plan_checks.hpp"
#include "store/results.hpp"

#include <array>

namespace cleave::store {
namespace {

// In the order of PlannedParameter::Role.
constexpr std::array<std::string_view, 3> role_names{"fixed", "grid", "tuned"};
// In the order of MetricTraits::Form.
constexpr std::array<std::string_view, 3> form_names{"other", "share_correct", "area_under_roc"};
// In the order of Evidence.
constexpr std::array<std::string_view, 3> evidence_names{"folds", "rows", "none"};

std::string parameters_text(const std::vector<PlannedParameter>& parameters) {
  Value::List list;
  for (const PlannedParameter& parameter : parameters) {
    list.emplace_back(
        Value::Map{{"stage", parameter.stage},
                   {"plugin", parameter.plugin},
                   {"name", parameter.name},
                   {"value", parameter.value},
                   {"role", std::string(role_names.at(static_cast<std::size_t>(parameter.role)))}});
  }
  return json_text(list);
}

std::vector<PlannedParameter> read_parameters(std::string_view text) {
  std::vector<PlannedParameter> parameters;
  const Value list = read_value(text);
  for (const Value& item : list.list()) {
    parameters.push_back(
        {item.at("stage").count(), item.at("plugin").text(), item.at("name").text(), item.at("value"),
         static_cast<PlannedParameter::Role>(read_name(item.at("role").text(), role_names))});
  }
  return parameters;
}

std::string binaries_text(const Plan& plan) {
  Value::Map binaries;
  for (const PlannedBinary& binary : plan.binaries) binaries.emplace_back(binary.path, binary.hash.hex());
  return json_text(binaries);
}

Hash fingerprint(const Plan& plan, const std::string& binaries) {
  Hasher hasher;
  hasher.add(plan.digest).add(plan.experiment).add(plan.config_path).add(plan.config_text).add(binaries);
  for (const PlannedDataset& dataset : plan.datasets) {
    hasher.add(dataset.source).add(dataset.origin).add(dataset.no_permutations);
    for (const auto* texts :
         {&dataset.notes, &dataset.cautions, &dataset.classes, &dataset.groups, &dataset.feature_names}) {
      hasher.add(texts->size());
      for (const std::string& text : *texts) hasher.add(text);
    }
  }
  return hasher.digest();
}

void store_dataset(Connection& database, Id plan, const PlannedDataset& data) {
  database
      .query(
          "INSERT INTO datasets VALUES "
          "(NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          plan, data.name, data.family, parameters_text(data.grid_point), data.source, data.data.hex(),
          data.splits.hex(), data.rows, data.features, json_text(list_value(data.classes)),
          json_text(list_value(data.class_rows)), data.scheme, data.validation, data.repeats, data.folds,
          data.train_rows, data.test_rows, json_text(list_value(data.notes)),
          json_text(list_value(data.groups)), data.origin.hex(),
          std::string(evidence_names.at(static_cast<std::size_t>(data.evidence))), data.ordered,
          data.weighted, numbers_text(data.costs), json_text(list_value(data.cautions)), data.no_permutations)
      .run();
  const Id id = database.last_id();
  for (std::size_t number = 0; number < data.feature_names.size(); ++number)
    database.query("INSERT INTO feature_names VALUES (?, ?, ?)", id, number, data.feature_names[number])
        .run();
  for (const Batch& batch : data.batches) {
    const BatchKey key = batch_key(batch);
    database
        .query("INSERT INTO batches VALUES (?, ?, ?, ?, ?)", id, key.permuted, key.repeat, key.start,
               key.size)
        .run();
  }
  for (std::size_t method = 0; method < data.series.size(); ++method) {
    const Series& series = data.series[method];
    database.query("INSERT OR IGNORE INTO series VALUES (NULL, ?, ?)", series.key.hex(), series.fit_key.hex())
        .run();
    database
        .query("INSERT INTO pairings VALUES (?, ?, ?, ?, ?)", id, method, find_series(database, series.key),
               series.skipped, series.tuned_for)
        .run();
  }
}

void read_work(Connection& database, Id id, PlannedDataset& data) {
  Query names = database.query("SELECT name FROM feature_names WHERE dataset = ? ORDER BY number", id);
  while (names.next()) names.read(data.feature_names.emplace_back());
  Query batches = database.query(
      "SELECT permuted, repeat, start, size FROM batches WHERE dataset = ? ORDER BY permuted, repeat, start",
      id);
  while (batches.next()) {
    Batch& batch = data.batches.emplace_back();
    batch.kind = batches.integer() != 0 ? Batch::Kind::permutations : Batch::Kind::folds;
    batches.read(batch.repeat, batch.first, batch.count);
  }
  Query pairings = database.query(
      "SELECT key, fit_key, skipped, tuned_for FROM pairings JOIN series ON id = series "
      "WHERE dataset = ? ORDER BY method",
      id);
  while (pairings.next()) {
    Series& series = data.series.emplace_back();
    series.key = read_hash(pairings.text());
    series.fit_key = read_hash(pairings.text());
    pairings.read(series.skipped, series.tuned_for);
  }
}

PlannedDataset read_dataset(Connection& database, Query& row) {
  PlannedDataset data;
  const Id id = row.integer();
  row.integer();
  row.read(data.name, data.family);
  data.grid_point = read_parameters(row.text());
  row.read(data.source);
  data.data = read_hash(row.text());
  data.splits = read_hash(row.text());
  row.read(data.rows, data.features);
  data.classes = read_value(row.text()).texts();
  const Value class_rows = read_value(row.text());
  for (const Value& rows : class_rows.list()) data.class_rows.push_back(rows.count());
  row.read(data.scheme, data.validation, data.repeats, data.folds, data.train_rows, data.test_rows);
  data.notes = read_value(row.text()).texts();
  data.groups = read_value(row.text()).texts();
  data.origin = read_hash(row.text());
  data.evidence = static_cast<Evidence>(read_name(row.text(), evidence_names));
  row.read(data.ordered, data.weighted);
  read_numbers(row.text(), data.costs);
  data.cautions = read_value(row.text()).texts();
  row.read(data.no_permutations);
  read_work(database, id, data);
  return data;
}

void read_lists(Connection& database, Id id, Plan& plan) {
  Query metrics = database.query(
      "SELECT name, higher_is_better, needs_scores, ranks_rows, two_classes_only, needs_probabilities, "
      "one_sided, form, parameters FROM metrics WHERE plan = ? ORDER BY number",
      id);
  while (metrics.next()) {
    PlannedMetric& metric = plan.metrics.emplace_back();
    MetricTraits& traits = metric.traits;
    metrics.read(metric.name, traits.higher_is_better, traits.needs_scores, traits.ranks_rows,
                 traits.two_classes_only, traits.needs_probabilities, traits.one_sided);
    traits.form = static_cast<MetricTraits::Form>(read_name(metrics.text(), form_names));
    metric.parameters = read_value(metrics.text()).map();
  }
  Query methods = database.query(
      "SELECT name, family, stages, parameters FROM methods WHERE plan = ? ORDER BY number", id);
  while (methods.next()) {
    PlannedMethod& method = plan.methods.emplace_back();
    methods.read(method.name, method.family);
    method.stages = read_value(methods.text()).texts();
    method.parameters = read_parameters(methods.text());
  }
  Query datasets = database.query("SELECT * FROM datasets WHERE plan = ? ORDER BY id", id);
  while (datasets.next()) plan.datasets.push_back(read_dataset(database, datasets));
}

}  // namespace

Id store_plan(Connection& database, const Plan& plan) {
  const std::string binaries = binaries_text(plan);
  const std::string key = fingerprint(plan, binaries).hex();
  if (Query known = database.query("SELECT id FROM plans WHERE fingerprint = ?", key); known.next()) {
    return known.integer();
  }
  database
      .query("INSERT INTO plans VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", key, plan.digest.hex(),
             plan.experiment, plan.config_path, plan.config_text, plan.seed, plan.reuse, plan.keeps_scores,
             plan.permutations, plan.fits, plan.metrics.size(), binaries, plan.keeps_weights)
      .run();
  const Id id = database.last_id();
  for (std::size_t number = 0; number < plan.metrics.size(); ++number) {
    const auto& [name, traits, parameters] = plan.metrics[number];
    database
        .query("INSERT INTO metrics VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, number, name,
               traits.higher_is_better, traits.needs_scores, traits.ranks_rows, traits.two_classes_only,
               json_text(parameters), traits.needs_probabilities, traits.one_sided,
               std::string(form_names.at(static_cast<std::size_t>(traits.form))))
        .run();
  }
  for (std::size_t number = 0; number < plan.methods.size(); ++number) {
    const PlannedMethod& method = plan.methods[number];
    database
        .query("INSERT INTO methods VALUES (?, ?, ?, ?, ?, ?)", id, number, method.name, method.family,
               json_text(list_value(method.stages)), parameters_text(method.parameters))
        .run();
  }
  for (const PlannedDataset& dataset : plan.datasets) store_dataset(database, id, dataset);
  return id;
}

Plan read_plan(Connection& database, Id id) {
  Query row = database.query(
      "SELECT digest, experiment, config_path, config_text, seed, reuse, keeps_scores, permutations, fits, "
      "keeps_weights, metric_count, binaries FROM plans WHERE id = ?",
      id);
  if (!row.next()) throw_damaged();
  Plan plan;
  plan.digest = read_hash(row.text());
  row.read(plan.experiment, plan.config_path, plan.config_text, plan.seed, plan.reuse, plan.keeps_scores,
           plan.permutations, plan.fits, plan.keeps_weights);
  const auto metrics = static_cast<std::size_t>(row.integer());
  try {
    const Value binaries = read_value(row.text());
    for (const auto& [path, hash] : binaries.map()) plan.binaries.push_back({path, read_hash(hash.text())});
    read_lists(database, id, plan);
  } catch (const InputError&) {  // JSON of the wrong shape
    throw_damaged();
  }
  if (plan.metrics.size() != metrics || !is_consistent(plan)) throw_damaged();
  return plan;
}

}  // namespace cleave::store
