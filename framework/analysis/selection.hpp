#pragma once

#include "store/reader.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace cleave {

// The part of a database that a command is about. The lists are as the user typed them, with commas.
struct Selection {
  std::string experiments{};  // by default the one that was run last
  std::string datasets{};     // by default all; a grid's name stands for all its points
  std::string methods{};
  std::string metric{};  // by default the first
};

// The names of the chosen experiments. Throws InputError if there is none.
std::vector<std::string> selected_experiments(const Reader& reader, const Selection& selection);

// A plan of only the chosen datasets and methods. Several experiments give one plan with the methods of
// all, named "experiment/method", if their data and splits are identical. Throws InputError.
Plan selected_plan(const Reader& reader, const Selection& selection);

// The index of a metric, or of the first if the name is empty. Throws InputError.
std::size_t metric_index(const Plan& plan, const std::string& name);
std::size_t method_index(const Plan& plan, const std::string& name);  // throws InputError

}  // namespace cleave
