#include <cleave/plugin.hpp>
#include <cleave/scaling.hpp>

namespace {

struct Standardize : cleave::Wrapper {
  cleave::ModelPtr fit(const cleave::Sample& sample, const cleave::Classifier& rest) const override {
    const auto map =
        sample.shared<cleave::Affine>("standardizing map", [&] { return cleave::standardizing_map(sample); });
    return cleave::mapped_model(*map, rest.fit(sample.mapped(*map)));
  }
};

}  // namespace

CLEAVE_PLUGIN(registry) {
  registry.add<Standardize>("standardize", "Gives each feature a mean of 0 and a standard deviation of 1",
                            {.weights = true});
}
