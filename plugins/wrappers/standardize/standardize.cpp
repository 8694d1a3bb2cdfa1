#include <cleave/plugin.hpp>
#include <cleave/scaling.hpp>

namespace {

struct Standardize : cleave::Wrapper {
  cleave::ModelPtr fit(const cleave::Sample& sample, const cleave::Classifier& rest) const override {
    cleave::Affine map = cleave::standardizing_map(sample);
    cleave::ModelPtr model = rest.fit(sample.mapped(map));
    return cleave::mapped_model(std::move(map), std::move(model));
  }
};

}  // namespace

CLEAVE_PLUGIN(registry) {
  registry.add<Standardize>("standardize", "Gives each feature a mean of 0 and a standard deviation of 1",
                            {.weights = true});
}
