#include <cleave/plugin.hpp>

namespace {

// The baseline: every row gets the training rows' class shares as its probabilities.
struct Majority : cleave::Classifier {
  cleave::ModelPtr fit(const cleave::Sample& sample) const override {
    return cleave::linear_model(arma::zeros(sample.features(), sample.classes()),
                                arma::log(sample.class_counts()), cleave::Scores::log_odds);
  }
  std::size_t memory(const cleave::Shape& shape) const override {
    return shape.features * shape.classes * sizeof(double);
  }
};

}  // namespace

CLEAVE_PLUGIN(registry) {
  registry.add<Majority>("majority", "The baseline: always the most frequent class",
                         {.probabilities = true, .weights = true, .sparse = true});
}
