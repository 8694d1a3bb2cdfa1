#include "engine/loading.hpp"

#include "tabular/load.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace cleave {
namespace {

// Resident memory that no file backs.
std::size_t private_memory() {
  std::size_t size = 0;
  std::size_t resident = 0;
  std::size_t shared = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> shared;
  return (resident - shared) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

const Value* first_file(const Component& source) {
  for (std::size_t i = 0; i < source.values.size(); ++i) {
    const Value& value = source.values[i].second;
    if (source.plugin->parameters[i].type == Parameter::Type::path && value.is_text()) return &value;
  }
  return nullptr;
}

// Tells apart sources that hold different rows, whatever a config makes of their columns.
class Origins {
 public:
  Hash of(const Component& source) {
    const Value* file = first_file(source);
    if (file == nullptr) return of_generated(source);
    const std::filesystem::path path = std::filesystem::canonical(file->text());
    const auto [known, is_new] = of_file_.try_emplace(path);
    if (is_new) {
      known->second =
          std::filesystem::is_regular_file(path) ? hash_file(path) : Hasher().add(path.string()).digest();
    }
    // A workbook holds a table on each sheet.
    const Value values = source.values;
    const Value* sheet = values.find("sheet");
    return Hasher()
        .add(known->second)
        .add(sheet != nullptr && sheet->is_text() ? sheet->text() : "")
        .digest();
  }

  // The same table in another file, such as a compressed copy, have the first one's origin.
  Hash of(const Table& table, const Hash& own) {
    const Hash content = Hasher().add(table.values.scan().hash).add_array(table.labels).digest();
    return of_content_.try_emplace(content, own).first->second;
  }

 private:
  static Hash of_generated(const Component& source) {
    Parameters rules;
    column_rules(rules);
    Value::Map values = source.values;
    for (const Parameter& rule : rules.declared())
      std::erase_if(values, [&](const auto& entry) { return entry.first == rule.name; });
    return Hasher().add(source.plugin->name).add(Value(values).to_string()).digest();
  }

  std::map<std::filesystem::path, Hash> of_file_;
  std::map<Hash, Hash> of_content_;
};

struct Piece {
  std::optional<Choice> value;  // of `per`
  std::shared_ptr<const LoadedTable> loaded;
};

std::vector<Piece> load_pieces(const Component& source, const Registry& registry, bool reuse,
                               Origins* origins) {
  const std::size_t before = private_memory();
  std::vector<NamedTable> tables = load_tables(*source.create<Dataset>(), file_opener(registry));
  const std::size_t taken = std::max(private_memory(), before) - before;
  const Hash origin = origins == nullptr ? Hash() : origins->of(source);
  std::vector<Piece> pieces;
  for (NamedTable& named : tables) {
    const auto loaded = std::make_shared<LoadedTable>(std::move(named.table), reuse);
    loaded->memory = pieces.empty() ? taken : 0;
    loaded->origin = named.column.empty() ? origin : Hasher().add(origin).add(named.value).digest();
    if (origins != nullptr) loaded->origin = origins->of(loaded->table, loaded->origin);
    pieces.push_back({std::nullopt, loaded});
    if (!named.column.empty()) pieces.back().value = Choice{0, "per", named.column, named.value};
  }
  return pieces;
}

DatasetSpec with_value(DatasetSpec spec, const Choice& value) {
  const bool has_brackets = !spec.grid_point.empty();
  if (has_brackets) spec.name.pop_back();
  spec.name += fmt::format("{}{}={}]", has_brackets ? ',' : '[', value.label, value.value.text());
  spec.grid_point.push_back(value);
  return spec;
}

}  // namespace

std::string source_name(const Component& source) {
  const Value* file = first_file(source);
  return file == nullptr ? source.plugin->name : file->text();
}

LoadedDatasets load_datasets(std::span<const DatasetSpec> specs, const Experiment& experiment,
                             const Registry& registry, bool reuse) {
  LoadedDatasets datasets;
  Origins origins;
  std::set<std::string> names;
  std::vector<Piece> pieces;
  const Component* last = nullptr;
  for (const DatasetSpec& spec : specs) {
    if (last == nullptr || last->plugin != spec.source.plugin || last->values != spec.source.values) {
      // A lone source is compared with no other, and so need not be read twice.
      pieces = load_pieces(spec.source, registry, reuse, specs.size() > 1 ? &origins : nullptr);
      last = &spec.source;
    }
    for (const Piece& piece : pieces) {
      DatasetSpec own = piece.value ? with_value(spec, *piece.value) : spec;
      if (!names.insert(own.name).second)
        throw InputError(spec.source.where, fmt::format("two datasets are called '{}'", own.name),
                         "rename one");
      datasets.push_back(
          std::make_unique<const LoadedDataset>(std::move(own), piece.loaded, experiment, registry));
    }
  }
  return datasets;
}

}  // namespace cleave
