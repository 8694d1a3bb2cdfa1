#include "criteria.hpp"

#include "frame.hpp"
#include "trace_criteria.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

namespace cleave::projections {
namespace {

// The G of the constraint that different directions have w_i'G w_j = 0.
class Constraint {
 public:
  explicit Constraint(Parameters& parameters) {
    const Value value = parameters.value({.name = "constraint",
                                          .type = Parameter::Type::matrix,
                                          .fallback = "orthogonal",
                                          .words = {"orthogonal", "uncorrelated"},
                                          .help = "Directions have w_i'G w_j = 0, for G = I, G = the total "
                                                  "scatter, or a positive definite matrix"});
    uncorrelated_ = value.is_word("uncorrelated");
    if (!value.is_list()) return;
    given_ = to_matrix(value);
    if (given_.is_empty() || !given_.is_symmetric(1e-10) || given_.diag().min() <= 0 ||
        !Cholesky::of(given_, given_.diag())) {
      throw InputError("a `constraint` matrix must be square, symmetric and positive definite");
    }
  }

  bool is_uncorrelated() const { return uncorrelated_; }

  void check(std::size_t features) const {
    if (given_.is_empty() || given_.n_rows == features) return;
    throw Infeasible(fmt::format("the `constraint` matrix is {0} x {0}, but there are {1} features",
                                 given_.n_rows, features));
  }

  // A given matrix in the frame's coordinates, or else an empty one.
  arma::mat given_in(const Frame& frame) const { return given_.is_empty() ? given_ : frame.restrict(given_); }

 private:
  bool uncorrelated_ = false;
  arma::mat given_;
};

class ConstrainedProjection : public Wrapper {
 public:
  explicit ConstrainedProjection(Parameters& parameters) : components_(parameters), constraint_(parameters) {}

  Shape check(const Shape& shape) const final {
    constraint_.check(shape.features);
    return components_.check(shape);
  }
  std::size_t memory(const Shape& shape) const final { return Frame::memory(shape, shape.classes); }
  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const final {
    return Components::candidates(sample);
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const final {
    constraint_.check(sample.features());
    const Frame frame(sample);
    const std::size_t count = components_.count(sample.classes(), frame.rank());
    Diagnostics facts{{key("rank"), static_cast<double>(frame.rank())},
                      {key("components"), static_cast<double>(count)}};
    const arma::mat directions =
        choose(frame, TraceCriteria(frame.between_factor(), frame.within(), constraint_.given_in(frame)),
               count, facts);
    ModelPtr model = frame.project(directions, Frame::Signs::by_classes, rest);
    model->record_all(facts);
    return model;
  }

 protected:
  bool is_uncorrelated() const { return constraint_.is_uncorrelated(); }
  virtual std::string key(std::string_view fact) const = 0;
  virtual arma::mat choose(const Frame& frame, const TraceCriteria& criteria, std::size_t count,
                           Diagnostics& facts) const = 0;

 private:
  Components components_;
  Constraint constraint_;
};

// The weighted maximum margin criterion, tr W'(S_b - weight S_w) W.
class MaximumMargin : public ConstrainedProjection {
 public:
  explicit MaximumMargin(Parameters& parameters)
      : ConstrainedProjection(parameters),
        weight_(parameters.number("weight", 1, non_negative, "How much the scatter within classes counts")) {}

 private:
  std::string key(std::string_view fact) const override { return fmt::format("mmc.{}", fact); }

  arma::mat choose(const Frame& /*frame*/, const TraceCriteria& criteria, std::size_t count,
                   Diagnostics& facts) const override {
    arma::mat directions = is_uncorrelated() ? arma::mat(criteria.uncorrelated().directions.head_cols(count))
                                             : criteria.widest_margin(weight_, count);
    facts.push_back({key("criterion"), criteria.between(directions) - weight_ * criteria.within(directions)});
    return directions;
  }

  double weight_;
};

// The generalised Fisher criterion, tr W'S_b W / tr W'S_w W.
class TraceRatio : public ConstrainedProjection {
 public:
  using ConstrainedProjection::ConstrainedProjection;

 private:
  std::string key(std::string_view fact) const override { return fmt::format("trace_ratio.{}", fact); }

  arma::mat choose(const Frame& frame, const TraceCriteria& criteria, std::size_t count,
                   Diagnostics& facts) const override {
    const TraceCriteria::Uncorrelated start = criteria.uncorrelated();
    arma::mat directions = start.directions.head_cols(count);
    facts.push_back({key("null_dimensions"), static_cast<double>(start.nullity)});
    if (start.nullity >= count) {
      facts.push_back(
          {std::string(attention_key),
           "the trace ratio is infinite: its directions have no spread within the training classes"});
      if (is_uncorrelated()) return directions;
      return criteria.best_in_null_space(start.directions.head_cols(start.nullity), count);
    }
    if (!is_uncorrelated()) directions = iterate(frame, criteria, directions, facts);
    facts.push_back({key("criterion"), criteria.ratio(directions)});
    return directions;
  }

  arma::mat iterate(const Frame& frame, const TraceCriteria& criteria, const arma::mat& start,
                    Diagnostics& facts) const {
    std::size_t iterations = 0;
    const TraceCriteria::Best best = criteria.best_ratio(
        start,
        [&](const arma::mat& directions, double ratio) { trace(frame, directions, ++iterations, ratio); });
    facts.push_back({key("iterations"), static_cast<double>(iterations)});
    facts.push_back({key("converged"), best.settled ? "yes" : "no"});
    if (!best.settled) facts.push_back({std::string(attention_key), "the trace ratio did not settle"});
    return best.directions;
  }

  static void trace(const Frame& frame, const arma::mat& directions, std::size_t iteration, double ratio) {
    if (frame.base().trace() == nullptr) return;
    const arma::mat lifted = frame.lift(directions);
    for (std::size_t c = 0; c < lifted.n_cols; ++c) {
      (*frame.base().trace())({.function = fmt::format("direction {}", c + 1),
                               .iteration = iteration,
                               .criterion = ratio,
                               .weights = {lifted.colptr(c), lifted.n_rows}});
    }
  }
};

}  // namespace

void add_trace_criteria(Registrar& registry) {
  registry.add<MaximumMargin>("mmc", "Projects by the weighted maximum margin criterion", {.weights = true});
  registry.add<TraceRatio>("trace_ratio", "Projects by the ratio of the traces of the scatter matrices",
                           {.weights = true});
}

}  // namespace cleave::projections
