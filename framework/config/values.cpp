#include "config/values.hpp"

#include "config/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

namespace cleave::config {
namespace {

using Type = Parameter::Type;

// Whether a quoted scalar would be taken for something else without them.
bool needs_its_quotes(const Node& scalar) {
  const std::string word = lower_case(scalar.text);
  return scalar.quoted && (decimal_number(word) || word.starts_with('"') || word.ends_with("inf") ||
                           word == "true" || word == "false" || word == "none");
}

class ValueReader {
 public:
  ValueReader(const Parameter& parameter, const std::filesystem::path& folder)
      : parameter_(parameter), folder_(folder) {}

  Value read(const Node& node) const {
    const auto& words = parameter_.words;
    if (node.is_scalar() && std::find(words.begin(), words.end(), node.text) != words.end()) return node.text;
    if (node.is_null() && parameter_.fallback.is_null() && !parameter_.required) return {};
    if (node.is_null()) refuse(node, "give it a value, or leave it out");
    switch (parameter_.type) {
      case Type::flag:
        return flag(node);
      case Type::integer:
        return whole_number(node);
      case Type::number:
        return number(node);
      case Type::text:
      case Type::metric:
        return text(node);
      case Type::path:
        return path(node);
      case Type::text_list:
        return node.is_scalar() ? Value::List{text(node)} : texts(node);
      case Type::number_list:
        return numbers(node);
      case Type::matrix:
        return matrix(node);
      case Type::class_numbers:
        return class_numbers(node);
      case Type::text_rows:
        return list(node, &ValueReader::row);
      case Type::settings:
        if (node.is_map()) return setting(node);
        break;
      case Type::word:
        break;
    }
    refuse(node);
  }

  // One entry of a map of settings.
  Value setting(const std::string& key, const Node& node) const {
    return key == "path" && node.is_scalar() ? path(node) : setting(node);
  }

 private:
  [[noreturn]] void refuse(const Node& node, std::string remedy = {}) const {
    if (remedy.empty() && node.is_scalar()) remedy = suggestion(node.text, parameter_.words);
    if (remedy.empty()) remedy = parameter_.help.empty() ? "" : parameter_.name + ": " + parameter_.help;
    throw InputError(
        node.where(),
        fmt::format("{} must be {}, not {}", parameter_.name, accepted_values(parameter_), node.shown()),
        remedy);
  }

  Value flag(const Node& node) const {
    const std::string word = lower_case(node.text);
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
    refuse(node);
  }

  Value number(const Node& node) const {
    const std::optional<double> value = decimal_number(node.text);
    if (!value && node.text.find(',') != std::string::npos) {
      refuse(node, "write a number with a decimal point and no separators, as in 1000.5");
    }
    const Range& range = parameter_.range;
    if (!value || *value < range.low || *value > range.high || (range.excludes_low && *value == range.low)) {
      refuse(node);
    }
    return *value;
  }

  Value whole_number(const Node& node) const {
    Value value = number(node);
    if (value.number() != std::floor(value.number())) refuse(node);
    if (std::abs(value.number()) >= 0x1p53) refuse(node, "whole numbers must be below 2^53");
    return value;
  }

  Value text(const Node& node) const {
    if (node.is_list() || node.is_map()) refuse(node);
    return node.text;
  }

  Value path(const Node& node) const {
    if (node.text.empty()) refuse(node);
    const std::filesystem::path file = resolved_path(node.text, folder_);
    std::error_code error;
    if (std::filesystem::exists(std::filesystem::status(file, error))) return file.string();
    std::vector<std::string> neighbours;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("." / file.parent_path(), ignored)) {
      neighbours.push_back(entry.path().filename());
    }
    std::string remedy = suggestion(file.filename().string(), neighbours);
    if (remedy.empty() && node.line > 0) remedy = "a relative path starts from the config's own folder";
    if (node.text.find("://") != std::string::npos) remedy = "download the file, and give its path";
    const std::string problem = "cannot be opened: " + error.message();
    if (!node.file) throw InputError({file.string()}, problem, remedy);
    throw InputError(node.where(), fmt::format("'{}' {}", file.string(), problem), remedy);
  }

  Value::List list(const Node& node, Value (ValueReader::*read_item)(const Node&) const) const {
    if (!node.is_list()) refuse(node);
    Value::List items;
    items.reserve(node.items.size());
    for (const NodePtr& item : node.items) items.push_back((this->*read_item)(*item));
    return items;
  }

  Value::List texts(const Node& node) const { return list(node, &ValueReader::text); }
  Value row(const Node& node) const { return texts(node); }
  Value numbers(const Node& node) const { return list(node, &ValueReader::number); }

  Value matrix(const Node& node) const {
    Value::List rows = list(node, &ValueReader::numbers);
    if (rows.empty()) refuse(node);
    for (const NodePtr& item : node.items) {
      const std::size_t width = node.items.front()->items.size();
      if (item->items.size() != width) refuse(*item, fmt::format("the first row has {} numbers", width));
    }
    return rows;
  }

  Value class_numbers(const Node& node) const {
    if (node.entries.empty()) refuse(node);
    Value::Map map;
    for (const Node::Entry& entry : node.entries) map.emplace_back(entry.key->text, number(*entry.value));
    return map;
  }

  Value setting(const Node& node) const {
    if (node.is_list()) return list(node, &ValueReader::setting);
    if (node.is_null()) return {};
    if (node.is_scalar())
      return parameter_.keeps_quotes && needs_its_quotes(node) ? '"' + node.text + '"' : node.text;
    Value::Map map;
    for (const Node::Entry& entry : node.entries)
      map.emplace_back(entry.key->text, setting(entry.key->text, *entry.value));
    return map;
  }

  const Parameter& parameter_;
  const std::filesystem::path& folder_;
};

}  // namespace

std::optional<double> decimal_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto result = std::from_chars(text.begin(), text.end(), number);
  if (result.ec != std::errc() || result.ptr != text.end() || !std::isfinite(number)) return std::nullopt;
  return number + 0.0;  // -0 becomes 0
}

Value read_value(const Node& node, const Parameter& parameter, const std::filesystem::path& folder) {
  return ValueReader(parameter, folder).read(node);
}

Value read_setting(const std::string& key, const Node& node, const Parameter& parameter,
                   const std::filesystem::path& folder) {
  return ValueReader(parameter, folder).setting(key, node);
}

std::filesystem::path resolved_path(const std::string& typed, const std::filesystem::path& folder) {
  const char* home = std::getenv("HOME");
  if (home != nullptr && typed.starts_with("~/")) return std::filesystem::path(home) / typed.substr(2);
  return folder / typed;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace cleave::config
