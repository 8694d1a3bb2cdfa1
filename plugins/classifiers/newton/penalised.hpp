#pragma once

#include <cleave/paths.hpp>

namespace cleave::newton {

// Minimises c loss + (1 - l1_ratio) |W|^2 / 2 + l1_ratio |W|_1, for the subclass's loss.
class Penalised : public Classifier {
 public:
  explicit Penalised(Parameters& parameters);

  std::size_t memory(const Shape& shape) const final;
  ModelPtr fit(const Sample& sample) const final;
  std::vector<ModelPtr> fit_against_rest(const Sample& sample) const final;
  std::vector<ModelPtr> fit_each(const Sample& sample,
                                 std::span<const Classifier* const> settings) const final;
  Value::List candidates(const std::string& parameter, const Sample& sample) const final;

 protected:
  // A two-class loss sets the class `second` against all the others.
  virtual solvers::Loss loss(const Sample& sample, ClassId second) const = 0;
  // Its slope at the best constant, as a multiple of the cross-entropy's.
  virtual double steepness() const = 0;
  virtual Scores scores() const = 0;
  virtual Diagnostics describe(const Sample& /*sample*/, ClassId /*second*/,
                               const arma::mat& /*values*/) const {
    return {};
  }

 private:
  // For each class in `seconds` in turn, the models of the whole path.
  std::vector<ModelPtr> fit_path(const Sample& sample, std::span<const ClassId> seconds,
                                 solvers::Path path) const;

  solvers::Setting setting_;
};

}  // namespace cleave::newton
