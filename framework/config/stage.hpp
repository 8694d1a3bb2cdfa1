#pragma once

#include "config/experiment.hpp"
#include "config/yaml.hpp"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cleave::config {

// Which lists of values a parameter may have in place of one value.
enum class Lists { none, grid, grid_and_tune };

// A `grid` or `tune` list.
struct Axis {
  std::size_t parameter = 0;             // index in the declarations
  std::optional<std::string> setting{};  // as in Choice
  bool tuned = false;
  bool automatic = false;  // the values only hold the places of the plugin's own candidates
  std::vector<Value> values{};
  std::vector<std::string> names{};  // how each value appears in a method's or dataset's name
};

// A plugin with its parameters read, before its lists are multiplied out.
struct Stage {
  std::string name;
  const Plugin* plugin = nullptr;
  Location where;
  Value::Map values;
  std::vector<Axis> axes;  // in the order written
};

// `name` or `{name: {parameters}}`, taken apart.
struct Named {
  const Node& name;
  const Node& parameters;
};
Named split_named(const Node& node, std::string_view what);

// Throws unless every key of the map is known. `problem` comes before the key, and `advice` after a guess.
void check_keys(const Node& map, std::span<const std::string> known, std::string_view problem,
                std::string_view advice);

// Reads the parts of one config.
class StageReader {
 public:
  StageReader(const Registry& registry, std::filesystem::path folder)
      : registry_(registry), folder_(std::move(folder)) {}

  const Registry& registry() const { return registry_; }
  const std::filesystem::path& folder() const { return folder_; }

  // The plugin that a scalar names, which must be of one of the kinds.
  const Plugin& plugin(const Node& name, std::initializer_list<PluginKind> kinds) const;

  Stage stage(const Plugin& plugin, const Node& parameters, const Location& where, Lists lists) const;
  Stage stage(const std::string& name, const std::vector<Parameter>& declared, const Node& parameters,
              const Location& where, Lists lists) const;

  // The stage's present values as a component, constructed once so that the plugin can refuse them.
  Component component(const Stage& stage);

 private:
  void read_parameter(const Node& node, const Parameter& parameter, std::size_t index, Lists lists,
                      Stage& stage) const;
  void check_named_plugin(const Node& node, const Parameter& parameter) const;

  const Registry& registry_;
  std::filesystem::path folder_;
  std::size_t values_made_ = 0;
};

// One combination of values from lists.
struct Combination {
  std::vector<Choice> choices;
  std::string suffix;  // "[a=1,b=2]", or "" if there are no lists
};

// `tuning: {candidates: ...}`
struct Draw {
  std::optional<std::size_t> count;
  std::uint64_t seed = 0;
};

// Puts each combination of the `tuned` lists, or else of the grids, into the stages' values, and calls
// `visit`. The list written last varies fastest. Of the tuned combinations, only those drawn are visited.
void for_each_combination(std::vector<Stage>& stages, bool tuned, const Draw& draw,
                          const std::function<void(const Combination&)>& visit);

}  // namespace cleave::config
