#pragma once

#include "neighbors.hpp"

#include <cleave/classifier.hpp>
#include <cleave/sparse.hpp>
#include <cleave/value.hpp>

#include <functional>
#include <memory>

namespace cleave::nearest {

// The training rows, with a way to find neighbours among them without measuring every distance exactly.
class NeighborIndex {
 public:
  NeighborIndex(std::size_t features, Voters all);
  virtual ~NeighborIndex() = default;

  std::size_t features() const { return features_; }
  const Voters& voters() const { return voters_; }
  virtual Value saved_rows() const = 0;

  // For each k, a column of the classes' shares for each query. One search serves them all.
  std::vector<arma::mat> votes(const arma::mat& queries, std::span<const std::size_t> ks) const;
  std::vector<arma::mat> votes(const SparseRows& queries, std::span<const std::size_t> ks) const;
  // The shares for some training rows, each without its own vote.
  arma::mat left_out_votes(const arma::mat& queries, const Voters& own, std::size_t k) const;

 protected:
  // Offers to each of a few queries, which lie one after another, every row that could be within its radius.
  virtual void search(const double* queries, std::span<Neighbors> found) const = 0;
  // The same for sparse queries from `first` on. By default each is written out in full.
  virtual void search_sparse(const SparseRows& queries, std::size_t first, std::span<Neighbors> found) const;

 private:
  using GroupSearch = std::function<void(std::size_t first, std::span<Neighbors> found)>;
  std::vector<arma::mat> count_votes(std::size_t queries, std::span<const std::size_t> ks,
                                     const GroupSearch& search_group) const;

  std::size_t features_;
  Voters voters_;
  std::size_t classes_;
};

class DenseIndex : public NeighborIndex {
 public:
  DenseIndex(arma::mat training_rows, Voters all)
      : NeighborIndex(training_rows.n_rows, std::move(all)), rows_(std::move(training_rows)) {}

  const arma::mat& rows() const { return rows_; }
  Value saved_rows() const final { return matrix_value(rows_); }

 private:
  arma::mat rows_;
};

using IndexPtr = std::shared_ptr<const NeighborIndex>;

// The kind of index that suits the rows.
IndexPtr index_of(arma::mat rows, Voters voters);
IndexPtr index_of(SparseRows rows, Voters voters);
// From what saved_rows gave. Throws InputError.
IndexPtr load_index(const Value& saved_rows, Voters voters);

std::size_t index_bytes(const Shape& shape);

}  // namespace cleave::nearest
