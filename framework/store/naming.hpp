#pragma once

#include "engine/plan.hpp"
#include "store/connection.hpp"

#include <filesystem>
#include <string>

namespace cleave::store {

// The config's path as it is stored, to be found again from any working directory.
std::filesystem::path config_file(const Plan& plan);

// The name for the plan's experiment in this database. One that was taken from the file gets as many of its
// folders as it needs to hide no other config's results, as in "b/config".
std::string name_in(Connection& database, const Plan& plan);

}  // namespace cleave::store
