#include "estimator.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <bit>
#include <map>
#include <mutex>
#include <new>

namespace cleave::python {
namespace {

// As Seat::ask. The runner tries a fit that ran out of memory again, with the machine to itself.
void ask_of_fit(const Seat& seat, Value::Map request, const std::function<void(Interpreter&)>& converse) {
  try {
    seat.ask(std::move(request), converse);
  } catch (const Ended& ended) {
    if (ended.was_killed) throw std::bad_alloc();
    throw;
  }
}

// The estimator's own `predict` decides, and it need not agree with its scores. `decide` sees only those,
// so the class travels in the last bits of each row's first score, below any difference that counts.
class EstimatorModel : public Model {
 public:
  EstimatorModel(const Source& source, std::size_t classes)
      : seat_(source), classes_(classes), class_bits_(std::bit_ceil(classes) - 1) {}

  void fit(const Sample& sample, Value::Map request) {
    request.insert(request.end(), {{"do", "fit"},
                                   {"rows", sample.size()},
                                   {"features", sample.features()},
                                   {"classes", classes_},
                                   {"weighted", sample.is_weighted()},
                                   {"seed", sample.seed() % (1U << 31U)}});
    ask_of_fit(seat_, std::move(request), [&](Interpreter& python) {
      sample.for_each_block([&](const arma::mat& rows, std::size_t /*first*/) {
        python.send_array(std::span(rows.memptr(), rows.n_elem));
      });
      python.send_array(std::span<const std::int32_t>(sample.labels()));
      if (sample.is_weighted()) python.send_array(std::span(sample.weights().memptr(), sample.size()));
      const Value fitted = python.receive();
      has_probabilities_ = fitted.at("probabilities").flag();
      decides_ = fitted.at("decides").flag();
      for (const std::string& warning : fitted.at("warnings").texts()) attention(warning);
    });
  }

  arma::mat scores(const arma::mat& rows) const override {
    arma::mat scores(classes_ == 2 && !has_probabilities_ ? 1 : classes_, rows.n_cols);
    std::vector<std::int32_t> decided(decides_ ? rows.n_cols : 0);
    if (rows.n_cols == 0) return scores;
    ask_of_fit(seat_, {{"do", "score"}, {"rows", rows.n_cols}, {"features", rows.n_rows}},
               [&](Interpreter& python) {
                 python.send_array(std::span(rows.memptr(), rows.n_elem));
                 python.receive();
                 python.receive_array(std::span(scores.memptr(), scores.n_elem));
                 python.receive_array(std::span(decided));
               });
    for (std::size_t i = 0; i < decided.size(); ++i) {
      const std::uint64_t bits = std::bit_cast<std::uint64_t>(scores(0, i)) & ~class_bits_;
      scores(0, i) = std::bit_cast<double>(bits | static_cast<std::uint64_t>(decided[i]));
    }
    return scores;
  }

  std::vector<ClassId> decide(const arma::mat& scores) const override {
    if (!decides_) return Model::decide(scores);
    std::vector<ClassId> decided(scores.n_cols);
    for (std::size_t i = 0; i < decided.size(); ++i)
      decided[i] = static_cast<ClassId>(std::bit_cast<std::uint64_t>(scores(0, i)) & class_bits_);
    return decided;
  }

  arma::mat log_probabilities(const arma::mat& scores) const override {
    return has_probabilities_ ? log_softmax(scores) : arma::mat();
  }

 private:
  Seat seat_;
  std::size_t classes_;
  std::uint64_t class_bits_;
  bool has_probabilities_ = false;
  bool decides_ = false;
};

}  // namespace

Estimator::Estimator(Parameters& parameters)
    : class_(parameters.value({.name = "class",
                               .type = Parameter::Type::text,
                               .required = true,
                               .help = "As it is imported, such as sklearn.svm.SVC; or its name in `file`"})),
      file_(parameters.value(
          {.name = "file", .type = Parameter::Type::path, .help = "The Python file that defines the class"})),
      parameters_(
          parameters.value({.name = "parameters",
                            .type = Parameter::Type::settings,
                            .help = "Its constructor's arguments; each can be tuned or put in a grid"})) {}

Source Estimator::source() const { return {class_.text(), file_.is_null() ? "" : file_.text()}; }

const Value& Estimator::description() const {
  static std::mutex mutex;
  static std::map<std::string, Value> known;
  const std::scoped_lock lock(mutex);
  Value& description = known[Value(Value::List{class_, file_, parameters_}).to_string()];
  if (!description.is_null()) return description;
  try {
    Seat(source()).ask({{"do", "describe"}, {"class", class_}, {"file", file_}, {"parameters", parameters_}},
                       [&](Interpreter& python) { description = python.receive(); });
  } catch (const std::runtime_error& error) {
    throw InputError({"python"}, error.what());
  }
  return description;
}

std::string Estimator::identity() const { return description().at("identity").text(); }

void Estimator::check(const Shape& shape) const {
  if (!shape.weighted || description().at("weights").flag()) return;
  throw Infeasible(fmt::format("the rows have weights, but {}.fit takes no sample_weight", class_.text()));
}

// An interpreter with scikit-learn, and the rows twice. What the estimator itself takes is unknown.
std::size_t Estimator::memory(const Shape& shape) const {
  return (std::size_t{128} << 20U) + 2 * shape.rows * shape.features * sizeof(double);
}

ModelPtr Estimator::fit(const Sample& sample) const {
  Value::Map request{
      {"class", class_}, {"file", file_}, {"parameters", parameters_}, {"identity", identity()}};
  auto model = std::make_shared<EstimatorModel>(source(), sample.classes());
  model->fit(sample, std::move(request));
  return model;
}

}  // namespace cleave::python
