#include "models/composites.hpp"

#include <cleave/expression.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

namespace cleave {
namespace {

// The parts' functions as one map, if all are linear.
std::optional<Affine> stack_functions(const std::vector<ModelPtr>& parts) {
  std::vector<const Affine*> functions;
  for (const ModelPtr& part : parts) {
    const auto* mapped = dynamic_cast<const detail::MappedModel*>(part.get());
    const bool is_linear = mapped != nullptr && mapped->folded().kind() == Affine::Kind::dense &&
                           mapped->folded().outputs() == 1 &&
                           dynamic_cast<const detail::LargestScore*>(mapped->tail().get()) != nullptr;
    if (!is_linear) return std::nullopt;
    functions.push_back(&mapped->folded());
  }
  return detail::stacked(functions);
}

void record_parts(const std::vector<ModelPtr>& parts, Model& model) {
  std::map<std::string_view, double> largest;
  std::map<std::string_view, std::set<std::string_view>> texts;
  for (const ModelPtr& part : parts) {
    for (const Diagnostic& diagnostic : part->diagnostics()) {
      if (const double* number = std::get_if<double>(&diagnostic.value)) {
        double& kept = largest.try_emplace(diagnostic.key, *number).first->second;
        kept = std::max(kept, *number);
      } else {
        texts[diagnostic.key].insert(std::get<std::string>(diagnostic.value));
      }
    }
  }
  for (const auto& [key, number] : largest) model.record(std::string(key), number);
  for (const auto& [key, values] : texts) {
    std::string joined;
    for (const std::string_view value : values) {
      if (key == attention_key) model.attention(std::string(value));
      joined.append(joined.empty() ? "" : ", ").append(value);
    }
    if (key != attention_key) model.record(std::string(key), joined);
  }
}

}  // namespace

namespace detail {

Affine stacked(std::span<const Affine* const> functions) {
  // The centre nearest to zero: an outlier drags only some parts' centres away.
  arma::vec centre = functions.front()->centre();
  for (const Affine* function : functions) {
    for (std::size_t j = 0; j < centre.n_elem; ++j) {
      if (std::abs(function->centre()(j)) < std::abs(centre[j])) centre[j] = function->centre()[j];
    }
  }
  arma::mat weights(centre.n_elem, functions.size(), arma::fill::none);
  arma::vec offset(functions.size());
  for (std::size_t k = 0; k < functions.size(); ++k) {
    weights.col(k) = functions[k]->weights();
    functions[k]->apply(centre.memptr(), 1, &offset[k]);
  }
  return Affine::dense(std::move(weights), std::move(centre), std::move(offset));
}

arma::mat CombinedModel::scores(const arma::mat& rows) const {
  return score_in_blocks(rows, parts_.size(), [this](const arma::mat& block) {
    arma::mat values(parts_.size(), block.n_cols);
    for (std::size_t k = 0; k < parts_.size(); ++k)
      values.row(k) = two_class_values(parts_[k]->scores(block));
    return inner()->scores(values);
  });
}

arma::mat CombinedModel::sparse_scores(const SparseRows& rows) const {
  arma::mat values(parts_.size(), rows.rows());
  for (std::size_t k = 0; k < parts_.size(); ++k)
    values.row(k) = two_class_values(parts_[k]->sparse_scores(rows));
  return inner()->scores(values);
}

std::optional<arma::mat> CombinedModel::known_scores(const Source& source,
                                                     std::span<const RowId> rows) const {
  arma::mat values(parts_.size(), rows.size());
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    const std::optional<arma::mat> known = detail::known_scores(*parts_[k], source, rows);
    if (!known) return std::nullopt;
    values.row(k) = two_class_values(*known);
  }
  return inner()->scores(values);
}

Expressed CombinedModel::express(const Expressions& inputs) const {
  Expressions values;
  for (const ModelPtr& part : parts_) {
    const Expressions scored = part->express(inputs).scores;
    values.push_back(scored.size() == 1 ? scored.front() : scored.at(1) - scored.front());
  }
  return inner()->express(values);
}

Value CombinedModel::save() const {
  Value::List parts;
  for (const ModelPtr& part : parts_) parts.push_back(part->save());
  return Value::Map{{"type", "combination"}, {"parts", std::move(parts)}, {"then", inner()->save()}};
}

}  // namespace detail

ModelPtr combined_model(std::vector<ModelPtr> parts, ModelPtr rule) {
  if (parts.empty() || std::find(parts.begin(), parts.end(), nullptr) != parts.end()) {
    throw std::runtime_error("a fit gave no model");
  }
  record_parts(parts, *rule);
  if (std::optional<Affine> functions = stack_functions(parts))
    return mapped_model(std::move(*functions), std::move(rule));
  return std::make_shared<detail::CombinedModel>(std::move(parts), std::move(rule));
}

}  // namespace cleave
