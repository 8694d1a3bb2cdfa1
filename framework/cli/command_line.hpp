#pragma once

#include "cli/command.hpp"

#include <memory>

namespace cleave {

// The command that the arguments ask for, ready to run; null if help or the version was printed instead.
// Throws InputError.
std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv);

}  // namespace cleave
