#pragma once

#include "fitting.hpp"

#include <cleave/training.hpp>

#include <algorithm>
#include <numeric>

namespace cleave::family::scatter {

inline Table table_of(const Data& data, std::vector<double> weights = {}) {
  Table table;
  table.values = Matrix(data.rows.n_rows, std::vector<double>(data.rows.begin(), data.rows.end()));
  table.labels = data.labels;
  table.classes.resize(data.shape().classes);
  table.weights = std::move(weights);
  return table;
}

inline std::vector<RowId> first_rows(std::size_t count) {
  std::vector<RowId> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

inline Partition in_blocks(const Table& table, std::size_t blocks) {
  Parts parts{first_rows(table.rows())};
  for (std::size_t part = 1; part <= blocks; ++part) parts.starts.push_back(table.rows() * part / blocks);
  return {LabelledRows(table, true), std::move(parts)};
}

// Log-probabilities where there are any, since scores may differ by a term that all classes share.
inline arma::mat comparable(const Model& model, const arma::mat& scores) {
  arma::mat probabilities = model.log_probabilities(scores);
  return probabilities.is_empty() ? scores : probabilities;
}

inline double relative_gap(const arma::mat& found, const arma::mat& expected) {
  return largest_gap(found, expected) / std::max(arma::abs(expected).max(), 1.0);
}

}  // namespace cleave::family::scatter
