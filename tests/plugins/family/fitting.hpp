#pragma once

#include <cleave/classifier.hpp>

#include <string>
#include <vector>

namespace cleave::family {

struct Data {
  arma::mat rows;
  std::vector<ClassId> labels;

  Sample sample(std::uint64_t seed = 0) const { return {rows, labels, seed}; }
  Shape shape() const;
  arma::mat rows_of(ClassId k) const;
  arma::rowvec signs() const;  // 1 in class 1, else -1
  arma::mat within_scatter() const;
  arma::mat between_scatter() const;
};

Data example(const std::string& name);  // from configs/data
// Overlapping Gaussian classes that take turns, with correlated features.
Data blobs(std::size_t rows, std::size_t features, std::size_t classes, std::uint64_t seed);
Data exclusive_or();

// A chain as a config writes it.
std::shared_ptr<const Classifier> chain(const std::string& yaml);
std::unique_ptr<Classifier> bare_classifier(const std::string& yaml);
ModelPtr fit(const std::string& yaml, const Data& data);
ModelPtr reloaded(const Model& model);

// A column for each score of an affine model: its weights, then its bias.
arma::mat coefficients(const Model& model, std::size_t features);

// One wrapper, fitted before a stage whose scores are its inputs.
ModelPtr fit_wrapper(const std::string& yaml, const Data& data);

double accuracy(const Model& model, const Data& data);
double number(const Model& model, const std::string& key);
std::string text(const Model& model, const std::string& key);  // "" if there is none
double largest_gap(const arma::mat& a, const arma::mat& b);

}  // namespace cleave::family
