#pragma once

#include "cli/command.hpp"
#include "modelling/commands.hpp"

namespace cleave {

inline void declare_model_and_rows(Arguments& arguments, ModelAndRows& files) {
  arguments.required("MODEL", &files.model, "A file that `cleave fit` saved");
  arguments.required("FILE", &files.rows, "The rows, with the training data's columns in any order");
  arguments.optional("--set", &files.settings, "KEY=VALUE: how to read the file, as for `cleave inspect`");
}

}  // namespace cleave
