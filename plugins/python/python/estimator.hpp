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

  void check(const Shape& shape) const override;
  std::size_t memory(const Shape& shape) const override;
  ModelPtr fit(const Sample& sample) const override;

 private:
  Source source() const;
  // What Python says of the class with these parameters. It is asked once in each process.
  const Value& description() const;

  Value class_;
  Value file_;
  Value parameters_;
};

}  // namespace cleave::python
