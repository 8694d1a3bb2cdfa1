#pragma once

// What `cleave fit`, `predict`, `explain` and `plot` do. Each throws InputError for what the user can fix.

#include "config/experiment.hpp"
#include "output/text_table.hpp"

#include <filesystem>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace cleave {

// The fit itself went wrong.
class FitFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct FitRequest {
  std::string dataset;  // either may be empty if the config has only one
  std::string method;
  std::filesystem::path output;
  std::filesystem::path trace;  // none if empty
};

// Tunes and fits on all of a dataset's rows but those of its test set, and saves the model.
void fit_and_save(const Experiment& experiment, const Registry& registry, const FitRequest& request,
                  std::ostream& notes);

// A saved model, and a file of rows with its --set settings.
struct ModelAndRows {
  std::filesystem::path model;
  std::filesystem::path rows;
  std::vector<std::string> settings;
};

// `automatic` is probabilities if the model has them, and otherwise scores.
enum class Shown { automatic, scores, probabilities, distances, projection };

void print_explanation(const std::filesystem::path& model, const Registry& registry, TableFormat format,
                       std::ostream& out);

// One SELECT from a table called `data`, which predicts as the model does. `id` is a column to carry, or "".
void print_query(const std::filesystem::path& model, const Registry& registry, const std::string& id,
                 std::ostream& out);

void save_model_plot(const ModelAndRows& files, const Registry& registry, const std::filesystem::path& output,
                     std::ostream& notes);

}  // namespace cleave
