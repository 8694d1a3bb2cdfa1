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
    const std::vector<std::uint32_t> kept(order.begin(), order.begin() + std::min(count_, sample.features()));
    const cleave::Affine map = cleave::Affine::selection(sample.features(), kept);
    return cleave::mapped_model(map, rest.fit(sample.mapped(map)));
  }

  // Tells the rest of the chain how many features it will get.
  cleave::Shape check(const cleave::Shape& shape) const override {
    cleave::Shape narrower = shape;
    narrower.features = std::min(count_, shape.features);
    return narrower;
  }

 private:
  std::size_t count_;
};

}  // namespace

CLEAVE_PLUGIN(registry) {
  registry.add<BestFeatures>("my_plugin", "Keeps the features that best part the classes", {.weights = true});
}
