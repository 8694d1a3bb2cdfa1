#pragma once

#include "modelling/commands.hpp"
#include "modelling/saved_model.hpp"

namespace cleave {

// A saved model, and a file read as its training data was. The labels, if the file has any, are the
// model's classes, and no_class where it does not know one.
struct NewRows {
  NewRows(const ModelAndRows& files, const Registry& registry, std::ostream& notes,
          const std::optional<std::string>& id = {});

  std::size_t size() const { return table.values.rows(); }
  std::vector<RowId> all() const;
  // How many rows to evaluate at a time. A block of sparse rows costs a pass over the model's weights.
  std::size_t block(SavedModel::Gives what) const;

  std::string file;
  SavedModel saved;
  Table table;
  std::string id_name;
  std::vector<std::string> ids;  // the column `id`, as it is written
};

}  // namespace cleave
