#include "output/json.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdint>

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

// A whole number is written without a fraction, so that a count reads as one.
nlohmann::ordered_json json_of_number(double number) {
  const bool is_whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
  if (is_whole && (number != 0 || !std::signbit(number))) return static_cast<std::int64_t>(number);
  return number;
}

nlohmann::ordered_json json_of_value(const Value& value) {
  if (value.is_flag()) return value.flag();
  if (value.is_number()) return json_of_number(value.number());
  if (value.is_text()) return value.text();
  if (value.is_list()) {
    nlohmann::ordered_json::array_t items;
    items.reserve(value.list().size());
    for (const Value& item : value.list()) items.push_back(json_of_value(item));
    return items;
  }
  if (!value.is_map()) return nullptr;
  nlohmann::ordered_json::object_t members;
  members.reserve(value.map().size());
  for (const auto& [key, item] : value.map()) members.emplace_back(key, json_of_value(item));
  return members;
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
  // The library puts a space after a colon only when it also breaks lines. A string holds no bare line break.
  const std::string lines =
      json_of_value(value).dump(0, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string text;
  text.reserve(lines.size());
  for (const char c : lines) {
    if (c != '\n') {
      text += c;
    } else if (text.back() == ',') {
      text += ' ';
    }
  }
  return text;
}

}  // namespace cleave
