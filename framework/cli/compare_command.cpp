#include "analysis/comparison_tables.hpp"
#include "cli/command.hpp"
#include "cli/selection_options.hpp"

#include <iostream>

namespace cleave {
namespace {

class CompareCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    options_.declare(arguments);
    arguments.optional("--reference", &reference_, "Test only this method against each other one");
    arguments.optional("--rope", &asked_.rope, rope_help);
    arguments.optional("--all-pairs", &asked_.all_pairs, "Show every pair, however many methods there are");
    arguments.format(&format_);
  }

  bool computes_here() const override { return false; }

  ExitStatus run() override {
    const Reader reader(options_.database);
    std::string& methods = options_.selection.methods;
    if (!methods.empty() && !reference_.empty()) methods += ',' + reference_;
    const Plan plan = options_.plan(reader);
    if (!reference_.empty()) asked_.reference = method_index(plan, reference_);
    if (is_for_programs(format_)) asked_.all_pairs = true;
    const std::vector<Board> boards =
        read_boards(reader, plan, metric_to_compare(plan, options_.selection.metric));
    const Comparison comparison =
        compare_methods(boards, Registry::standard(options_.plugin_folders), asked_);
    require_some_test(comparison);
    print_comparison(std::cout, comparison, format_);
    return ExitStatus::done;
  }

 private:
  SelectionOptions options_;
  ComparisonOptions asked_;
  std::string reference_;
  TableFormat format_ = TableFormat::table;
};

const bool has_compare =
    add_command<CompareCommand>("compare", "Tests which differences between methods are real");

}  // namespace
}  // namespace cleave
