#pragma once

#include <cleave/types.hpp>

#include <armadillo>

#include <limits>
#include <span>
#include <vector>

namespace cleave::nearest {

// The training rows' classes and weights.
struct Voters {
  std::vector<ClassId> labels;
  arma::vec weights;
};

// The rows nearest to one query, among those offered so far. A row of weight w fills w places.
class Neighbors {
 public:
  explicit Neighbors(double places) : places_(places) {}

  std::size_t places() const { return static_cast<std::size_t>(places_); }
  // No row at a greater squared distance can vote.
  double radius() const { return radius_; }
  void offer(double distance, const Voters& voters, std::size_t voter);
  // Takes back the query's own row, once all have been offered.
  void withdraw(ClassId label, double weight);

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

}  // namespace cleave::nearest
