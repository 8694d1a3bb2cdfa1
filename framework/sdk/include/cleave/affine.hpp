#pragma once

#include <cleave/sparse.hpp>
#include <cleave/value.hpp>

#include <armadillo>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace cleave {

// The map y = A (x - centre) + offset, with A kept diagonal, sparse or a list of columns where it is. The
// centre is separate from the offset so that data far from the origin loses no digits.
class Affine {
 public:
  enum class Kind { diagonal, sparse, dense, selection };
  struct Term {
    std::uint32_t input;
    double weight;
  };

  // y_j = scale_j (x_j - centre_j)
  static Affine diagonal(arma::vec scale, arma::vec centre);
  // y_i = the sum of outputs[i]'s terms + offset_i
  static Affine sparse(std::size_t inputs, std::vector<std::vector<Term>> outputs, arma::vec offset);
  // y = directions' (x - centre) + offset, with a column per output. An empty centre or offset is zero.
  static Affine dense(arma::mat directions, arma::vec centre = {}, arma::vec offset = {});
  // y_i = x_columns[i]
  static Affine selection(std::size_t inputs, std::vector<std::uint32_t> columns);

  Kind kind() const { return kind_; }
  std::size_t inputs() const { return centre_->n_elem; }
  std::size_t outputs() const { return offset_.n_elem; }
  const arma::vec& centre() const { return *centre_; }
  const arma::vec& offset() const { return offset_; }
  const arma::mat& weights() const { return weights_; }  // the scales or the directions; else empty
  const std::vector<std::uint32_t>& columns() const { return columns_; }  // of a selection

  // Maps each column. An output depends only on its own direction and row, to the last bit.
  arma::mat apply(const arma::mat& rows) const;
  void apply(const double* rows, std::size_t count, double* out) const;  // in place too, if diagonal
  // The same to rounding, in time that follows the cells listed, after one pass over the weights.
  arma::mat apply(const SparseRows& rows) const;
  // A diagonal map or a selection leaves the rows sparse.
  bool keeps_sparse() const { return kind_ == Kind::diagonal || kind_ == Kind::selection; }
  SparseRows apply_sparse(const SparseRows& rows) const;

  arma::mat map_scatter(const arma::mat& scatter) const;   // A S A'
  arma::mat pull_back(const arma::mat& directions) const;  // A' W: the same directions, in the inputs' terms

  // x -> this(first(x)), as one dense map. This map must be dense.
  Affine after(const Affine& first) const;

  Value save() const;
  static Affine load(const Value& saved);

 private:
  Affine() = default;

  Kind kind_ = Kind::dense;
  arma::mat weights_;
  std::vector<std::vector<Term>> terms_;
  std::vector<std::uint32_t> columns_;
  std::shared_ptr<const arma::vec> centre_;
  arma::vec offset_;
};

// A matrix as the list of its columns, and back. A config's list of rows therefore arrives transposed.
Value matrix_value(const arma::mat& matrix);
arma::mat to_matrix(const Value& columns);

}  // namespace cleave
