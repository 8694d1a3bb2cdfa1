#include "analysis/results.hpp"

#include "analysis/leaderboard.hpp"
#include "analysis/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

constexpr std::size_t most_recent_runs = 10;

Cell count_cell(std::size_t count) { return static_cast<std::int64_t>(count); }

ScoreIntervals intervals_of(const Board& board, const ResultParts& parts) {
  return parts.intervals != nullptr ? compare_on(board, *parts.intervals, {}).intervals : ScoreIntervals{};
}

void add_summary_rows(TextTable& table, const Board& board, const ScoreIntervals& intervals) {
  const Plan& plan = board.plan();
  const PlannedDataset& data = board.data();
  for (const std::size_t method : board.order()) {
    const SeriesSummary& summary = board.summary(method);
    const std::string remark = method_remark(board, method);
    const std::vector<PermutationTest> tests = board.reader().permutation_tests(board.series(method));
    const bool optimistic = is_resubstitution(data) || board.is_optimistic(method);
    for (std::size_t metric = 0; metric < plan.metrics.size(); ++metric) {
      const MetricSummary& values = summary.metrics[metric];
      const bool has_positive = plan.metrics[metric].traits.two_classes_only && data.classes.size() == 2;
      table.rows.push_back({plan.experiment, data.name, board.name(method), plan.metrics[metric].name,
                            values.mean, values.sd, values.pooled, tests.empty() ? no_value : tests[metric].p,
                            has_positive ? Cell(data.classes.back()) : Cell(), count_cell(summary.done),
                            count_cell(summary.failed), status_word(summary), count_cell(optimistic ? 1 : 0),
                            board.seconds_per_fit(method), remark});
      if (metric == board.metric() && !intervals.empty() && intervals[method])
        table.rows.back().insert(table.rows.back().end(), {intervals[method]->low, intervals[method]->high});
    }
  }
}

template <class Visit>
void for_each_experiment(const Reader& reader, Selection selection, const std::vector<std::string>& names,
                         const Visit& visit) {
  for (const std::string& name : names) {
    selection.experiments = name;
    const Plan plan = selected_plan(reader, selection);
    visit(read_boards(reader, plan, metric_index(plan, selection.metric)));
  }
}

TextTable summary_table(const Reader& reader, const Selection& selection,
                        const std::vector<std::string>& names, const ResultParts& parts) {
  TextTable table{"Results",
                  {"experiment", "dataset", "method", "metric", "mean", "sd", "pooled", "p_chance",
                   "positive", "folds", "failed", "status", "optimistic", "fit_seconds", "remark"}};
  if (parts.intervals != nullptr) table.header.insert(table.header.end(), {"low", "high"});
  for_each_experiment(reader, selection, names, [&](const std::vector<Board>& boards) {
    for (const Board& board : boards) add_summary_rows(table, board, intervals_of(board, parts));
  });
  return table;
}

TextTable past_runs(const Reader& reader, const std::vector<std::string>& experiments, bool all) {
  std::vector<RunRecord> runs = reader.runs();
  std::erase_if(runs, [&](const RunRecord& run) {
    return std::find(experiments.begin(), experiments.end(), run.experiment) == experiments.end();
  });
  if (all || runs.size() <= most_recent_runs) return runs_table(runs);
  TextTable table = runs_table(std::span(runs).last(most_recent_runs));
  table.notes.push_back(fmt::format("The last {} of {}: `cleave results --only runs` lists all.",
                                    most_recent_runs, runs.size()));
  return table;
}

}  // namespace

TextTable runs_table(std::span<const RunRecord> runs) {
  TextTable table{
      "Runs",
      {"started", "experiment", "state", "shard", "seconds", "computed", "reused", "failed", "version"}};
  for (const RunRecord& run : runs) {
    table.rows.push_back({run.started, run.experiment, run.state, run.shard,
                          Estimate{.value = run.seconds, .decimals = 2}, count_cell(run.computed),
                          count_cell(run.reused), count_cell(run.failed), run.version});
  }
  return table;
}

void print_results(std::ostream& out, const Reader& reader, const Selection& selection, ResultParts parts,
                   TableFormat format) {
  std::vector<std::string> names = selected_experiments(reader, selection);
  if ((selection.experiments + selection.datasets + selection.methods + selection.metric).empty()) {
    names = reader.experiments();
  }
  if (is_for_programs(format) && parts.leaderboards) {
    return print_table(out, summary_table(reader, selection, names, parts), format);
  }
  if (!parts.leaderboards && !parts.overview) return print_table(out, past_runs(reader, names, true), format);
  std::vector<TextTable> tables;
  for_each_experiment(reader, selection, names, [&](const std::vector<Board>& boards) {
    for (std::size_t i = 0; parts.leaderboards && i < boards.size(); ++i) {
      tables.push_back(leaderboard_table(boards[i], intervals_of(boards[i], parts), format));
      if (names.size() > 1) tables.back().title.insert(0, boards[i].plan().experiment + " / ");
    }
    if (parts.overview && (boards.size() > 1 || !parts.leaderboards))
      tables.push_back(overview_table(boards));
  });
  if (parts.runs) tables.push_back(past_runs(reader, names, false));
  print_tables(out, tables, format);
}

void print_leaderboards(std::ostream& out, const Reader& reader, const std::string& experiment,
                        TableFormat format) {
  print_results(out, reader, {.experiments = experiment}, {.runs = false}, format);
}

}  // namespace cleave
