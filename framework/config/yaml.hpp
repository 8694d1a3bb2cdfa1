#pragma once

#include <cleave/errors.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cleave::config {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

// YAML as written: scalars stay text until a declaration types them. Merges are applied, keys are unique,
// and there are no cycles.
struct Node {
  enum class Kind { null, scalar, list, map };
  struct Entry {
    NodePtr key;
    NodePtr value;
  };

  Kind kind = Kind::null;
  std::string text{};  // of a scalar, or how a null was spelled
  std::vector<NodePtr> items{};
  std::vector<Entry> entries{};
  std::shared_ptr<const std::string> file{};
  std::size_t line = 0;
  std::size_t column = 0;
  bool quoted = false;  // a scalar that YAML takes for text, whatever it holds

  bool is_null() const { return kind == Kind::null; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }

  const Node* find(std::string_view key) const;
  Node without(std::string_view key) const;
  Location where() const;
  std::string shown() const;  // briefly, for an error
};

// The file's bytes as UTF-8 with \n line ends.
std::string decode_yaml(std::string_view bytes, const std::string& file);

// The one document in a decoded text. Unless `with_lines`, errors name only `file`.
NodePtr parse_yaml(const std::string& written, const std::string& file, bool with_lines = true);

// A scalar that comes from outside any file.
NodePtr scalar_node(std::string text);

}  // namespace cleave::config
