#include "models/composites.hpp"

#include "sample/basis.hpp"

#include <cleave/errors.hpp>
#include <cleave/expression.hpp>

#include <fmt/core.h>

#include <stdexcept>

namespace cleave {
namespace detail {

arma::mat LargestScore::log_probabilities(const arma::mat& scores) const {
  return kind_ == Scores::log_odds ? log_softmax(scores) : arma::mat();
}

Value LargestScore::save() const {
  return Value::Map{{"type", "largest"}, {"probabilities", kind_ == Scores::log_odds}};
}

Model::Description LargestScore::describe(const std::vector<std::string>& classes) const {
  const bool probabilities = kind_ == Scores::log_odds;
  if (classes.size() == 2) {
    return {fmt::format("g > 0 means {}, and otherwise {}.{}", classes[1], classes[0],
                        probabilities ? " g is the log-odds." : ""),
            {"g"},
            true,
            probabilities};
  }
  Description description{fmt::format("The class with the largest g wins.{}",
                                      probabilities ? " Their softmax gives the probabilities." : ""),
                          {},
                          true,
                          probabilities};
  for (const std::string& name : classes) description.inputs.push_back(fmt::format("g[{}]", name));
  return description;
}

Expressed LargestScore::express(const Expressions& inputs) const {
  return {inputs, largest_score(inputs), kind_ == Scores::log_odds ? softmax(inputs) : Expressions()};
}

Stage::Stage(ModelPtr inner) : inner_(std::move(inner)) {
  if (!inner_) throw std::runtime_error("a fit gave no model");
  record_all(inner_->diagnostics());
}

Model::Description Stage::describe(const std::vector<std::string>& classes) const {
  Description described = inner_->describe(classes);
  return {.rule = std::move(described.rule), .log_odds = described.log_odds};
}

MappedModel::MappedModel(Affine map, ModelPtr inner_model, bool is_projection)
    : Stage(std::move(inner_model)),
      map_(std::move(map)),
      is_projection_(is_projection),
      folds_projection_(is_projection),
      tail_(inner()) {
  // A selection stays a list: folded in, it would give every other column a weight of 0.
  const MappedModel* next = map_.kind() == Affine::Kind::selection ? nullptr : as_mapped(*inner());
  if (next == nullptr || next->folded().kind() != Affine::Kind::dense) return;
  folded_ = next->folded().after(map_);
  folds_projection_ = folds_projection_ || next->folds_projection_;
  tail_ = next->tail_;
}

arma::mat MappedModel::scores(const arma::mat& rows) const {
  const auto score = [this](const arma::mat& block) { return tail_->scores(folded().apply(block)); };
  return folded().outputs() <= rows.n_rows ? score(rows) : score_in_blocks(rows, folded().outputs(), score);
}

arma::mat MappedModel::sparse_scores(const SparseRows& rows) const {
  if (folded().keeps_sparse()) return tail_->sparse_scores(folded().apply_sparse(rows));
  return tail_->scores(folded().apply(rows));
}

Expressed MappedModel::express(const Expressions& inputs) const {
  return tail_->express(mapped(folded(), inputs));
}

Value MappedModel::save() const {
  if (!folds_projection_)
    return Value::Map{{"type", "affine"}, {"map", folded().save()}, {"then", tail_->save()}};
  return Value::Map{
      {"type", is_projection_ ? "projection" : "affine"}, {"map", map_.save()}, {"then", inner()->save()}};
}

arma::mat ExpandedModel::scores(const arma::mat& rows) const {
  if (rows.n_rows != map_->inputs())
    throw std::invalid_argument("a feature map got the wrong number of features");
  return score_in_blocks(rows, map_->outputs(), [this](const arma::mat& block) {
    arma::mat expanded(map_->outputs(), block.n_cols, arma::fill::none);
    map_->apply(block.memptr(), block.n_cols, expanded.memptr());
    return inner()->scores(expanded);
  });
}

arma::mat ExpandedModel::sparse_scores(const SparseRows& rows) const {
  return map_->keeps_sparse() ? inner()->sparse_scores(map_->apply_sparse(rows)) : Stage::sparse_scores(rows);
}

Expressed ExpandedModel::express(const Expressions& inputs) const {
  return inner()->express(map_->express(inputs));
}

Value ExpandedModel::save() const {
  return Value::Map{{"type", "expansion"}, {"map", map_->save()}, {"then", inner()->save()}};
}

std::optional<arma::mat> SpanModel::known_scores(const Source& source, std::span<const RowId> rows) const {
  const std::optional<arma::mat> coordinates = basis_->known_coordinates(source, rows);
  return coordinates ? std::optional(inner()->scores(*coordinates)) : std::nullopt;
}

Expressed SpanModel::express(const Expressions& inputs) const { return lifted().express(inputs); }

const MappedModel& SpanModel::lifted() const {
  return *lifted_.get([this] {
    const MappedModel* next = as_mapped(*inner());
    const auto lift = [this](const Affine& map, const ModelPtr& rest, bool is_projection) {
      Affine whole =
          Affine::dense(basis_->lift(map.weights()), basis_->mean(), map.apply(arma::zeros(basis_->rank())));
      return std::make_shared<const MappedModel>(std::move(whole), rest, is_projection);
    };
    if (next != nullptr && !next->folds_projection() && next->folded().kind() == Affine::Kind::dense)
      return lift(next->folded(), next->tail(), false);
    if (next != nullptr && next->map().kind() == Affine::Kind::dense)
      return lift(next->map(), next->inner(), next->is_projection());
    return lift(Affine::dense(arma::eye(basis_->rank(), basis_->rank())), inner(), false);
  });
}

std::optional<arma::mat> known_scores(const Model& model, const Source& source, std::span<const RowId> rows) {
  if (const auto* stage = dynamic_cast<const Stage*>(&model)) return stage->known_scores(source, rows);
  const auto* following = dynamic_cast<const FollowingModel*>(&model);
  std::optional<arma::mat> known =
      following != nullptr ? known_scores(following->inner(), source, rows) : std::nullopt;
  return known ? std::optional(following->rescore(std::move(*known))) : std::nullopt;
}

arma::mat score_in_blocks(const arma::mat& rows, std::size_t width,
                          const std::function<arma::mat(const arma::mat&)>& score) {
  const std::size_t block = block_rows(width);
  if (rows.n_cols <= block) return score(rows);
  arma::mat result;
  for (std::size_t first = 0; first < rows.n_cols; first += block) {
    const std::size_t last = std::min<std::size_t>(first + block, rows.n_cols) - 1;
    const arma::mat part = score(rows.cols(first, last));
    if (first == 0) result.set_size(part.n_rows, rows.n_cols);
    result.cols(first, last) = part;
  }
  return result;
}

const MappedModel* as_mapped(const Model& model) {
  if (const auto* span = dynamic_cast<const SpanModel*>(&model)) return &span->lifted();
  return dynamic_cast<const MappedModel*>(&model);
}

}  // namespace detail

ModelPtr linear_model(arma::mat weights, arma::vec bias, Scores scores) {
  return linear_model(Affine::dense(std::move(weights), {}, std::move(bias)), scores);
}

ModelPtr linear_model(Affine functions, Scores scores) {
  if (functions.kind() != Affine::Kind::dense)
    throw std::invalid_argument("a linear model needs a dense map");
  if (functions.outputs() == 2) {
    const arma::mat& weights = functions.weights();
    functions = Affine::dense(weights.col(1) - weights.col(0), functions.centre(),
                              {functions.offset()[1] - functions.offset()[0]});
  }
  return mapped_model(std::move(functions), std::make_shared<detail::LargestScore>(scores));
}

ModelPtr mapped_model(Affine map, ModelPtr inner) {
  const auto* next = dynamic_cast<const detail::MappedModel*>(inner.get());
  if (map.kind() == Affine::Kind::diagonal && next != nullptr &&
      next->map().kind() == Affine::Kind::selection && !next->is_projection()) {
    // Selecting first leaves only the kept columns to rescale, and to save.
    const Affine& selection = next->map();
    Affine scaling = Affine::diagonal(selection.apply(map.weights()), selection.apply(map.centre()));
    const ModelPtr rest = mapped_model(std::move(scaling), next->inner());
    rest->record_all(inner->diagnostics());
    return std::make_shared<detail::MappedModel>(selection, rest, false);
  }
  return std::make_shared<detail::MappedModel>(std::move(map), std::move(inner), false);
}

ModelPtr projected_model(Affine map, ModelPtr inner) {
  return std::make_shared<detail::MappedModel>(std::move(map), std::move(inner), true);
}

ModelPtr expanded_model(FeatureMapPtr map, ModelPtr inner) {
  return std::make_shared<detail::ExpandedModel>(std::move(map), std::move(inner));
}

}  // namespace cleave
