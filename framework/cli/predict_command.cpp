#include "cli/model_arguments.hpp"
#include "modelling/predicting.hpp"

#include <iostream>

namespace cleave {
namespace {

class PredictCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    declare_model_and_rows(arguments, files_);
    arguments.optional("--show", &show_,
                       "scores, distances or probabilities; by default probabilities, if the model has them");
    arguments.optional("--project", &project_, "Give the rows as the model's projection maps them");
    arguments.optional("--id", &id_, "A column of FILE to carry through as it is written, after `row`");
    arguments.plugin_folders(&folders_);
  }

  ExitStatus run() override {
    const PredictRequest request{files_, shown(), id_.empty() ? std::nullopt : std::optional(id_)};
    print_predictions(request, Registry::standard(folders_), std::cout, std::cerr);
    return ExitStatus::done;
  }

 private:
  Shown shown() const {
    if (show_.empty()) return project_ ? Shown::projection : Shown::automatic;
    if (project_) throw InputError("--project and --show do not go together");
    if (show_ == "scores") return Shown::scores;
    if (show_ == "distances") return Shown::distances;
    if (show_ == "probabilities") return Shown::probabilities;
    throw InputError("--show takes scores, distances or probabilities, not '" + show_ + "'");
  }

  ModelAndRows files_;
  std::string show_;
  std::string id_;
  bool project_ = false;
  std::vector<std::filesystem::path> folders_;
};

const bool has_predict =
    add_command<PredictCommand>("predict", "Predicts a file's rows with a saved model, as CSV");

}  // namespace
}  // namespace cleave
