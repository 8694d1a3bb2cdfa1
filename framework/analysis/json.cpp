#include "analysis/json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace cleave {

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
