#include "modelling/new_rows.hpp"

#include "output/text.hpp"

#include "tabular/load.hpp"

#include <cleave/dataset.hpp>

#include <algorithm>
#include <numeric>

namespace cleave {

NewRows::NewRows(const ModelAndRows& files, const Registry& registry, std::ostream& notes,
                 const std::optional<std::string>& id)
    : file(files.rows.string()), saved(SavedModel::read(files.model, registry)) {
  const FileOpener open = file_opener(registry);
  RowsToPredict rows = load_rows_to_predict(*open(files.rows, files.settings), saved.encoding, open, id);
  table = std::move(rows.table);
  id_name = std::move(rows.id_name);
  ids = std::move(rows.ids);
  for (const std::string& note : table.notes) notes << visible(file + ": " + note) << '\n';
  std::vector<ClassId> renumbered;
  for (const std::string& name : table.classes) {
    const auto found = std::find(saved.classes.begin(), saved.classes.end(), name);
    renumbered.push_back(found == saved.classes.end() ? no_class
                                                      : static_cast<ClassId>(found - saved.classes.begin()));
  }
  for (ClassId& label : table.labels) label = label == no_class ? no_class : renumbered.at(label);
}

std::vector<RowId> NewRows::all() const {
  std::vector<RowId> rows(size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::size_t NewRows::block(SavedModel::Gives what) const {
  if (what == SavedModel::Gives::scores && table.values.sparse() != nullptr) return 4096;
  return std::clamp<std::size_t>(65536 / saved.features.size(), 16, 2048);
}

}  // namespace cleave
