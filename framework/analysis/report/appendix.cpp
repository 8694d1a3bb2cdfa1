#include "analysis/report/appendix.hpp"

#include "analysis/remarks.hpp"
#include "analysis/results.hpp"

#include <cleave/diagnostics.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cleave {
namespace {

// The leaderboard's notes already hold the attention messages.
std::string diagnostics_text(const DiagnosticSummary& diagnostics) {
  std::string text;
  std::set<std::string_view> shown = {attention_key};
  const auto add = [&](const std::string& key, const std::string& value) {
    if (shown.insert(key).second) text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", key, value);
  };
  for (const auto& tally : diagnostics.tallies) {
    if (!shown.contains(tally.key)) add(tally.key, frequent_values(diagnostics, tally.key));
  }
  for (const auto& range : diagnostics.ranges) {
    add(range.key, range.low == range.high
                       ? fmt::format("{:.5g}", range.low)
                       : fmt::format("{:.5g} ({:.5g} to {:.5g})", range.mean, range.low, range.high));
  }
  return text;
}

std::string chain_text(const PlannedMethod& method) {
  std::string text;
  for (std::size_t stage = 1; stage <= method.stages.size(); ++stage) {
    std::string settings;
    for (const PlannedParameter& parameter : method.parameters) {
      if (parameter.stage != stage || parameter.value.is_null()) continue;
      settings += fmt::format("{}{}{} {}", settings.empty() ? "" : ", ", parameter.name,
                              parameter.role == PlannedParameter::Role::tuned ? " tuned over" : " =",
                              shortened(parameter.value.to_string(), 200));
    }
    text +=
        (stage > 1 ? " → " : "") + method.stages[stage - 1] + (settings.empty() ? "" : " (" + settings + ')');
  }
  return text;
}

TextTable methods_table(const Plan& plan) {
  TextTable table{"", {"method", "stages and parameters"}};
  for (const PlannedMethod& method : plan.methods) table.rows.push_back({method.name, chain_text(method)});
  return table;
}

TextTable sources_table(const Plan& plan) {
  TextTable table{"", {"dataset", "source", "rows by class", "hash of the data"}};
  std::set<std::pair<std::string, Hash>> shown;
  for (const PlannedDataset& data : plan.datasets) {
    if (!shown.emplace(data.family, data.data).second) continue;
    std::vector<std::string> classes;
    for (std::size_t k = 0; k < data.classes.size(); ++k)
      classes.push_back(fmt::format("{}: {}", data.classes[k], data.class_rows[k]));
    table.rows.push_back({data.name, data.source, listed(classes, 10), data.data.hex()});
    for (const std::string& note : data.notes) table.notes.push_back(data.name + ": " + note);
  }
  return table;
}

void add_software(Page& page, const Plan& plan, std::span<const RunRecord> runs) {
  std::set<std::string> builds;
  for (const RunRecord& run : runs) {
    builds.insert(fmt::format("cleave {} on {}, with {}; BLAS kernel {}", run.version, run.host,
                              run.libraries, run.blas_kernel));
  }
  page.list(std::vector(builds.begin(), builds.end()));
  TextTable binaries{"", {"binary", "hash"}};
  for (const PlannedBinary& binary : plan.binaries) binaries.rows.push_back({binary.path, binary.hash.hex()});
  page.table(binaries);
}

}  // namespace

void add_diagnostics(Page& page, const Board& board) {
  TextTable table{"", {"method", "over the folds: mean (lowest to highest)"}};
  for (const std::size_t method : board.order()) {
    const std::string text = diagnostics_text(board.reader().diagnostics(board.series(method)));
    if (!text.empty()) table.rows.push_back({board.name(method), text});
  }
  if (table.rows.empty()) return;
  page.begin_folded("Diagnostics", false);
  page.table(table);
  page.end_folded();
}

void add_failures(Page& page, std::span<const Board> boards) {
  std::vector<std::string> lines;
  for (const Board& board : boards) {
    RemarkList remarks;
    for (const std::size_t method : board.order()) remarks.add(board.name(method), shortfall(board, method));
    for (const std::string& line : remarks.lines())
      lines.push_back(fmt::format("On {}, {}", board.data().name, line));
  }
  page.section("Failures");
  if (lines.empty()) page.paragraph("No result failed, was skipped or is missing.");
  page.list(lines);
}

void add_provenance(Page& page, const Reader& reader, const Plan& plan) {
  std::vector<RunRecord> runs = reader.runs();
  std::erase_if(runs, [&](const RunRecord& run) { return run.experiment != plan.experiment; });
  TextTable run_list = runs_table(runs);
  run_list.title.clear();
  const auto add_folded = [&page](const std::string& summary, const TextTable& table) {
    page.begin_folded(summary, table.rows.size() <= 10);
    page.table(table);
    page.end_folded();
  };
  page.section("Provenance");
  add_folded("Methods", methods_table(plan));
  add_folded("Data", sources_table(plan));
  add_folded("Runs", run_list);
  page.begin_folded(fmt::format("Config: {}, seed {}", plan.config_path, plan.seed), false);
  page.code(plan.config_text);
  page.end_folded();
  page.begin_folded("Software", false);
  add_software(page, plan, runs);
  page.end_folded();
}

}  // namespace cleave
