#pragma once

#include "sessions.hpp"

#include <cleave/classifier.hpp>
#include <cleave/parameters.hpp>

#include <string>

namespace cleave::python {

// A class that follows scikit-learn's convention, as a classifier.
class Estimator : public Classifier {
 public:
  explicit Estimator(Parameters& parameters);

  // Finds the interpreter, the class and its parameters, and names all the code that its results depend on.
  // Throws InputError.
  std::string identity() const;

  bool gives_probabilities() const override;
  void check(const Shape& shape) const override;
  std::size_t memory(const Shape& shape) const override;
  ModelPtr fit(const Sample& sample) const override;

 private:
  Source source() const;
  Value::Map recipe() const;
  // What Python says of the class with these parameters. It is asked each question once in each process.
  const Value& answer_to(const Value::Map& question) const;
  const Value& description() const;
  // Only a fit can tell for certain, as it alone may run the user's own `fit`.
  bool may_stay_sparse(const Shape& shape) const;

  Value class_;
  Value file_;
  Value parameters_;
};

}  // namespace cleave::python
