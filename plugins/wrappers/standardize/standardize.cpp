#include <cleave/plugin.hpp>
#include <cleave/scaling.hpp>
#include <cleave/sparse_algebra.hpp>

namespace {

struct Standardize : cleave::Wrapper {
  cleave::ModelPtr fit(const cleave::Sample& sample, const cleave::Classifier& rest) const override {
    const auto map =
        sample.shared<cleave::Affine>("standardizing map", [&] { return cleave::standardizing_map(sample); });
    return cleave::mapped_model(*map, rest.fit(sample.mapped(*map)));
  }
  std::size_t memory(const cleave::Shape& shape) const override {
    return 8 * shape.features * sizeof(double) + 3 * cleave::sparse_bytes(shape);
  }
};

}  // namespace

CLEAVE_PLUGIN(registry) {
  registry.add<Standardize>("standardize", "Gives each feature a mean of 0 and a standard deviation of 1",
                            {.weights = true, .sparse = true});
}
