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
  // How many rows to handle at a time.
  std::size_t block() const { return std::clamp<std::size_t>(65536 / saved.features.size(), 16, 2048); }

  std::string file;
  SavedModel saved;
  Table table;
  std::string id_name;
  std::vector<std::string> ids;  // the column `id`, as it is written
};

}  // namespace cleave
