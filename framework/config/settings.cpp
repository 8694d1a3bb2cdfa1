#include "config/settings.hpp"

#include <fmt/core.h>

namespace cleave::config {
namespace {

Node::Entry read_assignment(const std::string& setting) {
  const std::string source = "--set " + setting;
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError({source}, "expected KEY=VALUE", "for example, --set label=species");
  }
  const std::string text = setting.substr(equals + 1);
  const NodePtr value = parse_yaml(decode_yaml(text, source), source, false);
  if (value->is_null() && value->text.empty()) {
    throw InputError({source}, "as YAML, this is no value",
                     "put quotes around it, as in --set \"label='#1'\"");
  }
  Node key{.kind = Node::Kind::scalar, .text = setting.substr(0, equals), .file = value->file};
  return {std::make_shared<const Node>(std::move(key)), value};
}

}  // namespace

Node with_settings(Node map, const std::vector<std::string>& settings) {
  for (const std::string& setting : settings) {
    const Node::Entry entry = read_assignment(setting);
    if (map.find(entry.key->text) != nullptr) {
      throw InputError(entry.key->where(), fmt::format("'{}' is given twice", entry.key->text));
    }
    map.entries.push_back(entry);
  }
  return map;
}

}  // namespace cleave::config
