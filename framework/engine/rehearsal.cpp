#include "engine/rehearsal.hpp"

#include "engine/planner.hpp"

#include <cleave/dataset.hpp>

namespace cleave {
namespace {

// All its rows are one row of zeros.
Table blank_table(Outline outline) {
  const auto row = std::make_shared<const std::vector<double>>(outline.features);
  Table table;
  table.values =
      Matrix(outline.features, {Matrix::Part{.owner = row,
                                             .data = reinterpret_cast<const std::byte*>(row->data()),
                                             .rows = outline.labels.size(),
                                             .column_stride = sizeof(double)}});
  table.feature_names.resize(outline.features);
  table.classes = std::move(outline.classes);
  table.labels = std::move(outline.labels);
  return table;
}

}  // namespace

void rehearse_large_datasets(const Experiment& experiment, const std::vector<Method>& methods,
                             const Registry& registry, bool reuse) {
  for (const DatasetSpec& spec : experiment.datasets) {
    std::optional<Outline> outline = spec.source.create<Dataset>()->outline();
    if (!outline) continue;
    LoadedDatasets blank;
    blank.push_back(std::make_unique<const LoadedDataset>(
        spec, std::make_shared<LoadedTable>(blank_table(std::move(*outline)), reuse), experiment, registry));
    make_plan(experiment, blank, methods, reuse);
  }
}

}  // namespace cleave
