#include "cli/command.hpp"
#include "conformance/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iostream>

namespace cleave {
namespace {

using CheckVerdict = CheckResult::Verdict;

std::string verdict_word(const CheckResult& result) {
  constexpr std::array<const char*, 3> words{"passed", "failed", "skipped"};
  return words.at(static_cast<std::size_t>(result.verdict));
}

TextTable checks_for_programs(const std::vector<CheckResult>& results) {
  TextTable table{"", {"plugin", "check", "result", "problem", "remedy"}};
  for (const CheckResult& result : results) {
    table.rows.push_back({result.plugin, result.check, verdict_word(result), result.problem, result.remedy});
  }
  return table;
}

std::vector<TextTable> checks_for_people(const std::vector<CheckResult>& results) {
  std::vector<TextTable> tables;
  for (const CheckResult& result : results) {
    if (tables.empty() || tables.back().title != result.plugin)
      tables.push_back({result.plugin, {"check", "result"}});
    const bool failed = result.verdict == CheckVerdict::failed;
    const std::string reason = result.problem.empty() ? "" : ": " + result.problem;
    tables.back().rows.push_back({result.check, failed ? "FAILED" : verdict_word(result) + reason});
    if (failed)
      tables.back().notes.push_back(fmt::format("{}{}. To fix: {}.", result.check, reason, result.remedy));
  }
  return tables;
}

class CheckPluginCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("LIBRARY", &request_.library, "The plugin's .so file");
    arguments.optional("--only", &request_.only, "Check only the plugin of this name");
    arguments.optional("--set", &request_.settings,
                       "KEY=VALUE for a parameter, such as a dataset's path; may be repeated");
    arguments.format(&format_);
  }

  ExitStatus run() override {
    Registry registry = Registry::standard();
    const std::vector<CheckResult> results = check_library(request_, registry);
    if (is_for_programs(format_)) {
      print_table(std::cout, checks_for_programs(results), format_);
    } else {
      print_tables(std::cout, checks_for_people(results), format_);
    }
    const auto count = [&results](CheckVerdict verdict) {
      return std::count_if(results.begin(), results.end(),
                           [verdict](const CheckResult& result) { return result.verdict == verdict; });
    };
    std::cerr << fmt::format("\n{} passed, {} failed, {} skipped\n", count(CheckVerdict::passed),
                             count(CheckVerdict::failed), count(CheckVerdict::skipped));
    return count(CheckVerdict::failed) == 0 ? ExitStatus::done : ExitStatus::some_failed;
  }

 private:
  ConformanceRequest request_;
  TableFormat format_ = TableFormat::table;
};

const bool has_check_plugin =
    add_command<CheckPluginCommand>("check-plugin", "Runs the conformance checks on a plugin library");

}  // namespace
}  // namespace cleave
