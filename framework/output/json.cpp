#include "output/json.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace cleave {
namespace {

constexpr int deepest_json = 200;

Value value_of_json(const nlohmann::ordered_json& json, int depth) {
  if (depth > deepest_json) throw InputError(fmt::format("nests more than {} levels deep", deepest_json));
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) {
    Value::List list;
    list.reserve(json.size());
    for (const auto& item : json) list.push_back(value_of_json(item, depth + 1));
    return list;
  }
  if (!json.is_object()) return {};
  Value::Map map;
  for (const auto& item : json.items()) map.emplace_back(item.key(), value_of_json(item.value(), depth + 1));
  return map;
}

}  // namespace

Value parse_json(std::string_view text) {
  try {
    return value_of_json(nlohmann::ordered_json::parse(text), 0);
  } catch (const nlohmann::json::exception& problem) {
    throw InputError(fmt::format("is not JSON: {}", problem.what()));
  }
}

std::string json_text(const Value& value) {
  if (value.is_text()) {
    return nlohmann::json(value.text()).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  if (value.is_number() && std::isfinite(value.number())) return fmt::format("{}", value.number());
  if (value.is_flag()) return value.flag() ? "true" : "false";
  std::string items;
  const auto add = [&items](const std::string& item) { items += (items.empty() ? "" : ", ") + item; };
  if (value.is_list()) {
    for (const Value& item : value.list()) add(json_text(item));
    return '[' + items + ']';
  }
  if (value.is_map()) {
    for (const auto& [key, item] : value.map()) add(json_text(key) + ": " + json_text(item));
    return '{' + items + '}';
  }
  return "null";
}

}  // namespace cleave
