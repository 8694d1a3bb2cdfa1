#include "epochs.hpp"
#include "online.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <cmath>

namespace cleave::online {
namespace {

enum class Keep { automatic, last, pocket, average };

struct CorrectionSettings {
  explicit CorrectionSettings(Parameters& parameters)
      : batch(parameters.choice<bool>("mode", {{"single", false}, {"batch", true}},
                                      "Correct at each error, or once an epoch by the sum over all errors")),
        rate(parameters.number("rate", 1, positive, "The multiple of a row that a correction adds")),
        margin(parameters.number("margin", 0, non_negative, "A row is an error unless it wins by more")),
        epochs(parameters.count("epochs", 100, {.low = 1}, "The most passes over the rows")),
        shuffle(parameters.flag("shuffle", true, "Take the rows in a new seeded order in each epoch")),
        keep(parameters.choice<Keep>(
            "keep",
            {{"auto", Keep::automatic},
             {"last", Keep::last},
             {"pocket", Keep::pocket},
             {"average", Keep::average}},
            "The last weights, the epoch's with the fewest errors, or their mean over all steps; "
            "auto is last if training converged, else average")),
        tolerance(parameters.number("tolerance", 1e-9, non_negative, "Batch mode stops at a shorter step")) {
    const Value given = parameters.value(
        {.name = "initial",
         .type = Parameter::Type::number_list,
         .help = "The starting weights and then the bias, or such a run for each class; zeros by default"});
    if (!given.is_null()) initial = given.numbers();
  }

  void check_initial(std::size_t features, std::size_t functions) const {
    if (initial.empty() || initial.size() == features + 1 || initial.size() == functions * (features + 1))
      return;
    throw Infeasible(fmt::format("`initial` has {} numbers, but {} features and the bias need {}",
                                 initial.size(), features, features + 1));
  }

  bool may_average() const { return keep == Keep::automatic || keep == Keep::average; }

  // Of the weights: those being corrected, and the model's as columns and in its own form.
  std::size_t copies() const { return keep == Keep::last ? 4 : 6; }

  bool batch;
  double rate;
  double margin;
  std::size_t epochs;
  bool shuffle;
  Keep keep;
  double tolerance;
  std::vector<double> initial;
};

// Functions that stop together and make one model: a perceptron's one, or all of a linear machine's.
struct Unit {
  std::size_t first = 0;
  std::size_t width = 1;
  bool converged = false;
  std::size_t epochs = 0;
  std::size_t corrections = 0;
  std::size_t last_errors = 0;
  arma::mat pocket{};
  double pocket_errors = HUGE_VAL;  // their weight
};

// Trains a function for each class from `first_class` on, until each unit has an epoch without an error.
class ErrorCorrection {
 public:
  ErrorCorrection(const CorrectionSettings& settings, const Sample& sample, Rule rule, ClassId first_class)
      : settings_(settings),
        sample_(sample),
        epochs_(sample, settings.shuffle && !settings.batch),
        functions_(epochs_.rows().zero_functions(sample.classes() - static_cast<std::size_t>(first_class))),
        lagged_(epochs_.rows().zero_functions(settings.may_average() ? count() : 0)),
        sweep_{.rule = rule,
               .rate = settings.rate,
               .margin = settings.margin,
               .first_class = first_class,
               .scored = &functions_,
               .corrected = &functions_} {
    const std::size_t width = rule == Rule::linear_machine ? count() : 1;
    for (std::size_t f = 0; f < count(); f += width) units_.push_back({.first = f, .width = width});
    if (!settings.batch && settings.may_average()) sweep_.lagged = &lagged_;
    start_from(settings.initial, width);
  }

  std::vector<ModelPtr> train() {
    while (epochs_.count() < settings_.epochs && activate_unconverged()) {
      if (settings_.batch) {
        batch_epoch();
      } else {
        epochs_.train(sweep_);
        for (Unit& unit : units_) close_epoch(unit);
      }
      if (settings_.keep == Keep::pocket) fill_pockets();
    }
    std::vector<ModelPtr> models;
    for (const Unit& unit : units_) models.push_back(model_of(unit));
    return models;
  }

 private:
  std::size_t count() const { return functions_.bias.size(); }

  void start_from(const std::vector<double>& initial, std::size_t width) {
    const std::size_t features = sample_.features();
    settings_.check_initial(features, width);
    for (std::size_t f = 0; f < count() && !initial.empty(); ++f) {
      const double* start = initial.data() + f * (features + 1) % initial.size();
      epochs_.rows().start_weights(functions_, f, start);
      functions_.bias[f] = start[features];
    }
  }

  bool activate_unconverged() {
    sweep_.active.clear();
    for (const Unit& unit : units_) {
      for (std::size_t f = 0; f < unit.width && !unit.converged; ++f) sweep_.active.push_back(unit.first + f);
    }
    return !sweep_.active.empty();
  }

  void close_epoch(Unit& unit) {
    if (unit.converged) return;
    unit.epochs = epochs_.count();
    unit.last_errors = sweep_.tallies[unit.first].errors;
    unit.corrections += unit.last_errors;
    unit.converged = unit.last_errors == 0;
  }

  void batch_epoch() {
    Functions step = epochs_.rows().zero_functions(count());
    sweep_.corrected = &step;
    epochs_.train(sweep_);
    sweep_.corrected = nullptr;
    functions_.add(step, 1);
    if (settings_.may_average()) lagged_.add(step, static_cast<double>(epochs_.count() - 1));
    for (const std::size_t f : sweep_.active) epochs_.trace(sweep_, f, std::nullopt);
    for (Unit& unit : units_) {
      close_epoch(unit);
      const double length = arma::norm(epochs_.columns(step, unit.first, unit.width), "fro");
      if (length < settings_.tolerance) unit.converged = true;
    }
  }

  void fill_pockets() {
    Sweep counting{.rule = sweep_.rule,
                   .first_class = sweep_.first_class,
                   .scored = &functions_,
                   .active = sweep_.active};
    epochs_.visit(counting);
    for (Unit& unit : units_) {
      const double errors = counting.tallies[unit.first].loss;
      if (unit.epochs < epochs_.count() || errors > unit.pocket_errors) continue;
      unit.pocket_errors = errors;
      unit.pocket = epochs_.columns(functions_, unit.first, unit.width);
    }
  }

  arma::mat kept_columns(const Unit& unit) const {
    if (settings_.keep == Keep::pocket) return unit.pocket;
    arma::mat last = epochs_.columns(functions_, unit.first, unit.width);
    if (settings_.keep == Keep::last || (settings_.keep == Keep::automatic && unit.converged)) return last;
    const auto steps = static_cast<double>(unit.epochs * (settings_.batch ? 1 : sample_.size()));
    return last - epochs_.columns(lagged_, unit.first, unit.width) / steps;
  }

  ModelPtr model_of(const Unit& unit) const {
    ModelPtr model = model_of_columns(kept_columns(unit), sample_);
    model->record("iterations", static_cast<double>(unit.epochs));
    model->record("converged", unit.converged ? "yes" : "no");
    model->record("corrections", static_cast<double>(unit.corrections));
    model->record("last_epoch_errors", static_cast<double>(unit.last_errors));
    if (settings_.keep == Keep::pocket) model->record("pocket_errors", unit.pocket_errors);
    if (!unit.converged) {
      model->attention(fmt::format("the training classes were not separated in {} epochs", settings_.epochs));
    } else if (unit.last_errors > 0) {
      model->attention("the batch step vanished before the training classes were separated");
    }
    return model;
  }

  const CorrectionSettings& settings_;
  const Sample& sample_;
  Epochs epochs_;
  Functions functions_;
  Functions lagged_;
  Sweep sweep_;
  std::vector<Unit> units_;
};

class Perceptron : public Classifier {
 public:
  explicit Perceptron(Parameters& parameters) : settings_(parameters) {}

  bool two_classes_only() const override { return true; }
  void check(const Shape& shape) const override { settings_.check_initial(shape.features, 1); }
  std::size_t memory(const Shape& shape) const override { return Epochs::memory(shape, settings_.copies()); }

  ModelPtr fit(const Sample& sample) const override {
    return ErrorCorrection(settings_, sample, Rule::perceptron, 1).train().front();
  }
  std::vector<ModelPtr> fit_against_rest(const Sample& sample) const override {
    return ErrorCorrection(settings_, sample, Rule::perceptron, 0).train();
  }

 private:
  CorrectionSettings settings_;
};

class LinearMachine : public Classifier {
 public:
  explicit LinearMachine(Parameters& parameters) : settings_(parameters) {}

  void check(const Shape& shape) const override { settings_.check_initial(shape.features, shape.classes); }
  std::size_t memory(const Shape& shape) const override { return Epochs::memory(shape, settings_.copies()); }

  ModelPtr fit(const Sample& sample) const override {
    return ErrorCorrection(settings_, sample, Rule::linear_machine, 0).train().front();
  }

 private:
  CorrectionSettings settings_;
};

}  // namespace

void add_perceptrons(Registrar& registry) {
  registry.add<Perceptron>("perceptron", "Rosenblatt's rule: adds each misclassified row to the weights",
                           online_capabilities());
  registry.add<LinearMachine>("linear_machine",
                              "The perceptron rule for all classes at once, with no undecided region",
                              online_capabilities());
}

}  // namespace cleave::online
