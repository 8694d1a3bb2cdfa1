#include "reading.hpp"

#include "config/experiment.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave::testing {
namespace {

const Registry& dataset_registry() {
  static const Registry registry = [] {
    Registry loading;
    loading.load(build_path("lib/cleave/plugins/files.so"));
    loading.load(build_path("lib/cleave/plugins/generated.so"));
    return loading;
  }();
  return registry;
}

}  // namespace

Numbers cells_of(const Table& table) {
  std::vector<RowId> rows(table.values.rows());
  std::iota(rows.begin(), rows.end(), 0);
  Numbers cells(rows.size() * table.values.columns());
  table.values.gather(rows, cells.data());
  std::replace_if(
      cells.begin(), cells.end(), [](double cell) { return std::isnan(cell); }, gap);
  return cells;
}

Texts labels_of(const Table& table) {
  Texts labels;
  for (const ClassId label : table.labels) labels.push_back(label == no_class ? "" : table.classes.at(label));
  return labels;
}

std::string notes_of(const Table& table) {
  std::string all;
  for (const std::string& note : table.notes) all += note + "\n";
  return all;
}

std::string lines_of(const std::string& header, int count, const std::function<std::string(int)>& line) {
  std::string text = header.empty() ? "" : header + "\n";
  for (int i = 0; i < count; ++i) text += line(i) + "\n";
  return text;
}

std::unique_ptr<Dataset> make_dataset(const std::string& plugin, Value::Map values) {
  return dataset_registry().at(plugin).create<Dataset>(std::move(values));
}

std::unique_ptr<Dataset> Reading::open(const std::string& name, Texts settings) const {
  for (std::string& setting : settings) {
    if (const std::size_t at = setting.find('@'); at != std::string::npos)
      setting.replace(at, 1, path().string() + "/");
  }
  return dataset_for_file(*this / name, settings, dataset_registry()).create<Dataset>();
}

Table Reading::load(const std::string& name, std::string_view content, const Texts& settings) const {
  // Earlier tables may still map a file of this name.
  std::filesystem::remove(*this / name);
  write(name, content);
  return load_table(*open(name, settings));
}

Table Reading::load_like(const Table& training, const std::string& name, std::string_view content) const {
  write(name, content);
  return load_table_like(*open(name), training.encoding);
}

}  // namespace cleave::testing
