#pragma once

#include <cleave/affine.hpp>
#include <cleave/feature_map.hpp>
#include <cleave/model.hpp>
#include <cleave/trace.hpp>
#include <cleave/types.hpp>

#include <armadillo>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cleave {

namespace detail {
class View;
struct FitContext;
struct Inside;
}  // namespace detail

class Protocol;
class RowSpan;

// A view of training data: N rows with d features, in K classes that each have a row. Matrices hold one
// row of the table per column. Moments are computed on first use, and shared between folds and methods.
// A row of weight w counts w times in every moment. No row has the weight 0.
// Copies are cheap, and any number of threads may use one Sample.
class Sample {
 public:
  // All the columns of `rows`, with classes called "1", "2" and so on.
  Sample(const arma::mat& rows, std::vector<ClassId> labels, std::uint64_t seed = 0);
  Sample(SparseRows rows, std::vector<ClassId> labels, std::uint64_t seed = 0);
  Sample(std::shared_ptr<const detail::View> view, std::shared_ptr<const detail::FitContext> context);

  std::size_t size() const;     // the number of rows
  double total_weight() const;  // N in a formula: size(), unless the rows have weights
  bool is_weighted() const;
  std::size_t features() const;
  std::size_t classes() const;
  bool is_wide() const { return features() > size(); }

  // The table's, as far as maps keep or name them. Made on each call.
  std::vector<std::string> feature_names() const;

  // The dataset's labels that make up class k: several after regroup.
  std::vector<std::string> class_members(ClassId k) const;
  std::string class_name(ClassId k) const;
  // At (k, j), the cost of predicting j for a row of class k: 1 for each error, unless the dataset has
  // `costs`. A joined class has the mean over its members.
  arma::mat costs() const;

  std::uint64_t seed() const;  // differs between splits, and is the same for all methods
  const Trace* trace() const;  // null unless the user asked for a trace
  // How the experiment validates inside a training set. Null outside an experiment.
  const std::shared_ptr<const Protocol>& protocol() const;

  // Rows, in the order of the file. A position is an index from 0 to size() - 1.
  const std::vector<ClassId>& labels() const;
  const std::vector<RowId>& row_ids() const;
  const arma::vec& weights() const;  // all 1 unless is_weighted()
  using BlockFn = std::function<void(const arma::mat& rows, std::size_t first_position)>;
  void for_each_block(const BlockFn& visit) const;  // in order, in blocks that fit in cache
  void gather(std::span<const std::uint32_t> positions, double* out) const;
  arma::mat rows() const;  // a d x N copy

  // Whether the rows are held sparsely. All the above still work, but take time for every 0.
  bool is_sparse() const;
  // A row for each position. It is made on first use, also from rows that are not held so.
  const SparseRows& sparse_rows() const;
  // The features that count the words of the dataset's `text` columns, as far as maps keep them. Rising.
  std::vector<std::uint32_t> word_features() const;

  // These never compute a scatter matrix, except where noted.
  const arma::vec& class_counts() const;  // N_k, the weight of each class
  const arma::uvec& class_rows() const;   // its number of rows
  const arma::mat& class_means() const;   // d x K
  arma::vec mean() const;
  // The diagonals of S_w and S_t. After a dense or sparse map they need the scatter before it.
  arma::vec within_squares() const;
  arma::vec total_squares() const;  // exactly 0 for a constant feature (sd <= 1e-12 |mean|)

  // Sums of outer products, not divided by N. They throw Infeasible if d exceeds max_matrix_side.
  const arma::mat& within_scatter() const;
  const arma::mat& class_scatter(ClassId k) const;
  arma::mat centred_means() const;   // m_k - m, exactly 0 for a constant feature
  arma::mat between_factor() const;  // B, d x K, with S_b = B B'
  arma::mat total_scatter() const;

  // The rows of the given classes, which become classes 0, 1 and so on.
  Sample select(std::span<const ClassId> kept) const;
  // Class k becomes class new_class[k], or is left out if that is no_class.
  Sample regroup(std::vector<ClassId> new_class) const;
  // Class k as the second of two classes, and all the others as the first.
  Sample against_rest(ClassId k) const;
  // Some positions, which may repeat. Each class must keep a row.
  Sample subset(std::span<const std::uint32_t> positions) const;

  // Each class's weights times a positive factor. The moments stay shared.
  Sample weighted_by_class(const arma::vec& factors) const;
  // Each position's weight times a factor. Those with 0 are left out, but each class must keep a row.
  // Positions that repeat a row share their factors equally.
  Sample weighted(const arma::vec& factors) const;

  // A selection of a few features forms no scatter of them all.
  Sample mapped(const Affine& map) const;
  Sample expanded(const FeatureMapPtr& map) const;

  // The rows in an orthonormal basis of their own span: how to fit wide data without a d x d matrix.
  RowSpan span() const;

  // The result of `make`, computed once for all methods and grid values that fit this very Sample.
  // `key` must name everything else that it depends on.
  template <class T, class Make>
  std::shared_ptr<const T> shared(const std::string& key, const Make& make) const {
    return std::static_pointer_cast<const T>(
        shared_value(key, [&make]() -> std::shared_ptr<const void> { return std::make_shared<T>(make()); }));
  }

 private:
  friend struct detail::Inside;

  std::shared_ptr<const void> shared_value(const std::string& key,
                                           const std::function<std::shared_ptr<const void>()>& make) const;

  std::shared_ptr<const detail::View> view_;
  std::shared_ptr<const detail::FitContext> context_;
};

namespace detail {
class Basis;
}

// Coordinates z = Q'(x - mean), where Q is an orthonormal basis of the centred training rows. There are
// at most N - 1, and their total scatter is not singular. Distances between rows are as before.
class RowSpan {
 public:
  RowSpan(Sample coordinates, std::shared_ptr<const detail::Basis> basis);

  const Sample& sample() const { return coordinates_; }
  // A model of the coordinates as a model of the original rows.
  ModelPtr lift(ModelPtr model) const;
  // Q W: directions among the coordinates as directions among the original features.
  arma::mat lift_directions(const arma::mat& directions) const;

 private:
  Sample coordinates_;
  std::shared_ptr<const detail::Basis> basis_;
};

// fit(sample), or for wide data a fit in the span of its rows, lifted back. For any method that a rotation
// of the features does not change.
ModelPtr fit_in_span(const Sample& sample, const std::function<ModelPtr(const Sample&)>& fit);

}  // namespace cleave
