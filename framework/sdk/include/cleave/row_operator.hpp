#pragma once

#include <cleave/sparse.hpp>

#include <armadillo>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace cleave::solvers {

using Positions = std::span<const std::uint32_t>;  // in rising order

// Single precision is up to twice as quick, and good enough to choose a direction.
enum class Precision : std::uint8_t { full, single };

// All that an iterative solver may ask of its rows z, whose last entry is 1. How they are stored, centred and
// scaled is the subclass's affair. Weights, values and amounts have a column for each function. No result
// depends on the number of threads.
class RowOperator {
 public:
  virtual ~RowOperator() = default;

  std::size_t size() const { return all_.size(); }
  std::size_t width() const { return width_; }
  Positions all() const { return all_; }

  // The rows, if they are held sparsely: for solvers whose steps take one row or one column.
  virtual const SparseRows* sparse() const { return nullptr; }
  // The numbers that a pass over all the rows reads.
  std::size_t cells() const { return sparse() != nullptr ? sparse()->nonzeros() : size() * width(); }

  // W'z for every row.
  arma::mat values(const arma::mat& weights) const;
  // The sums of z a' and of (z squared entrywise) a' over some rows, where a holds the row's `amounts`.
  arma::mat sum_rows(const arma::mat& amounts, Positions rows, Precision precision = Precision::full) const;
  arma::mat sum_squared_rows(const arma::mat& amounts, Positions rows) const;
  // The sum of z change(W'z)', in one pass. `change` rewrites the values of a few rows, which lie function
  // after function, from any thread.
  using Change = std::function<void(Positions rows, double* values)>;
  arma::mat sum_changed(const arma::mat& weights, Positions rows, const Change& change,
                        Precision precision = Precision::full) const;

  // The sum of weight z z' over some rows, each with its weight.
  virtual arma::mat scatter(Positions rows, std::span<const double> weights, Precision precision) const = 0;
  // |z|^2 for every row.
  virtual arma::vec squared_lengths() const = 0;
  // The same rows with only some of their entries, of which the last must be the 1.
  virtual std::unique_ptr<RowOperator> select(Positions entries) const = 0;

 protected:
  RowOperator(std::size_t rows, std::size_t width);

  // Gives `change` the rows' values, which are undefined without `weights`, and sums what it leaves.
  enum class Sum { none, rows, squared_rows };
  virtual arma::mat pass(const arma::mat* weights, std::size_t functions, Positions rows,
                         const Change& change, Sum sum, Precision precision) const = 0;

 private:
  std::size_t width_;
  std::vector<std::uint32_t> all_;
};

}  // namespace cleave::solvers
