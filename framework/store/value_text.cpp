#include "store/connection.hpp"
#include "store/encoding.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace cleave::store {
namespace {

using Json = nlohmann::ordered_json;

constexpr int deepest_value = 100;

Json json_of(const Value& value) {
  if (value.is_flag()) return value.flag();
  if (value.is_text()) return value.text();
  if (value.is_number()) {
    const double number = value.number();
    return std::abs(number) < 1e15 && number == std::trunc(number) ? Json(static_cast<Id>(number))
                                                                   : Json(number);
  }
  Json json;
  if (value.is_list()) {
    json = Json::array();
    for (const Value& item : value.list()) json.push_back(json_of(item));
  } else if (value.is_map()) {
    json = Json::object();
    for (const auto& [key, item] : value.map()) json[key] = json_of(item);
  }
  return json;
}

Value value_of(const Json& json, int depth) {
  if (json.is_discarded() || depth > deepest_value) throw_damaged();
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) {
    Value::List list;
    for (const Json& item : json) list.push_back(value_of(item, depth + 1));
    return list;
  }
  Value::Map map;
  for (const auto& entry : json.items()) map.emplace_back(entry.key(), value_of(entry.value(), depth + 1));
  return map;
}

}  // namespace

std::string value_text(const Value& value) {
  return json_of(value).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Value read_value(std::string_view text) { return value_of(Json::parse(text, nullptr, false), 0); }

}  // namespace cleave::store
