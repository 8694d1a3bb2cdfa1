#include "authoring/catalogue.hpp"

#include "config/declarations.hpp"
#include "config/wording.hpp"
#include "output/text.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <cctype>

namespace cleave {
namespace {

struct Listed {
  std::string kind;
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<std::string> facts{};
  std::string library{};
};

std::vector<std::string> capability_facts(const Capabilities& capabilities) {
  std::vector<std::string> facts;
  if (capabilities.probabilities) facts.emplace_back("Gives probabilities.");
  if (capabilities.weights)
    facts.emplace_back(capabilities.depends_on_order ? "Takes row weights, though not exactly as copies."
                                                     : "Takes row weights.");
  if (capabilities.sparse) facts.emplace_back("Keeps sparse rows sparse.");
  if (capabilities.validates) facts.emplace_back("Uses the inner folds of tuning.");
  if (!capabilities.savable) facts.emplace_back("Cannot be saved.");
  std::vector<std::string> reads;
  for (const std::string& ending : capabilities.extensions) {
    reads.push_back(ending == "/"   ? "a folder"
                    : ending == "*" ? "any ending that no other plugin claims"
                                    : ending);
  }
  if (!reads.empty()) facts.push_back("Chosen for " + config::joined(reads, " and ") + ".");
  return facts;
}

std::vector<Listed> everything_listed(const Registry& registry) {
  std::vector<Listed> all;
  for (const Plugin* plugin : registry.plugins()) {
    all.push_back({std::string(kind_name(plugin->kind())), plugin->name, plugin->summary, plugin->parameters,
                   capability_facts(plugin->capabilities), plugin->library->path});
  }
  return all;
}

std::string kind_heading(std::string kind) {
  kind.front() = static_cast<char>(std::toupper(kind.front()));
  return kind + "s";
}

std::string default_in_words(const Parameter& parameter) {
  if (parameter.required) return "required";
  if (parameter.fallback.is_null()) return "not set";
  return parameter.type == Parameter::Type::word ? parameter.fallback.text() : parameter.fallback.to_string();
}

std::string takes_in_words(const Parameter& parameter) {
  return config::accepted_values(parameter) + (parameter.own_candidates > 0 ? ", or {tune: auto}" : "");
}

TextTable parameter_table(std::string title, const std::vector<Parameter>& parameters) {
  TextTable table{std::move(title), {"parameter", "default", "takes", "meaning"}};
  for (const Parameter& parameter : parameters) {
    table.rows.push_back(
        {parameter.name, default_in_words(parameter), takes_in_words(parameter), parameter.help});
  }
  return table;
}

// On a terminal, four columns of sentences would not fit side by side.
void print_as_list(std::ostream& out, const Listed& entry) {
  const auto print_indented = [&out](const std::string& text, std::size_t indent) {
    for (const std::string& line : wrapped(visible(text), page_width - indent)) {
      out << std::string(indent, ' ') << line << '\n';
    }
  };
  print_indented(fmt::format("{} ({}): {}", entry.name, entry.kind, entry.summary), 0);
  for (const std::string& fact : entry.facts) print_indented(fact, 0);
  if (!entry.library.empty()) out << "From " << visible(entry.library) << '\n';
  out << (entry.parameters.empty() ? "\nIt has no parameters.\n" : "\n");
  for (const Parameter& parameter : entry.parameters) {
    print_indented(fmt::format("{}: {} ({}{})", parameter.name, takes_in_words(parameter),
                               parameter.fallback.is_null() ? "" : "default: ", default_in_words(parameter)),
                   2);
    print_indented(parameter.help, 6);
  }
}

}  // namespace

void print_catalogue(std::ostream& out, const Registry& registry, TableFormat format) {
  TextTable flat{"", {"name", "kind", "summary", "library"}};
  std::vector<TextTable> by_kind;
  for (const Listed& entry : everything_listed(registry)) {
    flat.rows.push_back({entry.name, entry.kind, entry.summary, entry.library});
    const std::string heading = kind_heading(entry.kind);
    if (by_kind.empty() || by_kind.back().title != heading) by_kind.push_back({heading, {"name", "summary"}});
    by_kind.back().rows.push_back({entry.name, entry.summary});
  }
  if (is_for_programs(format)) return print_table(out, flat, format);
  print_tables(out, by_kind, format);
  if (format == TableFormat::table) out << "\n`cleave plugins NAME` gives the parameters of one.\n";
}

void print_parameters(std::ostream& out, const std::string& name, const Registry& registry,
                      TableFormat format) {
  const std::vector<Listed> all = everything_listed(registry);
  std::vector<std::string> known;
  for (const Listed& entry : all) {
    known.push_back(entry.name);
    if (entry.name != name) continue;
    if (format == TableFormat::table) return print_as_list(out, entry);
    return print_table(out, parameter_table(entry.name + ": " + entry.summary, entry.parameters), format);
  }
  throw InputError({}, fmt::format("there is no plugin called '{}'", name),
                   config::mend(name, known, "`cleave plugins` lists them all, and --plugin-dir loads more"));
}

void print_reference(std::ostream& out, const Registry& registry) {
  out << "# Parameter reference\n\n"
         "Generated from the declarations by `cleave plugins --reference`. [Configs](configs.md) shows where "
         "each "
         "goes.\n\n## Top-level settings\n\n";
  print_table(out, parameter_table("", config::experiment_settings()), TableFormat::markdown);
  out << "\n## Under `tuning`\n\n";
  print_table(out, parameter_table("", config::tuning_settings()), TableFormat::markdown);
  std::string kind;
  for (const Listed& entry : everything_listed(registry)) {
    if (entry.kind != kind) out << "\n## " << kind_heading(kind = entry.kind) << '\n';
    out << "\n### `" << entry.name << "`\n\n" << escape_markdown(entry.summary) << '.';
    for (const std::string& fact : entry.facts) out << ' ' << escape_markdown(fact);
    out << (entry.parameters.empty() ? "\n" : "\n\n");
    if (!entry.parameters.empty())
      print_table(out, parameter_table("", entry.parameters), TableFormat::markdown);
  }
}

}  // namespace cleave
