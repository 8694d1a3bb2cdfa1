#include "sample/gram.hpp"

#include <cleave/routes.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace cleave {
namespace {

constexpr std::array route_names{"rows_multiplied",
                                 "rows_probed",
                                 "one_pass",
                                 "small_integers",
                                 "sparse_rows",
                                 "merged_scatter",
                                 "mapped_scatter",
                                 "selected_scatter",
                                 "class_scatters",
                                 "shared_expansion",
                                 "rescaled_expansion",
                                 "flagged_gaps",
                                 "gram",
                                 "shared_gram",
                                 "known_coordinates",
                                 "qr_basis",
                                 "root_of_rows",
                                 "shifted_path",
                                 "solved_on_cells",
                                 "closed_form"};
static_assert(route_names.size() == static_cast<std::size_t>(Route::closed_form) + 1);

std::array<std::atomic<std::size_t>, route_names.size()> route_counts{};
RoutePolicy current_policy;

}  // namespace

bool RoutePolicy::keeps_scatter(std::size_t rows, std::size_t all_rows, std::size_t features,
                                std::size_t classes) const {
  const bool is_one_of_few =
      few_folds * rows >= all_rows && rows >= few_folds_rows && features <= few_folds_features;
  return rows >= 2 * classes && (rows >= features / kept_scatter_room || is_one_of_few);
}

bool RoutePolicy::keeps_class_scatter(std::size_t rows, std::size_t features) const {
  return rows >= std::max(features / kept_scatter_room, fewest_kept_rows);
}

bool RoutePolicy::holds_class_scatters(std::size_t classes, std::size_t features) const {
  return classes * features * features <= class_scatter_cells;
}

std::size_t RoutePolicy::shared_bytes(const Shape& shape, std::size_t parts) const {
  if (shape.features > shape.rows) {
    const std::size_t cells = shared_gram_factor * shape.rows * shape.features;
    return scatter_bytes(shape) + std::min(cells, 2 * detail::gram_block_cells) * sizeof(double);
  }
  const std::size_t few = shape.features <= few_folds_features ? few_folds : 0;
  // A shape counts a training set's rows, and the tree's nodes keep scatters too: hence one more.
  const std::size_t by_room = (kept_scatter_room + 1) * shape.rows / shape.features;
  return std::min(parts, std::max(few, by_room)) * scatter_bytes(shape);
}

std::size_t RoutePolicy::class_scatter_bytes(const Shape& shape) const {
  return std::min(shape.classes * scatter_bytes(shape), class_scatter_cells * sizeof(double));
}

const RoutePolicy& route_policy() { return current_policy; }

void set_route_policy(const RoutePolicy& policy) { current_policy = policy; }

void note_route(Route route, std::size_t count) {
  const auto index = static_cast<std::size_t>(route);
  const bool is_first = route_counts[index].fetch_add(count, std::memory_order_relaxed) == 0 && count > 0;
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (is_first && std::getenv("CLEAVE_ROUTES") != nullptr)
    std::fprintf(stderr, "route: %s\n", route_names[index]);
}

std::size_t times_taken(Route route) { return route_counts[static_cast<std::size_t>(route)]; }

}  // namespace cleave
