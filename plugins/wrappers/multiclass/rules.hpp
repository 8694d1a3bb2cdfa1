#pragma once

// How the values of several two-class functions become one class. A rule's "rows" are those values.

#include <cleave/model.hpp>

#include <utility>
#include <vector>

namespace cleave::multiclass {

// One function for each class against the rest.
class RestRule : public Model {
 public:
  explicit RestRule(bool rejects) : rejects_(rejects) {}
  explicit RestRule(const Value& saved) : RestRule(saved.at("rejects").flag()) {}

  arma::mat scores(const arma::mat& rows) const override { return rows; }
  std::vector<ClassId> decide(const arma::mat& scores) const override;
  Value save() const override { return Value::Map{{"type", "one_vs_rest"}, {"rejects", rejects_}}; }
  Description describe(const std::vector<std::string>& classes) const override;
  Expressed express(const std::vector<Expression>& inputs) const override;

 private:
  bool rejects_;
};

// The pairs (0, 1), (0, 2), ... in the order of their functions, each positive for its second class.
std::vector<std::pair<ClassId, ClassId>> class_pairs(std::size_t classes);

// One function for each pair of classes.
class PairRule : public Model {
 public:
  PairRule(std::size_t classes, bool rejects) : classes_(classes), rejects_(rejects) {}
  explicit PairRule(const Value& saved) : PairRule(saved.at("classes").count(), saved.at("rejects").flag()) {}

  arma::mat scores(const arma::mat& rows) const override;
  std::vector<ClassId> decide(const arma::mat& scores) const override;
  Value save() const override {
    return Value::Map{{"type", "one_vs_one"}, {"classes", classes_}, {"rejects", rejects_}};
  }
  Description describe(const std::vector<std::string>& classes) const override;
  Expressed express(const std::vector<Expression>& inputs) const override;

 private:
  std::size_t classes_;
  bool rejects_;
};

}  // namespace cleave::multiclass
