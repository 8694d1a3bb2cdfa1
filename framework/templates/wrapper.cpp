#include <cleave/plugin.hpp>

namespace {

// Keeps the features with the largest share of their spread between the classes. It sees only the training
// rows, so the choice cannot leak test data.
class BestFeatures : public cleave::Wrapper {
 public:
  explicit BestFeatures(cleave::Parameters& parameters)
      : count_(parameters.count("count", 2, {.low = 1}, "The most features to keep")) {}

  // `rest` is the rest of the chain: fit it on a changed sample, and apply the same change to new rows.
  cleave::ModelPtr fit(const cleave::Sample& sample, const cleave::Classifier& rest) const override {
    arma::vec within_share = sample.within_squares() / sample.total_squares();
    within_share.elem(arma::find_nonfinite(within_share)).ones();  // constant features
    const arma::uvec order = arma::stable_sort_index(within_share);
    arma::mat picks(sample.features(), std::min(count_, sample.features()), arma::fill::zeros);
    for (arma::uword column = 0; column < picks.n_cols; ++column) picks(order(column), column) = 1;
    const cleave::Affine map = cleave::Affine::dense(picks);
    return cleave::mapped_model(map, rest.fit(sample.mapped(map)));
  }

  // Tells the rest of the chain how many features it will get.
  cleave::Shape check(const cleave::Shape& shape) const override {
    return {shape.rows, std::min(count_, shape.features), shape.classes, shape.labels};
  }

 private:
  std::size_t count_;
};

}  // namespace

CLEAVE_PLUGIN(registry) {
  registry.add<BestFeatures>("my_plugin", "Keeps the features that best part the classes");
}
