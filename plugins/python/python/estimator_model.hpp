#pragma once

#include "sessions.hpp"

#include <cleave/model.hpp>
#include <cleave/sample.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace cleave::python {

// Throws Infeasible if sparse rows would not fit with their zeros, which they need for a `reason`.
void require_dense_room(std::size_t rows, std::size_t features, const std::string& reason);

// An estimator that is fitted in an interpreter, and stays there.
//
// Its own `predict` decides, and need not agree with its scores. `decide` sees only those, so the class
// travels in the last bits of each row's first score, below any difference that counts.
class EstimatorModel : public Model {
 public:
  // `recipe` has the class, its file, its parameters and their identity.
  EstimatorModel(const Source& source, const Value::Map& recipe, const Sample& sample);

  arma::mat scores(const arma::mat& rows) const override;
  arma::mat sparse_scores(const SparseRows& rows) const override;
  std::vector<ClassId> decide(const arma::mat& scores) const override;
  arma::mat log_probabilities(const arma::mat& scores) const override;

 private:
  using Conversation = std::function<void(Interpreter&)>;

  void ask(Value::Map request, const Conversation& converse) const;
  bool stays_sparse(const std::string& name, Value::Map request, const Sample& sample) const;
  arma::mat ask_scores(Value::Map request, std::size_t rows, const Conversation& send_rows) const;

  Seat seat_;
  std::size_t classes_;
  std::uint64_t class_bits_;
  bool is_sparse_ = false;
  bool has_probabilities_ = false;
  bool decides_ = false;
};

}  // namespace cleave::python
