#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cleave {

// A place in a user's file. Lines and columns count from 1, and 0 means unknown.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};

// Bad usage, config, data or database: the user can fix it, and nothing is computed.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  // Reads "FILE:LINE:COLUMN: problem", with the remedy indented on the next line.
  InputError(const Location& where, std::string_view problem, std::string_view remedy = {});
};

// The data cannot meet a parameter, such as more components than it has features.
// A grid point or tuning candidate that throws this is skipped.
class Infeasible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// "did you mean 'x'?" for the known word nearest to a mistyped one, or "" if none is near.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

}  // namespace cleave
