#include "analysis/feature_tables.hpp"
#include "cli/command.hpp"
#include "cli/selection_options.hpp"

#include <cstdint>
#include <iostream>

namespace cleave {
namespace {

class FeaturesCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    options_.declare_series(arguments);
    arguments.optional("--top", &top_, "How many weights of each method (default: 20; in CSV and JSON, all)");
    arguments.format(&format_);
  }

  bool computes_here() const override { return false; }

  ExitStatus run() override {
    constexpr std::size_t top_for_people = 20;
    const Reader reader(options_.database);
    print_features(std::cout, reader, options_.plan(reader),
                   top_ == SIZE_MAX && !is_for_programs(format_) ? top_for_people : top_, format_);
    return ExitStatus::done;
  }

 private:
  SelectionOptions options_;
  std::size_t top_ = SIZE_MAX;
  TableFormat format_ = TableFormat::table;
};

const bool has_features =
    add_command<FeaturesCommand>("features", "Ranks the features by their weights over the folds");

}  // namespace
}  // namespace cleave
