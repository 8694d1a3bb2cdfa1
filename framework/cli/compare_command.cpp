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
    arguments.optional("--rope", &rope_, rope_help);
    arguments.optional("--all-pairs", &all_pairs_, "Show every pair, however many methods there are");
    arguments.format(&format_);
  }

  ExitStatus run() override {
    const Reader reader(options_.database);
    const Plan plan = options_.plan(reader);
    const std::vector<Board> boards =
        read_boards(reader, plan, metric_to_compare(plan, options_.selection.metric));
    const Comparison comparison = compare_methods(boards, rope_);
    require_some_test(comparison);
    print_comparison(std::cout, comparison, all_pairs_, format_);
    return ExitStatus::done;
  }

 private:
  SelectionOptions options_;
  double rope_ = default_rope;
  bool all_pairs_ = false;
  TableFormat format_ = TableFormat::table;
};

const bool has_compare =
    add_command<CompareCommand>("compare", "Tests which differences between methods are real");

}  // namespace
}  // namespace cleave
