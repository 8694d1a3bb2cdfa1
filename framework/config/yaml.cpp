#include "config/yaml.hpp"

#include "config/limits.hpp"
#include "config/syntax.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace cleave::config {
namespace {

// A node with the size and depth that it has once its aliases are written out.
struct Measured {
  NodePtr node;
  std::size_t size = 1;
  std::size_t depth = 0;
};

bool is_merge(const Node::Entry& entry) { return entry.key->text == "<<"; }

std::vector<NodePtr> merged_maps(const NodePtr& value) {
  std::vector<NodePtr> maps = value->is_list() ? value->items : std::vector{value};
  for (const NodePtr& map : maps) {
    if (map->is_map()) continue;
    throw InputError(value->where(), fmt::format("'<<' merges a map, not {}", map->shown()),
                     "write <<: *name, where &name marks a map");
  }
  return maps;
}

// A map's own keys win over merged ones, and an earlier merged map over a later one.
std::vector<Node::Entry> unique_entries(const std::vector<Node::Entry>& written) {
  std::map<std::string_view, const Node*> keys;
  for (const Node::Entry& entry : written) {
    const Node& key = *entry.key;
    if (key.is_list() || key.is_map() || key.text.empty()) {
      throw InputError(key.where(), fmt::format("a key must be a name, not {}", key.shown()));
    }
    const auto first = keys.emplace(key.text, &key);
    if (first.second) continue;
    throw InputError(
        key.where(),
        fmt::format("'{}' is given twice, first on line {}", key.text, first.first->second->line),
        "rename or remove one of them");
  }
  std::vector<Node::Entry> entries;
  for (const Node::Entry& entry : written) {
    if (!is_merge(entry)) {
      entries.push_back(entry);
      continue;
    }
    for (const NodePtr& map : merged_maps(entry.value)) {
      for (const Node::Entry& merged : map->entries) {
        if (keys.emplace(merged.key->text, merged.key.get()).second) entries.push_back(merged);
      }
    }
  }
  return entries;
}

// Builds Nodes from the parser's events. yaml-cpp's own tree keeps duplicate keys, ignores merges and
// lets aliases form cycles.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const std::string& file, bool with_lines)
      : text_(text), file_(std::make_shared<const std::string>(file)), with_lines_(with_lines) {}

  NodePtr root() const { return root_ ? root_ : std::make_shared<const Node>(Node{.file = file_}); }

  Node at(const YAML::Mark& mark, Node::Kind kind = Node::Kind::null) const {
    const auto from_one = [this](int index) { return static_cast<std::size_t>(with_lines_ ? index + 1 : 0); };
    return {.kind = kind, .file = file_, .line = from_one(mark.line), .column = from_one(mark.column)};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  // The parser drops the spelling, but a method or a class may well be called "null".
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node = at(mark);
    const std::string_view rest = text_.substr(std::min<std::size_t>(mark.pos, text_.size()));
    for (const std::string_view spelling : {"null", "Null", "NULL", "~"}) {
      if (rest.starts_with(spelling)) node.text = spelling;
    }
    // An empty value is marked at whatever follows it.
    if (awaits_value()) {
      node.line = open_.back().node.entries.back().key->line;
      node.column = open_.back().node.entries.back().key->column;
    }
    add({std::make_shared<const Node>(std::move(node))}, mark, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = tagged(mark, tag, Node::Kind::scalar);
    node.text = value;
    node.quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    add({std::make_shared<const Node>(std::move(node)), value.size() + 1}, mark, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw InputError(at(mark).where(), "this alias is inside what it names");
    add(found->second, mark, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(tagged(mark, tag, Node::Kind::list), mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(tagged(mark, tag, Node::Kind::map), mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::Mark mark;
    YAML::anchor_t anchor;
    std::size_t size = 0;
    std::size_t depth = 1;
  };

  Node tagged(const YAML::Mark& mark, const std::string& tag, Node::Kind kind) const {
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      throw InputError(at(mark).where(), fmt::format("cleave knows no tag '{}'", tag),
                       "if this is text, put it in quotes");
    }
    return at(mark, kind);
  }

  bool awaits_value() const {
    return !open_.empty() && !open_.back().node.entries.empty() && !open_.back().node.entries.back().value;
  }

  void check_depth(std::size_t depth, const YAML::Mark& mark) const {
    if (open_.size() + depth <= max_depth) return;
    throw InputError(at(mark).where(), fmt::format("lists and maps are nested more than {} deep", max_depth));
  }

  void open(Node node, const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(1, mark);
    open_.push_back({std::move(node), mark, anchor});
  }

  void close() {
    Open last = std::move(open_.back());
    open_.pop_back();
    last.node.entries = unique_entries(last.node.entries);
    size_ -= last.size;
    add({std::make_shared<const Node>(std::move(last.node)), last.size + 1, last.depth}, last.mark,
        last.anchor);
  }

  void add(const Measured& child, const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(child.depth, mark);
    size_ += child.size;
    if (size_ > max_bytes) {
      throw InputError(at(mark).where(),
                       fmt::format("with its aliases written out, the config exceeds {} MB", max_megabytes),
                       "use fewer aliases of aliases");
    }
    if (anchor != YAML::NullAnchor) anchors_[anchor] = child;
    if (open_.empty()) {
      root_ = child.node;
      return;
    }
    Open& parent = open_.back();
    parent.size += child.size;
    parent.depth = std::max(parent.depth, child.depth + 1);
    if (parent.node.is_list()) {
      parent.node.items.push_back(child.node);
    } else if (awaits_value()) {
      parent.node.entries.back().value = child.node;
    } else {
      parent.node.entries.push_back({child.node, nullptr});
    }
  }

  std::string_view text_;
  std::shared_ptr<const std::string> file_;
  bool with_lines_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Measured> anchors_;
  std::size_t size_ = 0;
  NodePtr root_;
};

}  // namespace

NodePtr parse_yaml(const std::string& written, const std::string& file, bool with_lines) {
  const std::string text = with_surrogates_joined(written);
  // yaml-cpp overlooks an unclosed quote in a text that ends with a line break.
  std::istringstream stream(text + "\n#");
  TreeBuilder builder(text, file, with_lines);
  try {
    YAML::Parser parser(stream);
    parser.HandleNextDocument(builder);
    // Only a final "---" may follow. Stray text gives empty documents without end.
    TreeBuilder rest(text, file, with_lines);
    if (parser.HandleNextDocument(rest) && (!rest.root()->is_null() || parser.HandleNextDocument(rest))) {
      throw InputError(
          rest.root()->where(), "this comes after the end of the YAML document",
          "check the indentation and brackets; a file holds one experiment, so no '---' divides it");
    }
  } catch (YAML::Exception& error) {
    error.mark.line =
        std::min<int>(error.mark.line, static_cast<int>(std::count(text.begin(), text.end(), '\n')));
    throw InputError(builder.at(error.mark).where(), "not valid YAML: " + error.msg,
                     syntax_remedy(error.msg, text, error.mark.pos));
  }
  return builder.root();
}

}  // namespace cleave::config
