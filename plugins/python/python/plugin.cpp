#include "arrow.hpp"
#include "estimator.hpp"

#include <cleave/plugin.hpp>

namespace {

struct Parquet : cleave::FileDataset {
  using FileDataset::FileDataset;
  cleave::RawTable read_file(const std::filesystem::path& path) const override {
    return cleave::python::read_arrow(path, "parquet");
  }
};

struct Feather : cleave::FileDataset {
  using FileDataset::FileDataset;
  cleave::RawTable read_file(const std::filesystem::path& path) const override {
    return cleave::python::read_arrow(path, "feather");
  }
};

std::string estimator_identity(const cleave::Value::Map& values) {
  cleave::Parameters parameters(values);
  return cleave::python::Estimator(parameters).identity();
}

}  // namespace

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::python::Estimator>("python", "Any Python class that follows scikit-learn's convention",
                                          {.probabilities = true,
                                           .weights = true,
                                           .depends_on_order = true,
                                           .savable = false,
                                           .identity = estimator_identity,
                                           .sparse = true});
  registry.add<Parquet>("parquet", "A Parquet file, through Python's pyarrow", {.extensions = {".parquet"}});
  registry.add<Feather>("feather", "A Feather or Arrow file, through Python's pyarrow",
                        {.extensions = {".feather", ".arrow"}});
}
