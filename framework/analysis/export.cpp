#include "analysis/export.hpp"

#include "analysis/inference/units.hpp"
#include "output/text_table.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <map>

namespace cleave {
namespace {

// A comma, then the text as a field.
std::string next_field(std::string_view text) {
  std::string field;
  append_csv_field(field, text);
  return ',' + field;
}

std::vector<std::string> next_fields(const std::vector<std::string>& texts) {
  std::vector<std::string> fields;
  fields.reserve(texts.size());
  for (const std::string& text : texts) fields.push_back(next_field(text));
  return fields;
}

// Gathers lines, and writes them in large pieces.
class CsvLines {
 public:
  explicit CsvLines(std::ostream& out) : out_(out) {}
  ~CsvLines() { out_ << text_; }

  CsvLines& add(std::string_view text) {
    text_ += text;
    return *this;
  }

  // A comma, then the number with all its digits; nothing for NaN.
  CsvLines& number(auto value) {
    std::array<char, 32> digits{','};
    char* end = digits.data() + 1;
    if (!std::isnan(value)) end = std::to_chars(end, digits.data() + digits.size(), value).ptr;
    return add({digits.data(), end});
  }

  void end_line() {
    constexpr std::size_t piece = 1U << 16U;
    text_ += '\n';
    if (text_.size() < piece) return;
    out_ << text_;
    text_.clear();
  }

 private:
  std::ostream& out_;
  std::string text_;
};

// Calls `visit` for each series of the plans with the first three fields of its lines.
std::size_t for_each_series(const Reader& reader, const std::vector<Plan>& plans,
                            const std::function<void(const SeriesRef&, const std::string&)>& visit) {
  std::size_t left_out = 0;
  for (const Plan& plan : plans) {
    for (std::size_t dataset = 0; dataset < plan.datasets.size(); ++dataset) {
      for (std::size_t method = 0; method < plan.methods.size(); ++method) {
        const SeriesRef series{plan, dataset, method};
        const SeriesSummary summary = reader.summary(series);
        left_out += summary.missing + summary.failed;
        visit(series, next_field(plan.experiment).substr(1) + next_field(series.data().name) +
                          next_field(plan.methods[method].name));
      }
    }
  }
  return left_out;
}

// The columns after `predicted`. One file holds all datasets, so there is a score for each class of any.
class PredictionColumns {
 public:
  explicit PredictionColumns(const std::vector<Plan>& plans) {
    for (const Plan& plan : plans) {
      for (const PlannedDataset& dataset : plan.datasets) {
        has_groups_ = has_groups_ || !dataset.groups.empty();
        has_weights_ = has_weights_ || dataset.weighted;
        if (!plan.keeps_scores) continue;
        for (const std::string& label : dataset.classes) {
          if (scores_.try_emplace(label, scores_.size()).second)
            score_header_ += next_field("score_" + label);
        }
      }
    }
  }

  std::string header() const {
    return std::string(has_groups_ ? ",group" : "") + (has_weights_ ? ",weight" : "") +
           (scores_.empty() ? "" : ",score_kind") + score_header_;
  }

  void choose(const PlannedDataset& dataset) {
    groups_ = next_fields(dataset.groups);
    classes_ = dataset.classes.size();
    class_of_column_.assign(scores_.size(), classes_);
    for (std::size_t k = 0; k < classes_; ++k) {
      if (const auto column = scores_.find(dataset.classes[k]); column != scores_.end())
        class_of_column_[column->second] = k;
    }
  }

  void write(CsvLines& lines, const Predictions& predictions, std::size_t row) const {
    if (has_groups_)
      lines.add(predictions.groups.empty() || groups_.empty()
                    ? ","
                    : std::string_view(groups_[predictions.groups[row]]));
    if (has_weights_) lines.number(weight_of(predictions, row));
    if (scores_.empty()) return;
    const bool kept = !predictions.scores.empty();
    lines.add(!kept ? "," : predictions.log_probabilities ? ",log_probability" : ",score");
    for (const std::size_t k : class_of_column_) {
      lines.number(kept && k < classes_ ? predictions.scores[row * classes_ + k] : no_value);
    }
  }

 private:
  bool has_groups_ = false;
  bool has_weights_ = false;
  std::map<std::string, std::size_t> scores_;  // each label's column
  std::string score_header_;
  std::vector<std::string> groups_;
  std::size_t classes_ = 0;
  std::vector<std::size_t> class_of_column_;
};

}  // namespace

std::size_t export_predictions(std::ostream& out, const Reader& reader, const std::vector<Plan>& plans) {
  PredictionColumns more(plans);
  CsvLines lines(out);
  lines.add("experiment,dataset,method,repeat,fold,row,truth,predicted").add(more.header()).end_line();
  return for_each_series(reader, plans, [&](const SeriesRef& series, const std::string& names) {
    const std::vector<std::string> labels = next_fields(series.data().classes);
    const auto label = [&](ClassId k) {
      return k == no_class ? "," : std::string_view(labels[static_cast<std::size_t>(k)]);
    };
    more.choose(series.data());
    reader.for_each_result(series, Reader::With::predictions, [&](const Batch& batch, const Result& result) {
      const Predictions& predictions = result.predictions;
      std::size_t row = 0;
      for (std::size_t fold = 0; fold < predictions.fold_sizes.size(); ++fold) {
        for (const std::size_t end = row + predictions.fold_sizes[fold]; row < end; ++row) {
          lines.add(names).number(batch.repeat).number(batch.first + fold).number(predictions.rows[row]);
          lines.add(label(predictions.truth[row])).add(label(predictions.predicted[row]));
          more.write(lines, predictions, row);
          lines.end_line();
        }
      }
    });
  });
}

std::size_t export_metrics(std::ostream& out, const Reader& reader, const std::vector<Plan>& plans) {
  CsvLines lines(out);
  lines.add("experiment,dataset,method,repeat,fold,metric,value").end_line();
  return for_each_series(reader, plans, [&](const SeriesRef& series, const std::string& names) {
    std::vector<std::string> metrics;
    for (const PlannedMetric& metric : series.plan.metrics) metrics.push_back(next_field(metric.name));
    reader.for_each_result(series, Reader::With::values, [&](const Batch& batch, const Result& result) {
      for (std::size_t fold = 0; fold < batch.count; ++fold) {
        const auto write = [&](std::string_view metric, double value) {
          lines.add(names)
              .number(batch.repeat)
              .number(batch.first + fold)
              .add(metric)
              .number(value)
              .end_line();
        };
        for (std::size_t k = 0; k < metrics.size(); ++k)
          write(metrics[k], result.values[fold * metrics.size() + k]);
        write(",fit_seconds", result.fit_seconds / batch.count);
        write(",predict_seconds", result.predict_seconds / batch.count);
      }
    });
  });
}

}  // namespace cleave
