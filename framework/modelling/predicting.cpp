#include "modelling/predicting.hpp"

#include "modelling/new_rows.hpp"
#include "output/text.hpp"

#include <cleave/anatomy.hpp>
#include <cleave/mapped_files.hpp>
#include <cleave/parallel.hpp>

#include <fmt/core.h>

namespace cleave {
namespace {

// The numbers printed after each row's class.
struct ShownColumns {
  std::vector<std::string> names;
  std::function<arma::mat(const arma::mat&)> values;
  SavedModel::Gives input = SavedModel::Gives::scores;  // of `values`
};

std::vector<std::string> prefixed_names(const std::string& prefix, std::vector<std::string> names) {
  for (std::string& name : names) name.insert(0, prefix);
  return names;
}

ShownColumns distance_columns(const SavedModel& saved, const Location& where) {
  const std::optional<Hyperplanes> planes = find_hyperplanes(*saved.model, saved.classes);
  if (!planes)
    throw InputError(where, "the model is not linear in the features, so it has no distances",
                     "use --show scores");
  const arma::vec lengths = arma::sqrt(arma::sum(arma::square(planes->functions.weights()), 0)).t();
  if (lengths.min() == 0)
    throw InputError(where, "a function has no weight on any feature, so it has no hyperplane",
                     "use --show scores");
  return {planes->names.size() == 1 ? std::vector<std::string>{"distance"}
                                    : prefixed_names("distance_", planes->names),
          [planes, lengths](const arma::mat& rows) {
            return arma::mat(planes->functions.apply(rows).each_col() / lengths);
          },
          SavedModel::Gives::rows};
}

ShownColumns projection_columns(const SavedModel& saved, const Location& where) {
  const std::optional<Projection> projection = find_projection(*saved.model);
  if (!projection)
    throw InputError(where, "the model has no projection",
                     "fit a chain with a stage that projects the features");
  ShownColumns columns{{}, projection->apply, SavedModel::Gives::rows};
  const std::size_t components = projection->apply(saved.fill).n_rows;
  for (std::size_t k = 1; k <= components; ++k) columns.names.push_back("component_" + std::to_string(k));
  return columns;
}

ShownColumns shown_columns(const SavedModel& saved, Shown shown, const Location& where) {
  if (shown == Shown::distances) return distance_columns(saved, where);
  if (shown == Shown::projection) return projection_columns(saved, where);
  const Model& model = *saved.model;
  const arma::mat sample_scores = model.scores(saved.fill);
  const bool has_probabilities = !model.log_probabilities(sample_scores).is_empty();
  if (shown == Shown::probabilities && !has_probabilities)
    throw InputError(where, "the model has no probabilities", "use --show scores");
  if (shown != Shown::scores && has_probabilities) {
    return {prefixed_names("probability_", saved.classes), [&model](const arma::mat& scores) {
              return arma::mat(arma::exp(model.log_probabilities(scores)));
            }};
  }
  return {
      sample_scores.n_rows == 1 ? std::vector<std::string>{"score"} : prefixed_names("score_", saved.classes),
      [](const arma::mat& scores) { return scores; }};
}

struct PredictedBlock {
  std::string lines;
  std::size_t labelled = 0;
  std::size_t correct = 0;
};

PredictedBlock predict_block(const NewRows& data, const ShownColumns& columns,
                             const std::vector<std::string>& class_fields, std::span<const RowId> rows) {
  const std::size_t first = rows.front();
  const arma::mat scores = data.saved.evaluate(SavedModel::Gives::scores, data.table, rows);
  if (!scores.is_finite()) {
    const auto row = static_cast<RowId>(first + arma::uvec(arma::find_nonfinite(scores))[0] / scores.n_rows);
    throw InputError({data.file}, fmt::format("row {} is too far out for the model: its score is not finite",
                                              data.table.row_number(row)));
  }
  const std::vector<ClassId> decided = data.saved.decide(scores);
  const arma::mat values = columns.values(columns.input == SavedModel::Gives::scores
                                              ? scores
                                              : data.saved.evaluate(columns.input, data.table, rows));
  PredictedBlock block;
  for (std::size_t i = 0; i < decided.size(); ++i) {
    block.lines += std::to_string(data.table.row_number(static_cast<RowId>(first + i))) + ',';
    if (!data.ids.empty()) {
      append_csv_field(block.lines, data.ids[first + i]);
      block.lines += ',';
    }
    if (decided[i] != no_class) block.lines += class_fields[decided[i]];
    for (std::size_t k = 0; k < values.n_rows; ++k) append_digits(block.lines += ',', values.at(k, i));
    block.lines += '\n';
    if (data.table.labels.empty() || data.table.labels[first + i] == no_class) continue;
    ++block.labelled;
    block.correct += decided[i] == data.table.labels[first + i] ? 1 : 0;
  }
  return block;
}

std::string prediction_header(const NewRows& data, std::vector<std::string> names) {
  names.insert(names.begin(), "predicted");
  if (!data.ids.empty()) {
    const bool taken =
        data.id_name == "row" || std::find(names.begin(), names.end(), data.id_name) != names.end();
    names.insert(names.begin(), (taken ? "input_" : "") + data.id_name);
  }
  std::string header = "row";
  for (const std::string& name : names) append_csv_field(header += ',', name);
  return header;
}

// Costs move the cut away from 0.
const char* meaning_of_score(const SavedModel& saved) {
  const auto class_at = [&](double score) { return saved.decide(arma::mat(1, 1, arma::fill::value(score))); };
  return class_at(1e-300) != class_at(0) ? "values above 0 mean " : "higher values mean ";
}

}  // namespace

void print_predictions(const PredictRequest& request, const Registry& registry, std::ostream& out,
                       std::ostream& notes) {
  const NewRows data(request.files, registry, notes, request.id);
  const ShownColumns columns = shown_columns(data.saved, request.shown, {request.files.model.string()});
  std::vector<std::string> class_fields;
  for (const std::string& name : data.saved.classes) append_csv_field(class_fields.emplace_back(), name);
  if (columns.names.size() == 1 && request.shown != Shown::projection)
    notes << meaning_of_score(data.saved) << visible(data.saved.classes.back()) << '\n';

  out << prediction_header(data, columns.names) << '\n';
  PredictedBlock total;
  constexpr std::size_t blocks_at_once = 64;
  const std::size_t step = data.block(columns.input);
  const std::vector<RowId> rows = data.all();
  for (std::size_t first = 0; first < data.size() && out; first += blocks_at_once * step) {
    std::vector<PredictedBlock> blocks(std::min(blocks_at_once, (data.size() - first + step - 1) / step));
    parallel_for(blocks.size(), [&](std::size_t i) {
      const std::size_t start = first + i * step;
      blocks[i] = predict_block(data, columns, class_fields,
                                std::span(rows).subspan(start, std::min(step, rows.size() - start)));
    });
    require_unchanged_files();
    for (const PredictedBlock& block : blocks) {
      out << block.lines;
      total.labelled += block.labelled;
      total.correct += block.correct;
    }
  }
  if (total.labelled > 0)
    notes << fmt::format("{} of the {} with a known class are predicted correctly\n", total.correct,
                         counted(total.labelled, "row"));
}

}  // namespace cleave
