#include "estimator.hpp"

#include "estimator_model.hpp"

#include <cleave/errors.hpp>
#include <cleave/sparse_algebra.hpp>

#include <fmt/core.h>

#include <map>
#include <memory>
#include <mutex>

namespace cleave::python {

Estimator::Estimator(Parameters& parameters)
    : class_(parameters.value({.name = "class",
                               .type = Parameter::Type::text,
                               .required = true,
                               .help = "As it is imported, such as sklearn.svm.SVC; or its name in `file`"})),
      file_(parameters.value(
          {.name = "file", .type = Parameter::Type::path, .help = "The Python file that defines the class"})),
      parameters_(parameters.value({.name = "parameters",
                                    .type = Parameter::Type::settings,
                                    .help = "Its constructor's arguments; each can be tuned or put in a grid",
                                    .keeps_quotes = true})) {}

Source Estimator::source() const { return {class_.text(), file_.is_null() ? "" : file_.text()}; }

Value::Map Estimator::recipe() const {
  return {{"class", class_}, {"file", file_}, {"parameters", parameters_}};
}

const Value& Estimator::answer_to(const Value::Map& question) const {
  static std::mutex mutex;
  static std::map<std::string, Value> known;
  Value::Map request = recipe();
  request.insert(request.end(), question.begin(), question.end());
  const std::scoped_lock lock(mutex);
  Value& answer = known[Value(request).to_string()];
  if (!answer.is_null()) return answer;
  try {
    Seat(source()).ask(std::move(request), [&](Interpreter& python) { answer = python.receive(); });
  } catch (const std::runtime_error& error) {
    throw InputError({"python"}, error.what());
  }
  return answer;
}

const Value& Estimator::description() const { return answer_to({{"do", "describe"}}); }

bool Estimator::may_stay_sparse(const Shape& shape) const {
  return shape.nonzeros > 0 && answer_to({{"do", "try_sparse"},
                                          {"planning", true},
                                          {"features", shape.features},
                                          {"classes", shape.classes}})
                                   .flag();
}

std::string Estimator::identity() const { return description().at("identity").text(); }

bool Estimator::gives_probabilities() const { return description().at("probabilities").flag(); }

void Estimator::check(const Shape& shape) const {
  if (shape.weighted && !description().at("weights").flag())
    throw Infeasible(fmt::format("the rows have weights, but {}.fit takes no sample_weight", class_.text()));
  if (shape.nonzeros > 0 && !may_stay_sparse(shape))
    require_dense_room(shape.rows, shape.features, class_.text() + " takes no sparse rows");
}

// An interpreter with scikit-learn, and the rows twice. What the estimator itself takes is unknown.
std::size_t Estimator::memory(const Shape& shape) const {
  const std::size_t rows =
      may_stay_sparse(shape) ? sparse_bytes(shape) : shape.rows * shape.features * sizeof(double);
  return (std::size_t{128} << 20U) + 2 * rows;
}

ModelPtr Estimator::fit(const Sample& sample) const {
  Value::Map identified = recipe();
  identified.emplace_back("identity", identity());
  return std::make_shared<EstimatorModel>(source(), identified, sample);
}

}  // namespace cleave::python
