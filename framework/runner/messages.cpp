#include "runner/messages.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

// Sends the fields of a struct. They are bound by position, so one that is forgotten here does not compile.
#define CLEAVE_SEND_FIELDS(Type, ...)            \
  template <class Archive>                       \
  void serialize(Archive& archive, Type& sent) { \
    auto& [__VA_ARGS__] = sent;                  \
    archive(__VA_ARGS__);                        \
  }

namespace cleave {
namespace {

using ValueContent = std::variant<std::monostate, bool, double, std::string, Value::List, Value::Map>;

ValueContent content_of(const Value& value) {
  if (value.is_flag()) return value.flag();
  if (value.is_number()) return value.number();
  if (value.is_text()) return value.text();
  if (value.is_list()) return value.list();
  if (value.is_map()) return value.map();
  return {};
}

}  // namespace

template <class Archive>
void serialize(Archive& archive, Value& value) {
  ValueContent content = content_of(value);
  archive(content);
  if constexpr (Archive::is_loading::value) {
    const auto assign = [&value]<class Held>(Held& held) {
      if constexpr (!std::is_same_v<Held, std::monostate>) value = Value(std::move(held));
    };
    std::visit(assign, content);
  }
}

CLEAVE_SEND_FIELDS(Hash, high, low)
CLEAVE_SEND_FIELDS(Threads, count, why_fewer)
CLEAVE_SEND_FIELDS(MetricTraits, higher_is_better, needs_scores, ranks_rows, two_classes_only,
                   needs_probabilities, one_sided, form)
CLEAVE_SEND_FIELDS(Batch, kind, repeat, first, count)
CLEAVE_SEND_FIELDS(PlannedParameter, stage, plugin, name, value, role)
CLEAVE_SEND_FIELDS(PlannedMethod, name, family, stages, parameters)
CLEAVE_SEND_FIELDS(Series, key, skipped, memory, tuned_for, fit_key, fallback_memory, width)
CLEAVE_SEND_FIELDS(PlannedDataset, name, family, grid_point, source, data, splits, origin, rows, features,
                   classes, class_rows, groups, notes, cautions, feature_names, costs, weighted,
                   no_permutations, scheme, evidence, ordered, validation, repeats, folds, train_rows,
                   test_rows, table_memory, repeat_memory, batches, series)
CLEAVE_SEND_FIELDS(PlannedMetric, name, traits, parameters)
CLEAVE_SEND_FIELDS(PlannedBinary, path, hash)
CLEAVE_SEND_FIELDS(Plan, experiment, named_after_file, config_path, config_text, seed, reuse, keeps_scores,
                   keeps_weights, permutations, fits, metrics, methods, datasets, binaries, digest)
CLEAVE_SEND_FIELDS(Diagnostic, key, value)
CLEAVE_SEND_FIELDS(FoldDiagnostic, fold, diagnostic)
CLEAVE_SEND_FIELDS(Predictions, fold_sizes, majorities, rows, groups, weights, truth, predicted, scores,
                   log_probabilities)
CLEAVE_SEND_FIELDS(FoldWeights, fold, of_class, features, weights)
CLEAVE_SEND_FIELDS(PathPoint, fold, position, value, score, features)
CLEAVE_SEND_FIELDS(Result, status, message, values, fit_seconds, predict_seconds, diagnostics, predictions,
                   weights, path)

template <class Archive>
void serialize(Archive& archive, PackedResult& result) {
  archive(static_cast<Result&>(result), result.packed);
}

namespace runner {

CLEAVE_SEND_FIELDS(Place, dataset, batch, method)
CLEAVE_SEND_FIELDS(Job, dataset, batch, methods)
CLEAVE_SEND_FIELDS(Computed, place, result)
CLEAVE_SEND_FIELDS(Assignment, config_path, config_text, plugin_folders, reuse, threads, machine_sharers)
CLEAVE_SEND_FIELDS(Resident, now, peak)
CLEAVE_SEND_FIELDS(Ready, plan, metric_libraries, timeout, memory, blas_kernel, libraries, threads, resident)
CLEAVE_SEND_FIELDS(Greeting, digest, threads, host, blas_kernel, options)
CLEAVE_SEND_FIELDS(Refusal, message)

template <class Archive>
void serialize(Archive& /*archive*/, Farewell& /*sent*/) {}

std::string encode(const Message& message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  archive(message);
  return std::move(bytes).str();
}

Message decode(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  cereal::BinaryInputArchive archive(stream);
  Message message;
  archive(message);
  return message;
}

}  // namespace runner
}  // namespace cleave
