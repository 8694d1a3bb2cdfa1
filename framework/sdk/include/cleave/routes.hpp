#pragma once

// Which fast route a Sample takes to its moments, and which ones it took. docs/routes.md explains the routes.
// No threshold changes a result by more than rounding.

#include <cleave/classifier.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace cleave {

struct RoutePolicy {
  // A part of a partition keeps its scatter if that takes at most this many times the room of its rows.
  std::size_t kept_scatter_room = 4;
  // Fewer rows than this are read again sooner than their moments are merged.
  std::size_t fewest_kept_rows = 8;
  // The folds of k-fold validation are so few that theirs are kept in any case, up to 134 MB each.
  std::size_t few_folds = 24;
  std::size_t few_folds_rows = 32;
  std::size_t few_folds_features = 4096;
  // The children of a node in the tree of parts. A training set merges up to this many on each level.
  std::size_t fan_out = 16;
  // All the classes' scatters together may have this many cells (1 GiB), for pairs and class weights.
  std::size_t class_scatter_cells = 1U << 27U;

  // A summary is made of this many cells at a time, which stay in cache.
  std::size_t summary_cells = 1U << 17U;
  // With many such chunks and few features and classes, a second reading costs as much as the products.
  std::size_t one_pass_chunks = 8;
  std::size_t one_pass_features = 128;
  std::size_t one_pass_classes = 16;
  // Small integers are multiplied as such, if there are enough to repay converting them.
  std::size_t integer_features = 32;
  std::size_t integer_rows = 128;
  // Cells that are not 0 are multiplied one by one, if they are at most this share of many features.
  std::size_t sparse_features = 128;
  double sparse_share = 0.08;

  // Folds share the inner products of all rows, if those are few or at most this many times a fold's.
  std::size_t shared_gram_rows = 512;
  std::size_t shared_gram_factor = 2;
  // Some of the classes use the inner products of all of them, up to this many rows.
  std::size_t class_gram_rows = 4096;
  // The share of the shared products that must be left once they are centred on the training rows.
  double least_centred_share = 1e-3;

  // Folds share an expansion of rescaled features while their scales are within this factor of the table's,
  // and the map between the two magnifies rounding by less than the other.
  double expansion_scale_ratio = 4;
  double expansion_error_growth = 30;
  // A mapped route gets sums of squares from whole scatters, which pays only while those are small.
  std::size_t mapped_squares_features = 2048;
  std::size_t mapped_class_squares_features = 512;
  // The flags that mark gaps can double the features, which must still be fewer than the rows.
  std::size_t flagged_rows_per_feature = 2;
  // Some of the features take their scatter from that of all, if they are at least this share of them.
  double least_selected_share = 0.5;

  // A dense map's scatter comes from the rows if terms cancel, and leave less than this share of it.
  double least_uncancelled_share = 1e-8;
  // Reducing a matrix once for a path of penalties costs about as much as factoring it this many times.
  std::size_t fewest_path_shifts = 8;

  // A covariance of sparse rows is first tried without a matrix, for as many steps as would cost about half
  // of factoring it: d^3 over this many times the cells and columns of a step.
  double cell_step_cost = 400;
  std::size_t fewest_cell_steps = 20;

  // Threads are worth waking for this many operations.
  double parallel_operations = 1e7;

  // Whether a set of `rows`, out of `all_rows`, keeps its pooled scatter; and whether a class keeps its own.
  bool keeps_scatter(std::size_t rows, std::size_t all_rows, std::size_t features, std::size_t classes) const;
  bool keeps_class_scatter(std::size_t rows, std::size_t features) const;
  bool holds_class_scatters(std::size_t classes, std::size_t features) const;

  // For the memory estimate: what the parts of a partition keep between fits that ask for the scatter of
  // this shape, and what a sample keeps once its classes' scatters are asked for.
  std::size_t shared_bytes(const Shape& shape, std::size_t parts) const;
  std::size_t class_scatter_bytes(const Shape& shape) const;
};

const RoutePolicy& route_policy();
// For tests, which reach every route on small data. No Sample may be in use.
void set_route_policy(const RoutePolicy& policy);

enum class Route : std::uint8_t {
  rows_multiplied,  // these two count rows, and the others count uses
  rows_probed,
  one_pass,
  small_integers,
  sparse_rows,
  merged_scatter,
  mapped_scatter,
  selected_scatter,
  class_scatters,
  shared_expansion,
  rescaled_expansion,
  flagged_gaps,
  gram,
  shared_gram,
  known_coordinates,
  qr_basis,
  root_of_rows,
  shifted_path,
  solved_on_cells,
  closed_form,
};

// With CLEAVE_ROUTES set, the first use of each is also named on stderr.
void note_route(Route route, std::size_t count = 1);
// Since the process began.
std::size_t times_taken(Route route);

}  // namespace cleave
