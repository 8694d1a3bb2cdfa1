#include "held_out.hpp"
#include "rules.hpp"
#include "wrappers.hpp"

#include <cleave/errors.hpp>

namespace cleave::decisions {
namespace {

constexpr const char* no_probabilities =
    "least_cost needs probabilities, and the rest of the chain gives none; put calibrate after it";

struct LeastCost : Wrapper {
  bool gives_probabilities(const Shape& /*shape*/, bool rest_does) const override {
    if (!rest_does) throw Infeasible(no_probabilities);
    return true;
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    ModelPtr model = rest.fit(sample);
    if (!decisions::gives_probabilities(*model, sample)) throw Infeasible(no_probabilities);
    return least_cost_model(std::move(model), sample.costs());
  }
};

}  // namespace

void add_least_cost(Registrar& registry) {
  registry.add<LeastCost>("least_cost",
                          "Predicts the class with the least expected cost, by the dataset's costs",
                          {.weights = true, .sparse = true});
}

}  // namespace cleave::decisions
