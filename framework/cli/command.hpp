#pragma once

#include "output/text_table.hpp"
#include "registry/registry.hpp"

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace cleave {

enum class ExitStatus { done = 0, some_failed = 1, bad_input = 2, interrupted = 130 };

// Where a command declares what it takes. It keeps CLI11, which is slow to compile, in one file.
class Arguments {
 public:
  using Target =
      std::variant<bool*, double*, std::optional<double>*, std::size_t*, std::string*, std::filesystem::path*,
                   std::vector<std::string>*, std::vector<std::filesystem::path>*>;

  virtual ~Arguments() = default;

  // `name` is "--db", "-o,--output" or, for a positional argument, "CONFIG". A bool is a flag.
  virtual void optional(const std::string& name, Target target, const std::string& help) = 0;
  virtual void required(const std::string& name, Target target, const std::string& help) = 0;

  virtual void database(std::filesystem::path* path) = 0;                        // --db
  virtual void format(TableFormat* format) = 0;                                  // --format
  virtual void plugin_folders(std::vector<std::filesystem::path>* folders) = 0;  // --plugin-dir
};

// One subcommand. An InputError that leaves `run` is printed, and gives exit status 2.
class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Arguments& arguments) = 0;
  virtual ExitStatus run() = 0;
  // Whether main should fit its threads to the CPU quota, to OpenBLAS and to the address space.
  virtual bool computes_here() const { return true; }
};

struct CommandEntry {
  std::string name;
  std::string summary;  // empty for a command that help does not list
  std::function<std::unique_ptr<Command>()> create;
};

bool add_command(CommandEntry entry);

// Each command's file ends with: const bool has_run = add_command<RunCommand>("run", "Runs what is missing");
template <class T>
bool add_command(const char* name, const char* summary) {
  return add_command({name, summary, [] { return std::make_unique<T>(); }});
}

}  // namespace cleave
