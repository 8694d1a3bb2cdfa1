#include "config/limits.hpp"
#include "config/yaml.hpp"

#include <cleave/input.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::config {
namespace {

constexpr std::size_t longest_shown = 60;

void append_flow(std::string& out, const Node& node) {
  if (out.size() > longest_shown) return;
  if (!node.is_list() && !node.is_map()) {
    out.append(node.text, 0, longest_shown + 1);
    return;
  }
  out += node.is_list() ? '[' : '{';
  const std::size_t count = std::min(node.items.size() + node.entries.size(), longest_shown);
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) out += ", ";
    if (node.is_map()) out += node.entries[i].key->text + ": ";
    append_flow(out, node.is_map() ? *node.entries[i].value : *node.items[i]);
  }
  out += node.is_list() ? ']' : '}';
}

}  // namespace

const Node* Node::find(std::string_view key) const {
  for (const Entry& entry : entries) {
    if (entry.key->text == key) return entry.value.get();
  }
  return nullptr;
}

Node Node::without(std::string_view key) const {
  Node rest = *this;
  std::erase_if(rest.entries, [key](const Entry& entry) { return entry.key->text == key; });
  return rest;
}

Location Node::where() const { return {file ? *file : std::string(), line, column}; }

std::string Node::shown() const {
  if (is_null()) return "nothing";
  std::string flow;
  append_flow(flow, *this);
  if (flow.size() > longest_shown) flow = fmt::format("{:.{}}...", flow, longest_shown);
  return is_scalar() ? "'" + flow + "'" : flow;
}

NodePtr scalar_node(std::string text) {
  return std::make_shared<const Node>(Node{.kind = Node::Kind::scalar, .text = std::move(text)});
}

std::string decode_yaml(std::string_view bytes, const std::string& file) {
  if (bytes.size() > max_bytes) {
    throw InputError({file}, fmt::format("is larger than the {} MB that a config may have", max_megabytes),
                     "a config names its data files, and does not hold them");
  }
  const Input input = decode_text({.file = file, .bytes = bytes});
  const std::string_view decoded = input.bytes;

  // yaml-cpp takes a lone \r for text, and \x04 for the end of the file.
  std::string text;
  for (std::size_t i = 0; i < decoded.size(); ++i) {
    const char c = decoded[i] == '\r' ? '\n' : decoded[i];
    if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') {
      throw InputError(
          {file, static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')) + 1},
          fmt::format("has the control character {:#04x}, which YAML forbids", static_cast<int>(c)),
          "save the config as plain text in UTF-8");
    }
    if (!decoded.substr(i).starts_with("\r\n")) text += c;
  }
  return text;
}

}  // namespace cleave::config
