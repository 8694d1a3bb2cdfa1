#pragma once

#include <cleave/types.hpp>

#include <armadillo>

#include <memory>
#include <span>
#include <vector>

namespace cleave::detail {

// The class and the weight of each row of a table.
struct Labelling {
  std::shared_ptr<const std::vector<ClassId>> of_row{};  // the dataset's; null if all rows are of one class
  std::vector<ClassId> renumbered{};                     // applied to those classes, unless empty
  std::size_t classes = 1;
  std::shared_ptr<const std::vector<double>> weights{};  // null if all are 1
  std::vector<double> factors{};  // of the weights, for each of the dataset's classes, unless empty

  ClassId operator()(RowId row) const {
    if (!of_row) return 0;
    return renumbered.empty() ? (*of_row)[row] : renumbered[(*of_row)[row]];
  }

  bool is_weighted() const { return weights || !factors.empty(); }
  double weight(RowId row) const {
    return (weights ? (*weights)[row] : 1) * (factors.empty() ? 1 : factors[(*of_row)[row]]);
  }

  std::size_t dataset_classes() const { return renumbered.empty() ? classes : renumbered.size(); }
  ClassId renumber(std::size_t dataset_class) const {
    return renumbered.empty() ? static_cast<ClassId>(dataset_class) : renumbered[dataset_class];
  }

  // The same weights, with all rows in one class.
  Labelling as_one_class() const {
    if (factors.empty()) return {.weights = weights};
    return {of_row, std::vector<ClassId>(factors.size(), 0), 1, weights, factors};
  }
};

// How many rows each class has, and what they weigh.
struct Tally {
  explicit Tally(std::size_t classes = 0) : rows(classes), weights(classes) {}
  Tally(const Labelling& labelling, std::span<const RowId> counted) : Tally(labelling.classes) {
    for (const RowId row : counted) ++rows[labelling(row)];
    if (!labelling.is_weighted()) {
      std::copy(rows.begin(), rows.end(), weights.begin());
      return;
    }
    for (const RowId row : counted) weights[labelling(row)] += labelling.weight(row);
  }

  arma::uvec rows;
  arma::vec weights;
};

}  // namespace cleave::detail
