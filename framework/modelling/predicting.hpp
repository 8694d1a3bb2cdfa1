#pragma once

#include "modelling/commands.hpp"

#include <optional>
#include <ostream>
#include <string>

namespace cleave {

struct PredictRequest {
  ModelAndRows files;
  Shown shown = Shown::automatic;
  std::optional<std::string> id{};  // a column to carry through
};

// What `cleave predict` does. Throws InputError for what the user can fix.
void print_predictions(const PredictRequest& request, const Registry& registry, std::ostream& out,
                       std::ostream& notes);

}  // namespace cleave
