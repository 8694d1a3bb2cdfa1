#include "output/json.hpp"

#include "output/text.hpp"

#include <cleave/errors.hpp>
#include <cleave/unicode.hpp>

#include <fmt/core.h>
#include <simdjson.h>

#include <cmath>
#include <new>
#include <utility>

namespace cleave {
namespace {

constexpr std::size_t deepest_json = 200;

Value value_of_json(simdjson::dom::element json) {
  if (json.is_number()) return json.get_double().value();
  if (json.is_bool()) return json.get_bool().value();
  if (json.is_string()) return std::string(json.get_string().value());
  if (json.is_array()) {
    const simdjson::dom::array items = json.get_array().value();
    Value::List list;
    list.reserve(items.size());
    for (const simdjson::dom::element item : items) list.push_back(value_of_json(item));
    return list;
  }
  if (!json.is_object()) return {};
  const simdjson::dom::object members = json.get_object().value();
  Value::Map map;
  for (const auto& [key, item] : members) map.emplace_back(key, value_of_json(item));
  return map;
}

void append_json_string(std::string& json, std::string_view text) {
  constexpr std::string_view special = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  json += '"';
  std::size_t invalid = find_invalid_utf8(text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (i == invalid) {
      json += "\uFFFD";
      const std::size_t next = find_invalid_utf8(text.substr(i + 1));
      if (next != std::string_view::npos) invalid = i + 1 + next;
    } else if (byte >= ' ' && byte != '"' && byte != '\\') {
      json += text[i];
    } else if (const std::size_t place = special.find(text[i]); place != std::string_view::npos) {
      json += {'\\', letters[place]};
    } else {
      json += fmt::format("\\u{:04x}", byte);
    }
  }
  json += '"';
}

void append_json_number(std::string& json, double number) {
  if (!std::isfinite(number)) {
    json += "null";
  } else if (number == 0 && std::signbit(number)) {
    json += "-0.0";  // as a whole number it would lose its sign
  } else {
    append_digits(json, number);
  }
}

}  // namespace

Value parse_json(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  simdjson::error_code error = parser.allocate(text.size(), deepest_json + 1);
  if (error == simdjson::SUCCESS) error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::DEPTH_ERROR)
    throw InputError(fmt::format("nests more than {} levels deep", deepest_json));
  if (error != simdjson::SUCCESS)
    throw InputError(fmt::format("is not JSON: {}", simdjson::error_message(error)));
  return value_of_json(root);
}

void append_json(std::string& json, const Value& value) {
  const char* separator = "";
  if (value.is_number()) {
    append_json_number(json, value.number());
  } else if (value.is_text()) {
    append_json_string(json, value.text());
  } else if (value.is_list()) {
    json += '[';
    for (const Value& item : value.list()) append_json(json += std::exchange(separator, ", "), item);
    json += ']';
  } else if (value.is_map()) {
    json += '{';
    for (const auto& [key, item] : value.map()) {
      append_json_string(json += std::exchange(separator, ", "), key);
      append_json(json += ": ", item);
    }
    json += '}';
  } else {
    json += value.is_null() ? "null" : value.flag() ? "true" : "false";
  }
}

std::string json_text(const Value& value) {
  std::string json;
  append_json(json, value);
  return json;
}

}  // namespace cleave
