#include <cleave/plugin.hpp>

namespace {

// Diagonal discriminant analysis: Fisher's rule as if the features were uncorrelated. With v the pooled
// variances and m_k a class's mean, w_k = m_k / v and g_k(x) = w_k'x - w_k'm_k / 2.
class DiagonalDiscriminant : public cleave::Classifier {
 public:
  // Each call declares a parameter and gives its value.
  explicit DiagonalDiscriminant(cleave::Parameters& parameters)
      : smoothing_(parameters.number("smoothing", 1e-6, cleave::positive, "Added to each variance")) {}

  // Called for each training set, from several threads at once. A matrix has a row for each feature.
  cleave::ModelPtr fit(const cleave::Sample& sample) const override {
    const arma::mat& means = sample.class_means();
    const arma::vec variances = sample.within_squares() / sample.total_weight() + smoothing_;
    const arma::mat weights = means.each_col() / variances;
    return cleave::linear_model(weights, -0.5 * arma::sum(weights % means).t());
  }

 private:
  double smoothing_;
};

}  // namespace

// The moments already count each row as often as its weight.
CLEAVE_PLUGIN(registry) {
  registry.add<DiagonalDiscriminant>(
      "my_plugin", "The nearest class mean, with each feature in its own spread", {.weights = true});
}
