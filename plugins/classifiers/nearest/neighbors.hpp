#pragma once

#include <cleave/types.hpp>

#include <armadillo>

#include <limits>
#include <span>
#include <vector>

namespace cleave::nearest {

// The training rows.
struct Voters {
  arma::mat rows;
  std::vector<ClassId> labels;
  arma::vec weights;
};

// The rows nearest to one query, among those offered so far. A row of weight w fills w places.
class Neighbors {
 public:
  explicit Neighbors(std::size_t places) : places_(static_cast<double>(places)) {}

  std::size_t places() const { return static_cast<std::size_t>(places_); }
  // No row at a greater squared distance can vote.
  double radius() const { return radius_; }
  void offer(double distance, const Voters& voters, std::size_t voter);

  // Turns zeros into each class's share of the first k places. The rows tied for the last place share what is
  // left, by their weights. Throws if too few rows were at a finite distance.
  void vote(std::size_t k, std::span<double> shares) const;

 private:
  struct Entry {
    double distance;
    double weight;
    ClassId label;
  };

  double places_;
  double radius_ = std::numeric_limits<double>::max();
  double total_weight_ = 0;
  std::vector<Entry> entries_;  // the nearest first; rows of one class at one distance are one entry
};

// A way to find neighbours without measuring every distance exactly.
class NeighborIndex {
 public:
  explicit NeighborIndex(Voters all);
  virtual ~NeighborIndex() = default;

  const Voters& voters() const { return voters_; }

  // For each k, a column of the classes' shares for each query. One search serves them all.
  std::vector<arma::mat> votes(const arma::mat& queries, std::span<const std::size_t> ks) const;

 private:
  // Offers to each of a few queries, which lie one after another, every row that could be within its radius.
  virtual void search(const double* queries, std::span<Neighbors> found) const = 0;

  Voters voters_;
  std::size_t classes_;
};

}  // namespace cleave::nearest
