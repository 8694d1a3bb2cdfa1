#include "config/patterns.hpp"

#include "config/values.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>

namespace cleave::config {
namespace {

std::string without_magic(std::string_view text, std::string_view magic) {
  std::string escaped;
  for (const char c : text) {
    if (magic.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

bool is_pattern(const Node& path, const std::filesystem::path& folder) {
  std::error_code ignored;
  return path.is_scalar() && path.text.find('*') != std::string::npos &&
         !std::filesystem::exists(resolved_path(path.text, folder), ignored);
}

// The files as the user would have typed them, in name order. Only `*` is special.
std::vector<NodePtr> matching_files(const Node& pattern, const std::filesystem::path& folder) {
  const std::size_t tail = pattern.text.size() - pattern.text.find('*');
  const std::string whole = resolved_path(pattern.text, folder);
  const std::size_t head = whole.size() - tail;
  const std::string escaped =
      without_magic(whole.substr(0, head), "*?[]\\") + without_magic(whole.substr(head), "?[]\\");
  glob_t found{};
  glob(escaped.c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (files.empty()) {
    throw InputError(pattern.where(), fmt::format("no file matches '{}'", whole),
                     "a relative path starts from the config's own folder");
  }
  std::sort(files.begin(), files.end());
  std::vector<NodePtr> items;
  for (const std::string& file : files) {
    Node item = pattern;
    item.text.replace(item.text.size() - tail, tail, file, head);
    items.push_back(std::make_shared<const Node>(std::move(item)));
  }
  return items;
}

}  // namespace

Node with_files_listed(Node parameters, const std::filesystem::path& folder) {
  for (Node::Entry& entry : parameters.entries) {
    if (entry.key->text != "path" || !is_pattern(*entry.value, folder)) continue;
    Node files = *entry.value;
    files.kind = Node::Kind::list;
    files.items = matching_files(*entry.value, folder);
    Node grid = *entry.value;
    grid.kind = Node::Kind::map;
    grid.entries.push_back({scalar_node("grid"), std::make_shared<const Node>(std::move(files))});
    entry.value = std::make_shared<const Node>(std::move(grid));
  }
  return parameters;
}

}  // namespace cleave::config
