#include "epochs.hpp"
#include "online.hpp"

#include <cleave/scaling.hpp>
#include <cleave/sparse_algebra.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace cleave::online {
namespace {

// A step of 1 / |x|^2 fits the row x exactly, so no step at this rate overshoots, even times its row's
// weight.
double safe_rate(const Sample& sample, const Rows& rows) {
  return 1 / arma::max(sample.weights() % (rows.squared_lengths() + 1));
}

// Watches the squared error that each epoch met, as a share of the error of g = 0.
class ErrorWatch {
 public:
  explicit ErrorWatch(double tolerance) : tolerance_(tolerance) {}

  void add(double share) {
    const bool stalled = tolerance_ > 0 && share < 1 + tolerance_ && share >= best_ - tolerance_;
    stalled_epochs_ = stalled ? stalled_epochs_ + 1 : 0;
    best_ = std::min(best_, share);
    latest_ = share;
  }
  double latest() const { return latest_; }
  bool has_settled() const { return stalled_epochs_ >= 3; }
  bool has_diverged() const { return !(latest_ < 10); }

 private:
  double tolerance_;
  double best_ = HUGE_VAL;
  double latest_ = 1;
  std::size_t stalled_epochs_ = 0;
};

// Minimises the sum of (g(x) - t)^2 one row at a time: w <- w + rate_k (t - g(x)) x.
class WidrowHoff : public Classifier {
  enum class Schedule { inverse_epoch, inverse_step, constant };

 public:
  explicit WidrowHoff(Parameters& parameters)
      : rate_(parameters.value(
            {.name = "rate",
             .fallback = "auto",
             .range = positive,
             .words = {"auto"},
             .help = "The first step's size; auto standardises the rows and takes 1 / max |x|^2"})),
        schedule_(parameters.choice<Schedule>(
            "schedule",
            {{"inverse_epoch", Schedule::inverse_epoch},
             {"inverse_step", Schedule::inverse_step},
             {"constant", Schedule::constant}},
            "Divide the rate by the epoch's number, by the step's, or not at all")),
        epochs_(parameters.count("epochs", 100, {.low = 1}, "The most passes over the rows")),
        shuffle_(parameters.flag("shuffle", true, "Take the rows in a new seeded order in each epoch")),
        tolerance_(parameters.number("tolerance", 5e-4, non_negative,
                                     "Stop once three epochs in a row lower the mean squared error by less; "
                                     "0 runs every epoch")) {}

  std::size_t memory(const Shape& shape) const override {
    return Epochs::memory(shape, 5) + (rate_.is_number() ? 0 : sparse_bytes(shape));
  }

  ModelPtr fit(const Sample& sample) const override {
    if (rate_.is_number()) return train(sample);
    // No single rate suits features of different scales, and the criterion does not depend on their units.
    const Affine scaling = standardizing_map(sample);
    return mapped_model(scaling, train(sample.mapped(scaling)));
  }

 private:
  ModelPtr train(const Sample& sample) const {
    Epochs epochs(sample, shuffle_);
    const double rate = rate_.is_number() ? rate_.number() : safe_rate(sample, epochs.rows());
    const std::size_t count = sample.classes() == 2 ? 1 : sample.classes();
    Functions functions = epochs.rows().zero_functions(count);
    Sweep sweep{.rule = Rule::widrow_hoff,
                .rate = rate,
                .divides_rate_by_step = schedule_ == Schedule::inverse_step,
                .first_class = count == 1 ? 1 : 0,
                .scored = &functions,
                .active = std::vector<std::size_t>(count),
                .corrected = &functions};
    std::iota(sweep.active.begin(), sweep.active.end(), 0U);

    ErrorWatch watch(tolerance_);
    const double targets = static_cast<double>(count) * sample.total_weight();
    while (epochs.count() < epochs_ && !watch.has_settled() && std::isfinite(watch.latest())) {
      if (schedule_ == Schedule::inverse_epoch) sweep.rate = rate / static_cast<double>(epochs.count() + 1);
      epochs.train(sweep);
      double loss = 0;
      for (const Tally& tally : sweep.tallies) loss += tally.loss;
      watch.add(loss / targets);
    }
    if (watch.has_diverged()) {
      throw std::runtime_error(
          fmt::format("widrow_hoff diverged at rate {}; lower it, or use `rate: auto`", rate));
    }

    ModelPtr model = model_of_columns(epochs.columns(functions, 0, count), sample);
    model->record("rate", rate);
    model->record("iterations", static_cast<double>(epochs.count()));
    model->record("converged", watch.has_settled() ? "yes" : "no");
    model->record("criterion", watch.latest() * targets);
    if (!watch.has_settled() && tolerance_ > 0) {
      model->attention(fmt::format("the squared error had not settled after {} epochs", epochs_));
    }
    return model;
  }

  Value rate_;
  Schedule schedule_;
  std::size_t epochs_;
  bool shuffle_;
  double tolerance_;
};

}  // namespace

void add_widrow_hoff(Registrar& registry) {
  registry.add<WidrowHoff>("widrow_hoff", "Least squares one row at a time: the LMS rule",
                           online_capabilities());
}

}  // namespace cleave::online
