#include "sample/gram.hpp"

#include <cleave/classifier.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>

namespace cleave {

std::size_t scatter_bytes(const Shape& shape) {
  const std::size_t side = std::min({shape.rows, shape.features, max_matrix_side});
  return side * side * sizeof(double);
}

void check_scatter_fits(const Shape& shape) {
  if (shape.features <= shape.rows) detail::require_matrix_side(shape.features, "features");
  if (shape.features > shape.rows) detail::require_matrix_side(shape.rows, "rows with even more features");
}

std::size_t Classifier::memory(const Shape& shape) const {
  return 3 * scatter_bytes(shape) + 4 * shape.features * shape.classes * sizeof(double);
}

std::vector<ModelPtr> Classifier::fit_against_rest(const Sample& sample) const {
  std::vector<ModelPtr> models(sample.classes());
  parallel_for(models.size(),
               [&](std::size_t k) { models[k] = fit(sample.against_rest(static_cast<ClassId>(k))); });
  return models;
}

}  // namespace cleave
