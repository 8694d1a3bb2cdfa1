#include <cleave/errors.hpp>
#include <cleave/value.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace cleave {
namespace {

template <class T, class Data>
const T& alternative(const Data& data, const Value& value, std::string_view expected) {
  if (const T* held = std::get_if<T>(&data)) return *held;
  throw InputError(fmt::format("expected {}, found {:.60}", expected, value.to_string()));
}

std::string flow_text(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  const bool bare = !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
                    std::all_of(text.begin(), text.end(), is_plain) && text != "true" && text != "false" &&
                    text != "null";
  if (bare) return text;
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

}  // namespace

bool Value::flag() const { return alternative<bool>(data_, *this, "true or false"); }
double Value::number() const { return alternative<double>(data_, *this, "a number"); }
const std::string& Value::text() const { return alternative<std::string>(data_, *this, "text"); }
const Value::List& Value::list() const { return alternative<List>(data_, *this, "a list"); }
const Value::Map& Value::map() const { return alternative<Map>(data_, *this, "a map"); }

std::size_t Value::count() const {
  const double value = number();
  if (!(value >= 0 && value <= 0x1p53) || value != std::floor(value)) {
    throw InputError(fmt::format("expected a whole number, found {}", value));
  }
  return static_cast<std::size_t>(value);
}

std::vector<double> Value::numbers() const {
  std::vector<double> result;
  for (const Value& item : list()) result.push_back(item.number());
  return result;
}

std::vector<std::string> Value::texts() const {
  std::vector<std::string> result;
  for (const Value& item : list()) result.push_back(item.text());
  return result;
}

const Value* Value::find(std::string_view key) const {
  for (const auto& entry : map()) {
    if (entry.first == key) return &entry.second;
  }
  return nullptr;
}

const Value& Value::at(std::string_view key) const {
  if (const Value* found = find(key)) return *found;
  throw InputError(fmt::format("'{}' is missing", key));
}

std::string Value::to_string() const {
  if (is_null()) return "null";
  if (is_flag()) return flag() ? "true" : "false";
  if (is_number()) return fmt::format("{}", number());
  if (is_text()) return flow_text(text());
  std::string items;
  const auto add = [&items](const std::string& item) { items += (items.empty() ? "" : ", ") + item; };
  if (is_list()) {
    for (const Value& item : list()) add(item.to_string());
    return "[" + items + "]";
  }
  for (const auto& entry : map()) add(flow_text(entry.first) + ": " + entry.second.to_string());
  return "{" + items + "}";
}

bool Value::operator==(const Value& other) const { return data_ == other.data_; }

}  // namespace cleave
