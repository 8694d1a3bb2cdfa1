#pragma once

// The models that the SDK builds out of others.

#include <cleave/lazy.hpp>

#include <cleave/model.hpp>
#include <cleave/sample.hpp>

#include <optional>
#include <span>

namespace cleave::detail {

class Basis;
class Source;

// The last step of a linear model: its rows are already the scores.
class LargestScore : public Model {
 public:
  explicit LargestScore(Scores kind) : kind_(kind) {}
  arma::mat scores(const arma::mat& rows) const override { return rows; }
  arma::mat log_probabilities(const arma::mat& scores) const override;
  Value save() const override;
  Description describe(const std::vector<std::string>& classes) const override;
  Expressed express(const std::vector<Expression>& inputs) const override;

 private:
  Scores kind_;
};

// A model that transforms rows, and leaves the decision to another.
class Stage : public Model {
 public:
  explicit Stage(ModelPtr inner);
  std::vector<ClassId> decide(const arma::mat& scores) const override { return inner_->decide(scores); }
  arma::mat log_probabilities(const arma::mat& scores) const override {
    return inner_->log_probabilities(scores);
  }
  Description describe(const std::vector<std::string>& classes) const override;
  const ModelPtr& inner() const { return inner_; }

  // The scores of a source's rows, if they are known without reading those rows.
  virtual std::optional<arma::mat> known_scores(const Source& /*source*/,
                                                std::span<const RowId> /*rows*/) const {
    return std::nullopt;
  }

 private:
  ModelPtr inner_;
};

class MappedModel : public Stage {
 public:
  MappedModel(Affine map, ModelPtr inner, bool is_projection);
  arma::mat scores(const arma::mat& rows) const override;
  arma::mat sparse_scores(const SparseRows& rows) const override;
  Value save() const override;
  Expressed express(const std::vector<Expression>& inputs) const override;

  const Affine& map() const { return map_; }
  bool is_projection() const { return is_projection_; }
  // The same model as one map and a tail, with as many of the following maps folded in as can be.
  const Affine& folded() const { return folded_ ? *folded_ : map_; }
  const ModelPtr& tail() const { return tail_; }
  // Whether the folded map holds a projection, which a saved model keeps apart.
  bool folds_projection() const { return folds_projection_; }

 private:
  Affine map_;
  bool is_projection_;
  bool folds_projection_;
  std::optional<Affine> folded_;
  ModelPtr tail_;
};

class ExpandedModel : public Stage {
 public:
  ExpandedModel(FeatureMapPtr map, ModelPtr inner) : Stage(std::move(inner)), map_(std::move(map)) {}
  arma::mat scores(const arma::mat& rows) const override;
  arma::mat sparse_scores(const SparseRows& rows) const override;
  Value save() const override;
  Expressed express(const std::vector<Expression>& inputs) const override;
  const FeatureMapPtr& map() const { return map_; }

 private:
  FeatureMapPtr map_;
};

// Its inner model is the rule.
class CombinedModel : public Stage {
 public:
  CombinedModel(std::vector<ModelPtr> parts, ModelPtr rule)
      : Stage(std::move(rule)), parts_(std::move(parts)) {}
  arma::mat scores(const arma::mat& rows) const override;
  arma::mat sparse_scores(const SparseRows& rows) const override;
  std::optional<arma::mat> known_scores(const Source& source, std::span<const RowId> rows) const override;
  Value save() const override;
  Expressed express(const std::vector<Expression>& inputs) const override;
  const std::vector<ModelPtr>& parts() const { return parts_; }

 private:
  std::vector<ModelPtr> parts_;
};

// A model of the coordinates in a span. Its weights on the original features are formed only if needed.
class SpanModel : public Stage {
 public:
  SpanModel(std::shared_ptr<const Basis> basis, ModelPtr inner)
      : Stage(std::move(inner)), basis_(std::move(basis)) {}
  arma::mat scores(const arma::mat& rows) const override { return lifted().scores(rows); }
  arma::mat sparse_scores(const SparseRows& rows) const override { return lifted().sparse_scores(rows); }
  std::optional<arma::mat> known_scores(const Source& source, std::span<const RowId> rows) const override;
  Value save() const override { return lifted().save(); }
  Expressed express(const std::vector<Expression>& inputs) const override;
  const MappedModel& lifted() const;

 private:
  std::shared_ptr<const Basis> basis_;
  Lazy<std::shared_ptr<const MappedModel>> lifted_;
};

// The model's scores for a source's rows, if they are known without reading those rows.
std::optional<arma::mat> known_scores(const Model& model, const Source& source, std::span<const RowId> rows);

// Each feature's standard deviation, with divisor N.
arma::vec spreads_of(const Sample& sample);

// Dense maps with one output each, as one map.
Affine stacked(std::span<const Affine* const> functions);

// score(rows) in blocks, so that `width` values for each row in between never take much memory.
arma::mat score_in_blocks(const arma::mat& rows, std::size_t width,
                          const std::function<arma::mat(const arma::mat&)>& score);

// The model as a MappedModel, if it is one or a SpanModel; else null.
const MappedModel* as_mapped(const Model& model);

}  // namespace cleave::detail
