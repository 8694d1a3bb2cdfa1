#pragma once

#include <cleave/classifier.hpp>

#include <vector>

namespace cleave::decisions {

// A model of all of a sample, and scores for its rows from models that did not see them.
struct HeldOut {
  HeldOut(const Sample& sample, const Classifier& classifier);

  // The rows that have one score: the weight of those in a class, and of the others.
  struct Step {
    double score = 0;
    double members = 0;
    double others = 0;
  };
  // By rising score of one function.
  std::vector<Step> steps(std::size_t function) const;
  // The class that a function speaks for. With two classes there is only g, whose class is the second.
  ClassId member(std::size_t function) const {
    return static_cast<ClassId>(scores.n_rows == 1 ? 1 : function);
  }

  ModelPtr model;
  arma::mat scores;  // a row for each function
  std::vector<ClassId> truth;
  std::vector<double> weights;  // a row's weight is divided among the repeats that test it
};

bool gives_probabilities(const Model& model, const Sample& sample);

}  // namespace cleave::decisions
