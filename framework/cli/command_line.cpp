#include "cli/command_line.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iostream>

namespace cleave {
namespace {

std::vector<CommandEntry>& command_entries() {
  static std::vector<CommandEntry> entries;
  return entries;
}

// Help lists the commands in the order in which a study needs them.
std::ptrdiff_t place_in_help(const CommandEntry& entry) {
  constexpr std::array<std::string_view, 16> order{
      "inspect", "run",     "results", "compare", "features", "report", "export",     "merge",
      "fit",     "predict", "explain", "plot",    "plugins",  "schema", "new-plugin", "check-plugin"};
  return std::find(order.begin(), order.end(), entry.name) - order.begin();
}

// CLI11's own conversions read 010 as 8 and let -1 wrap around.
template <class Number>
bool store_number(const std::string& word, Number& target) {
  const char* const end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), end, target);
  return result.ec == std::errc() && result.ptr == end && std::isfinite(static_cast<double>(target));
}

// Each overload adds the option that fills one type of target.
struct OptionAdder {
  CLI::App& app;
  const std::string& name;
  const std::string& help;

  template <class Store>
  CLI::Option* add(const char* type, const char* expected, Store store) const {
    const auto store_all = [store, expected, name = name](const CLI::results_t& words) {
      for (const std::string& word : words) {
        if (!store(word)) throw InputError(fmt::format("{} takes {}, not '{}'", name, expected, word));
      }
      return true;
    };
    return app.add_option(name, CLI::callback_t(store_all), help)->type_name(is_positional() ? "" : type);
  }
  bool is_positional() const { return name.front() != '-'; }

  CLI::Option* operator()(bool* target) const {
    return app.add_flag_callback(
        name, [target] { *target = true; }, help);
  }
  CLI::Option* operator()(double* target) const {
    return add("NUMBER", "a number",
               [target](const std::string& word) { return store_number(word, *target); });
  }
  CLI::Option* operator()(std::optional<double>* target) const {
    return add("NUMBER", "a number",
               [target](const std::string& word) { return store_number(word, target->emplace()); });
  }
  CLI::Option* operator()(std::size_t* target) const {
    return add("N", "a whole number",
               [target](const std::string& word) { return store_number(word, *target); });
  }
  CLI::Option* operator()(std::string* target) const {
    return add("TEXT", "text", [target](const std::string& word) {
      *target = word;
      return true;
    });
  }
  CLI::Option* operator()(std::filesystem::path* target) const {
    return add("PATH", "a path", [target](const std::string& word) { return !(*target = word).empty(); });
  }
  // A named list is given by repeating the option, so that it never swallows a positional argument.
  template <class Item>
  CLI::Option* operator()(std::vector<Item>* target) const {
    const char* type = std::is_same_v<Item, std::string> ? "TEXT" : "PATH";
    CLI::Option* option = add(
        type, "a value", [target](const std::string& word) { return !target->emplace_back(word).empty(); });
    return is_positional() ? option->expected(1, -1)->allow_extra_args() : option->take_all();
  }
};

class ParserArguments : public Arguments {
 public:
  explicit ParserArguments(CLI::App& app) : app_(app) {}

  void optional(const std::string& name, Target target, const std::string& help) override {
    std::visit(OptionAdder{app_, name, help}, target);
  }
  void required(const std::string& name, Target target, const std::string& help) override {
    std::visit(OptionAdder{app_, name, help}, target)->required();
  }

  void database(std::filesystem::path* path) override {
    *path = "results/results.db";
    optional("--db", path, fmt::format("The results database (default: {})", path->string()));
  }

  void format(TableFormat* format) override {
    static constexpr std::array<std::string_view, 5> names{"table", "markdown", "latex", "csv", "json"};
    constexpr const char* choices = "table, markdown, latex, csv or json";
    *format = TableFormat::table;
    OptionAdder{app_, "--format", fmt::format("Print as {} (default: table)", choices)}.add(
        "FORMAT", choices, [format](const std::string& word) {
          const auto* const found = std::find(names.begin(), names.end(), word);
          if (found != names.end()) *format = static_cast<TableFormat>(found - names.begin());
          return found != names.end();
        });
  }

  void plugin_folders(std::vector<std::filesystem::path>* folders) override {
    optional("--plugin-dir", folders,
             "Also load this plugin library, or those in this folder; may be repeated");
  }

 private:
  CLI::App& app_;
};

const CommandEntry& find_command(const std::string& typed) {
  std::vector<std::string> listed;
  for (const CommandEntry& entry : command_entries()) {
    if (entry.name == typed) return entry;
    if (!entry.summary.empty()) listed.push_back(entry.name);
  }
  const bool is_config = typed.ends_with(".yaml") || typed.ends_with(".yml");
  const std::string guess =
      is_config ? fmt::format("did you mean `cleave run {}`?", typed) : suggestion(typed, listed);
  throw InputError({}, fmt::format("cleave has no command '{}'", typed),
                   guess + (guess.empty() ? "" : " ") + "`cleave --help` lists them all");
}

std::string program_help() {
  std::vector<CommandEntry> entries = command_entries();
  std::sort(entries.begin(), entries.end(),
            [](const CommandEntry& a, const CommandEntry& b) { return place_in_help(a) < place_in_help(b); });
  std::string help =
      "Cross-validates and compares linear discriminants.\nUsage: cleave COMMAND ...\n\nCommands:\n";
  for (const CommandEntry& entry : entries) {
    if (!entry.summary.empty()) help += fmt::format("  {:<14}{}\n", entry.name, entry.summary);
  }
  return help + "\n`cleave COMMAND --help` describes a command, and `cleave --version` gives the version.";
}

// `words` are in reverse order, as CLI11 takes them.
std::unique_ptr<Command> parse_arguments(const CommandEntry& entry, std::vector<std::string> words) {
  std::unique_ptr<Command> command = entry.create();
  CLI::App app(entry.summary, "cleave " + entry.name);
  ParserArguments arguments(app);
  command->declare(arguments);
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError({app.get_name()}, error.what(),
                     fmt::format("`{} --help` shows what it takes", app.get_name()));
  }
  return command;
}

}  // namespace

bool add_command(CommandEntry entry) {
  command_entries().push_back(std::move(entry));
  return true;
}

std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv) {
  if (argc < 2) throw InputError(program_help());
  const std::string first = argv[1];
  if (first == "help" && argc > 2) return parse_arguments(find_command(argv[2]), {"--help"});
  if (first == "--help" || first == "-h" || first == "help") {
    std::cout << program_help() << '\n';
    return nullptr;
  }
  if (first == "--version") {
    std::cout << "cleave " CLEAVE_VERSION "\n";
    return nullptr;
  }
  return parse_arguments(find_command(first),
                         {std::reverse_iterator(argv + argc), std::reverse_iterator(argv + 2)});
}

}  // namespace cleave
