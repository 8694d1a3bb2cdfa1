#pragma once

#include "analysis/selection.hpp"
#include "cli/command.hpp"
#include "output/text.hpp"

#include <filesystem>
#include <iostream>

namespace cleave {

inline constexpr const char* rope_help = "The largest difference that does not matter (default: 0.01)";

// The options that the commands that read results share.
struct SelectionOptions {
  std::filesystem::path database;
  Selection selection;
  std::vector<std::filesystem::path> plugin_folders;  // for a metric that tests must compute again

  void declare_series(Arguments& arguments) {
    arguments.database(&database);
    arguments.optional("--experiment", &selection.experiments,
                       "The experiment, or several with commas between");
    arguments.optional("--datasets", &selection.datasets, "Only these datasets, as A,B");
    arguments.optional("--methods", &selection.methods,
                       "Only these methods, as A,B; a grid's name gives all its points");
  }

  void declare(Arguments& arguments) {
    declare_series(arguments);
    arguments.optional("--metric", &selection.metric, "The metric to rank by (default: the config's first)");
    arguments.plugin_folders(&plugin_folders);
  }

  // Says which experiment it took, if the user left a choice open.
  Plan plan(const Reader& reader) const {
    if (const auto names = reader.experiments(); selection.experiments.empty() && names.size() > 1) {
      std::cerr << visible("Using " + names.back() + ", which was run last. --experiment chooses among " +
                           listed(names, 8))
                << ".\n";
    }
    return selected_plan(reader, selection);
  }
};

}  // namespace cleave
