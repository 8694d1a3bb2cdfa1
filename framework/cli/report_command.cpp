#include "analysis/report/report.hpp"
#include "analysis/report/saving.hpp"
#include "cli/command.hpp"
#include "cli/selection_options.hpp"
#include "output/files.hpp"

#include <algorithm>
#include <iostream>

namespace cleave {
namespace {

class ReportCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    options_.declare(arguments);
    arguments.optional("-o,--output", &output_, "The page to write (default: report.html)");
    arguments.optional("--figures", &figures_, "Also save each figure in this folder");
    arguments.optional("--figure-format", &figure_format_, "svg or pdf (default: svg)");
    arguments.optional("--figure-kinds", &figure_kinds_,
                       "Save only these, as roc,calibration (default: all)");
    arguments.optional("--rope", &asked_.rope, rope_help);
  }

  bool computes_here() const override { return false; }

  ExitStatus run() override {
    const FigureFormat format = figure_format(figure_format_.empty() ? "svg" : figure_format_);
    const std::vector<FigureKind> kinds = figure_kinds(figure_kinds_);
    check_options();
    const Reader reader(options_.database);
    if (selected_experiments(reader, options_.selection).size() > 1) {
      throw InputError("a report covers one experiment; `cleave compare` takes several");
    }
    const Plan plan = options_.plan(reader);
    const std::vector<Board> boards =
        read_boards(reader, plan, metric_index(plan, options_.selection.metric));
    Page page =
        report_page(boards, compare_methods(boards, Registry::standard(options_.plugin_folders), asked_));
    const std::string problem = save_page(page, output_);
    std::cerr << "Wrote " << output_.string() << '\n';
    if (!figures_.empty()) {
      Figures chosen = page.all_figures();
      std::erase_if(chosen, [&](const Figure& figure) {
        return !kinds.empty() && std::find(kinds.begin(), kinds.end(), figure.kind) == kinds.end();
      });
      save_figures(chosen, figures_, format);
      std::cerr << "Saved " << counted(chosen.size(), "figure") << " in " << figures_.string() << '\n';
    }
    if (!problem.empty()) std::cerr << problem << '\n';
    return ExitStatus::done;
  }

 private:
  void check_options() const {
    if (figures_.empty() && !(figure_format_ + figure_kinds_).empty()) {
      throw InputError(std::string(figure_format_.empty() ? "--figure-kinds" : "--figure-format") +
                       " needs --figures, the folder to save the figures in");
    }
    check_output_file(output_, {options_.database});
    // This also keeps a slip from overwriting another database, a config or data.
    if (output_.extension() != ".html" && output_.extension() != ".htm") {
      throw InputError({output_.string()}, "a report's name must end in .html",
                       "for PDF figures, add --figures FOLDER --figure-format pdf");
    }
  }

  SelectionOptions options_;
  std::filesystem::path output_ = "report.html";
  std::filesystem::path figures_;
  std::string figure_format_;
  std::string figure_kinds_;
  ComparisonOptions asked_;
};

const bool has_report =
    add_command<ReportCommand>("report", "Writes one HTML page with the conclusion, tables and figures");

}  // namespace
}  // namespace cleave
