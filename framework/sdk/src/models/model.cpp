#include "sample/source.hpp"

#include <cleave/errors.hpp>
#include <cleave/expression.hpp>
#include <cleave/model.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace cleave {
namespace {

double above_rounding(double score) { return score + tie_tolerance * std::abs(score); }

}  // namespace

arma::mat Model::sparse_scores(const SparseRows& rows) const {
  std::vector<RowId> all(rows.rows());
  std::iota(all.begin(), all.end(), 0);
  arma::mat result;
  detail::visit_blocks(*detail::sparse_source(rows), all, detail::block_rows(rows.columns()),
                       [&](const arma::mat& block, std::size_t first) {
                         const arma::mat part = scores(block);
                         if (first == 0) result.set_size(part.n_rows, all.size());
                         result.cols(first, first + block.n_cols - 1) = part;
                       });
  return result;
}

SparseRows FeatureMap::apply_sparse(const SparseRows& /*rows*/) const {
  throw std::invalid_argument("this feature map does not keep rows sparse");
}

std::vector<ClassId> Model::decide(const arma::mat& scores) const {
  std::vector<ClassId> classes(scores.n_cols);
  for (std::size_t i = 0; i < scores.n_cols; ++i) {
    const double* column = scores.colptr(i);
    ClassId best = scores.n_rows == 1 && column[0] > 0 ? 1 : 0;
    double to_beat = above_rounding(column[0]);
    for (std::size_t k = 1; k < scores.n_rows; ++k) {
      best = column[k] > to_beat ? static_cast<ClassId>(k) : best;
      to_beat = std::max(to_beat, above_rounding(column[k]));
    }
    classes[i] = best;
  }
  return classes;
}

arma::mat Model::log_probabilities(const arma::mat& /*scores*/) const { return {}; }

Value Model::save() const {
  throw InputError("this method's model cannot be saved: its plugin does not override Model::save");
}

Model::Description Model::describe(const std::vector<std::string>& /*classes*/) const {
  return {"The model's plugin does not describe it."};
}

Expressed Model::express(const Expressions& /*inputs*/) const {
  throw InputError("its classifier is not a linear function of the features that it is given");
}

Expressions FeatureMap::express(const Expressions& /*inputs*/) const {
  throw InputError("its stage '" + save().at("type").text() + "' has no formula for its features");
}

void Model::record(std::string key, double value) { diagnostics_.push_back({std::move(key), value}); }

void Model::record(std::string key, std::string text) {
  diagnostics_.push_back({std::move(key), std::move(text)});
}

void Model::attention(std::string message) { record_all({{std::string(attention_key), std::move(message)}}); }

void Model::record_all(const Diagnostics& more) {
  for (const Diagnostic& diagnostic : more) {
    // An inner stage's value stands when an outer one uses the same key.
    const bool known = std::any_of(diagnostics_.begin(), diagnostics_.end(), [&](const Diagnostic& old) {
      return old.key == diagnostic.key && (old.key != attention_key || old.value == diagnostic.value);
    });
    if (!known) diagnostics_.push_back(diagnostic);
  }
}

FollowingModel::FollowingModel(ModelPtr inner) : inner_(std::move(inner)) {
  if (!inner_) throw std::runtime_error("a fit gave no model");
  record_all(inner_->diagnostics());
}

arma::rowvec two_class_values(const arma::mat& scores) {
  if (scores.n_rows == 1) return scores;
  if (scores.n_rows != 2) throw std::runtime_error("a two-class model gave more than two scores");
  return scores.row(1) - scores.row(0);
}

arma::mat log_softmax(const arma::mat& scores) {
  arma::mat result =
      scores.n_rows == 1 ? arma::mat(arma::join_cols(arma::zeros(1, scores.n_cols), scores)) : scores;
  for (std::size_t i = 0; i < result.n_cols; ++i) {
    double* column = result.colptr(i);
    const double* top = std::max_element(column, column + result.n_rows);
    const double largest = *top;
    double others = 0;
    for (std::size_t k = 0; k < result.n_rows; ++k)
      others += column + k == top ? 0 : std::exp(column[k] - largest);
    const double log_sum = std::log1p(others);
    for (std::size_t k = 0; k < result.n_rows; ++k) column[k] = column[k] - largest - log_sum;
  }
  return result;
}

}  // namespace cleave
