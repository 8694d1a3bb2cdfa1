#include "engine/footprint.hpp"

#include "engine/evaluation.hpp"
#include "engine/memory_budget.hpp"

#include <cleave/errors.hpp>
#include <cleave/routes.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>
#include <vector>

namespace cleave {
namespace {

// A row's id, class, weight and position in a training set; and its places in a repeat's splits.
constexpr std::size_t bytes_per_training_row = 24;
constexpr std::size_t bytes_per_split_row = 16;
// The matrices of a QR factorisation, and of the singular values that follow it.
constexpr std::size_t fallback_matrices = 8;

bool is_wide(const Shape& shape) { return shape.features > shape.rows; }

struct StageView {
  Shape shape;
  bool uses_scatter = false;  // or for wide rows, their inner products
  bool uses_class_scatters = false;
};

// The shape is made up, so the stage's parameters may not suit it.
template <class Stage>
std::size_t memory_if_feasible(const Stage& stage, const Shape& shape) {
  try {
    return stage.memory(shape);
  } catch (const Infeasible&) {
    return 0;
  }
}

// A plugin does not say what it asks its Sample for, but its memory shows which scatters it leaves room for.
template <class Stage>
StageView view_of(const Stage& stage, const Shape& shape, bool is_reweighted) {
  Shape halved = shape;
  std::size_t& side = is_wide(shape) ? halved.rows : halved.features;
  if (side > max_matrix_side) return {shape};
  side -= side / 2;
  const std::size_t bytes = stage.memory(shape);
  if (bytes < memory_if_feasible(stage, halved) + scatter_bytes(shape) - scatter_bytes(halved))
    return {shape};
  Shape with_more_classes = shape;
  ++with_more_classes.classes;
  return {shape, true,
          is_reweighted || memory_if_feasible(stage, with_more_classes) >= bytes + scatter_bytes(shape)};
}

// Weights by class are applied to each class's scatter.
bool adds_weights(const Wrapper& wrapper, Shape shape) {
  shape.weighted = false;
  return wrapper.check(shape).weighted;
}

std::vector<StageView> stage_views(const BuiltChain& chain, const Shape& first) {
  const std::size_t wrappers = chain.plugins().size() - (chain.last().two_classes_only() ? 2 : 1);
  std::vector<StageView> views;
  Shape shape = first;
  bool is_reweighted = false;
  for (std::size_t stage = 0; stage < wrappers; ++stage) {
    const Wrapper& wrapper = chain.wrapper(stage);
    views.push_back(view_of(wrapper, shape, is_reweighted));
    is_reweighted = is_reweighted || adds_weights(wrapper, shape);
    shape = wrapper.check(shape);
  }
  views.push_back(view_of(chain.last(), chain.check(first).last, is_reweighted));
  return views;
}

// Each class's mean and sums of squares, and those of all classes.
std::size_t summary_bytes(const Shape& shape) {
  return 2 * (shape.classes + 1) * shape.features * sizeof(double);
}

// Two blocks of rows, each of up to 48 wide ones or about 8 MiB. Sparse rows are copied whole, once to be
// fitted and once to drop unseen words or fill gaps.
std::size_t rows_in_hand(const Shape& shape) {
  if (shape.nonzeros > 0) return 2 * sparse_bytes(shape);
  const std::size_t block = std::min(std::min<std::size_t>(48, shape.rows) * shape.features,
                                     (std::size_t{1} << 20U) + shape.features);
  return 2 * block * sizeof(double);
}

// What the parts keep of a stage's moments. Wide folds may share the products of all the table's rows.
std::size_t kept_bytes(const StageView& stage, std::size_t parts, std::size_t table_rows) {
  const Shape& shape = stage.shape;
  const RoutePolicy& policy = route_policy();
  if (is_wide(shape)) {
    const std::size_t side =
        std::min(table_rows, std::max(policy.shared_gram_factor * shape.rows, policy.shared_gram_rows));
    return stage.uses_scatter ? scatter_bytes({side, side}) : 0;
  }
  if (shape.nonzeros > 0 || shape.features == 0) return 0;
  const std::size_t keepers = policy.shared_bytes(shape, parts) / scatter_bytes(shape);
  std::size_t scatters = stage.uses_scatter ? keepers : 0;
  if (stage.uses_class_scatters && policy.keeps_class_scatter(table_rows / parts, shape.features))
    scatters += std::min(keepers * shape.classes, policy.kept_scatter_room * table_rows / shape.features);
  return keepers * summary_bytes(shape) + scatters * scatter_bytes(shape);
}

// The blocks of dense rows that those products are made from.
std::size_t gram_blocks(const StageView& stage) {
  const Shape& shape = stage.shape;
  if (!stage.uses_scatter || !is_wide(shape) || shape.nonzeros > 0) return 0;
  return route_policy().shared_bytes(shape, 1) - scatter_bytes(shape);
}

// Tall parts then keep a triangular factor beside each scatter, and wide rows are factored in a dense copy.
std::size_t fallback_bytes(const StageView& stage, std::size_t kept, std::size_t table_rows) {
  const Shape& shape = stage.shape;
  if (!stage.uses_scatter) return 0;
  const std::size_t factors = is_wide(shape) ? table_rows * shape.features * sizeof(double) : kept;
  return factors + fallback_matrices * scatter_bytes(shape);
}

// Without its empty columns, a sparse table may be narrow enough for a solver to form matrices.
std::size_t declared_bytes(const Classifier& classifier, const Shape& shape, std::size_t listed_features) {
  Shape listed = shape;
  listed.features = std::max<std::size_t>(listed_features, 1);
  return std::max(classifier.memory(shape), memory_if_feasible(classifier, listed));
}

// A fit's largest block holds its cells, its weights, or for wide rows a Hessian in their span.
std::size_t largest_block(const Shape& shape) {
  const std::size_t weights = shape.classes * shape.features * sizeof(double);
  if (shape.nonzeros > 0) return std::max(sparse_bytes(shape), weights);
  if (shape.features <= shape.rows) return largest_heap_block;
  const std::size_t side = std::min(shape.rows * shape.classes, max_matrix_side);
  return std::max(shape.rows * shape.features, side * side) * sizeof(double);
}

// The hole that the last fit left in the heap may be just too small for the next.
std::size_t hole_bytes(const std::vector<StageView>& stages, std::size_t declared) {
  std::size_t block = 0;
  for (const StageView& stage : stages) block = std::max(block, largest_block(stage.shape));
  return std::min({block, declared, largest_heap_block});
}

}  // namespace

std::size_t listed_features(const Table& table) {
  const SparseRows* sparse = table.values.sparse();
  if (sparse == nullptr) return table.values.columns();
  return static_cast<std::size_t>(
      std::ranges::count_if(sparse->listed_counts(), [](RowId rows) { return rows > 0; }));
}

void Footprint::cover(const Footprint& other) {
  own = std::max(own, other.own);
  kept = std::max(kept, other.kept);
  preparing = std::max(preparing, other.preparing);
  fallback = std::max(fallback, other.fallback);
  width = std::max(width, other.width);
}

Footprint footprint_of(const BuiltChain& chain, const Table& table, const TrainingSizes& sizes,
                       std::size_t listed_features) {
  const Shape shape = shape_of(table, sizes.largest);
  const std::vector<StageView> stages = stage_views(chain, shape);
  const std::size_t declared = declared_bytes(*chain.classifier(), shape, listed_features);
  Footprint whole{.own = declared + hole_bytes(stages, declared) + shape.rows * bytes_per_training_row,
                  .width = stages.back().shape.classes < shape.classes ? shape.classes : 1};
  std::size_t in_hand = rows_in_hand(shape);
  std::size_t summaries = 0;
  for (const StageView& stage : stages) {
    const std::size_t kept = kept_bytes(stage, sizes.parts, table.rows());
    const std::size_t summary = summary_bytes(stage.shape);
    // Those of sparse rows are as large as the model, and a chain has use for one set.
    summaries = stage.shape.nonzeros > 0 ? std::max(summaries, summary) : summaries + summary;
    whole.kept = std::max(whole.kept, kept);
    whole.fallback = std::max(whole.fallback, fallback_bytes(stage, kept, table.rows()));
    // Behind a wrapper, each fit may need products of its own.
    std::size_t& blocks = &stage == &stages.front() ? whole.preparing : in_hand;
    blocks = std::max(blocks, gram_blocks(stage));
  }
  whole.own += summaries + in_hand;
  whole.kept += table.rows() * bytes_per_split_row;
  return whole;
}

std::size_t prediction_bytes(std::size_t rows, std::size_t scored_classes) {
  return rows * (4 * sizeof(ClassId) + scored_classes * sizeof(double));
}

std::size_t bookkeeping_bytes(std::size_t batches, std::size_t methods) {
  constexpr std::size_t per_batch = 640;
  constexpr std::size_t per_result = 32;
  return batches * (per_batch + methods * per_result);
}

}  // namespace cleave
