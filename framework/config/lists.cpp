#include "config/lists.hpp"

#include "config/limits.hpp"
#include "config/values.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <set>

namespace cleave::config {
namespace {

bool is_list_word(const Node& key) { return key.text == "grid" || key.text == "tune"; }

// The numbers of {from, to, count}, as if the user had listed them.
std::vector<NodePtr> range_items(const Node& range, bool whole) {
  constexpr std::string_view example = "write a range as {from: 0.001, to: 100, count: 20}";
  const std::array<Parameter, 3> keys{{{.name = "from", .range = positive, .required = true},
                                       {.name = "to", .range = positive, .required = true},
                                       {.name = "count",
                                        .type = Parameter::Type::integer,
                                        .range = {2, max_combinations},
                                        .required = true}}};
  check_keys(range, std::array{keys[0].name, keys[1].name, keys[2].name}, "a range has no key", example);
  const auto number = [&](Parameter key) {
    const Node* node = range.find(key.name);
    if (node == nullptr) throw InputError(range.where(), "the range has no " + key.name, example);
    key.help = "a range is evenly spaced in the logarithm; to include 0, list the values";
    return read_value(*node, key, {}).number();
  };
  const double from = number(keys[0]);
  const double to = number(keys[1]);
  const auto count = static_cast<std::size_t>(number(keys[2]));
  std::vector<NodePtr> items;
  for (std::size_t i = 0; i < count; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(count - 1);
    const double value = std::pow(10, std::lerp(std::log10(from), std::log10(to), share));
    Node item = *range.find("from");
    item.quoted = false;
    item.text = whole ? fmt::format("{:.0f}", value) : fmt::format("{:.12g}", value);
    if (items.empty() || items.back()->text != item.text) items.push_back(std::make_shared<const Node>(item));
  }
  return items;
}

Axis automatic_axis(const Node::Entry& list, const Parameter& parameter, const std::string& name,
                    bool is_offered) {
  if (list.key->text == "grid") {
    throw InputError(list.value->where(), "a grid cannot be auto, since each fold would have other values",
                     "write {tune: auto}, or {grid: {from: 0.001, to: 100, count: 20}}");
  }
  if (!is_offered) {
    throw InputError(
        list.value->where(), fmt::format("{} has no automatic candidates", name),
        fmt::format("write {}: {{tune: [a, b, c]}}, or {{tune: {{from: a, to: b, count: 10}}}}", name));
  }
  // Until a training set is at hand, checks see the value that is most likely to suit it.
  const bool counts = parameter.type == Parameter::Type::integer && parameter.range.low >= 1;
  return {.tuned = true,
          .automatic = true,
          .values = std::vector(parameter.own_candidates, counts ? parameter.range.low : parameter.fallback),
          .names = std::vector<std::string>(parameter.own_candidates)};
}

// Whether a range for a setting of unknown type is of whole numbers: both its ends are typed so.
bool has_whole_ends(const Node& range) {
  const auto is_whole = [](const Node* end) {
    return end != nullptr && end->text.find_first_not_of("0123456789") == std::string::npos;
  };
  return is_whole(range.find("from")) && is_whole(range.find("to"));
}

}  // namespace

const Node::Entry* list_entry(const Node& node, const Parameter& parameter) {
  if (!node.is_map() || parameter.type == Parameter::Type::settings) return nullptr;
  // In a map of classes, one may be called "grid".
  if (parameter.type == Parameter::Type::class_numbers &&
      (node.entries.size() != 1 || !node.entries[0].value->is_list())) {
    return nullptr;
  }
  const std::vector<std::string> known{"grid", "tune"};
  check_keys(node, known, parameter.name + " takes a value, {grid: [...]} or {tune: [...]}, not",
             "a grid keeps each value apart, and tune chooses one in each fold");
  if (node.entries.size() > 1) {
    throw InputError(node.where(), parameter.name + " has both grid and tune", "keep one of them");
  }
  return node.entries.empty() ? nullptr : &node.entries.front();
}

const Node::Entry* setting_list_entry(const Node& node) {
  return node.entries.size() == 1 && is_list_word(*node.entries[0].key) ? node.entries.data() : nullptr;
}

Axis read_axis(const Node::Entry& list, const Parameter& parameter, const std::optional<std::string>& setting,
               Lists allowed, const std::filesystem::path& folder) {
  const std::string& word = list.key->text;
  const std::string name = setting.value_or(parameter.name);
  const Node& given = *list.value;
  Axis axis{.setting = setting, .tuned = word == "tune"};
  if (allowed == Lists::none || (axis.tuned && allowed == Lists::grid)) {
    throw InputError(list.key->where(), fmt::format("{} cannot have a {} list here", name, word),
                     allowed == Lists::grid ? "only a method is tuned; a grid works here" : "give one value");
  }
  if (given.is_scalar() && given.text == "auto")
    return automatic_axis(list, parameter, name, !setting && parameter.own_candidates > 0);
  const bool whole = setting ? has_whole_ends(given) : parameter.type == Parameter::Type::integer;
  const std::vector<NodePtr> items = given.is_map() ? range_items(given, whole) : given.items;
  if (items.empty()) {
    throw InputError(given.where(), fmt::format("{} takes a list of values, not {}", word, given.shown()),
                     fmt::format("write {}: {{{}: [a, b, c]}}", name, word));
  }
  std::set<std::string> seen;
  for (const NodePtr& item : items) {
    const Value& value = axis.values.emplace_back(setting ? read_setting(*setting, *item, parameter, folder)
                                                          : read_value(*item, parameter, folder));
    // A path is named as typed, so that the name does not depend on where cleave was started.
    const bool is_path = setting ? *setting == "path" : parameter.type == Parameter::Type::path;
    axis.names.push_back(!value.is_text() ? value.to_string() : is_path ? item->text : value.text());
    if (given.is_map() && !whole) {
      const std::string brief = fmt::format("{:.4g}", decimal_number(item->text).value_or(0));
      if (!seen.contains(brief)) axis.names.back() = brief;
    }
    if (seen.insert(axis.names.back()).second) continue;
    throw InputError(item->where(),
                     fmt::format("{} is in the {} list of {} twice", item->shown(), word, name),
                     "remove one; a comma parts values, so decimals need a point");
  }
  return axis;
}

}  // namespace cleave::config
