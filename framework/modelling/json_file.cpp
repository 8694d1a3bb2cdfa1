#include "modelling/json_file.hpp"

#include <cleave/errors.hpp>

#include <nlohmann/json.hpp>

#include <cstring>
#include <fstream>

namespace cleave {
namespace {

constexpr int deepest_json = 200;

Value value_of_json(const nlohmann::ordered_json& json, int depth, const Location& where) {
  if (depth > deepest_json)
    throw InputError(where, "nests more than " + std::to_string(deepest_json) + " levels deep");
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) {
    Value::List list;
    list.reserve(json.size());
    for (const auto& item : json) list.push_back(value_of_json(item, depth + 1, where));
    return list;
  }
  if (!json.is_object()) return {};
  Value::Map map;
  for (const auto& item : json.items())
    map.emplace_back(item.key(), value_of_json(item.value(), depth + 1, where));
  return map;
}

}  // namespace

Value read_json_file(const std::filesystem::path& path) {
  const Location where{path.string()};
  if (std::filesystem::is_directory(path)) throw InputError(where, "is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(where, std::string("cannot be read: ") + std::strerror(errno));
  try {
    return value_of_json(nlohmann::ordered_json::parse(file), 0, where);
  } catch (const nlohmann::json::exception& problem) {
    throw InputError(where, std::string("is not JSON: ") + problem.what(),
                     "give a file that `cleave fit` saved");
  }
}

}  // namespace cleave
