#include "frame.hpp"

#include "eigen.hpp"

#include <cleave/errors.hpp>
#include <cleave/least_squares.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::projections {
namespace {

// An orthonormal basis of independent columns, the longest directions first. If the columns' products are
// S_t, it is well conditioned in this basis but for the coordinates' scales.
arma::mat graded_basis(const arma::mat& columns) {
  arma::mat q;
  arma::mat r;
  arma::uvec order;
  if (!arma::qr(q, r, order, columns, "vector")) throw std::runtime_error("the rows' span cannot be found");
  return q.head_cols(columns.n_cols);
}

}  // namespace

Frame::Frame(const Sample& sample)
    : sample_(sample),
      span_(sample.is_wide() ? std::optional(sample.span()) : std::nullopt),
      reduced_(base().shared<Reduced>("projections frame", [this] { return find_span(base()); })) {}

Frame::Reduced Frame::find_span(const Sample& base) {
  const LeastSquares total(base, 0);
  Reduced reduced;
  reduced.varying = arma::find(base.total_squares() > 0);
  require_rank(1, reduced.varying.n_elem);
  reduced.between_factor = base.between_factor().rows(reduced.varying);
  if (total.rank() == reduced.varying.n_elem && !total.needed_rows()) return reduced;
  reduced.basis = graded_basis(total.range().rows(reduced.varying));
  reduced.between_factor = reduced.basis.t() * reduced.between_factor;
  arma::mat directions(base.features(), total.rank());
  directions.rows(reduced.varying) = reduced.basis;
  reduced.coordinates = base.mapped(Affine::dense(std::move(directions), base.mean()));
  return reduced;
}

arma::mat Frame::within() const {
  return reduced_->coordinates ? reduced_->coordinates->within_scatter() : reduce(base().within_scatter());
}

arma::mat Frame::total() const {
  return reduced_->coordinates ? reduced_->coordinates->total_scatter() : reduce(base().total_scatter());
}

std::size_t Frame::memory(const Shape& shape, std::size_t components) {
  return 6 * scatter_bytes(shape) + 4 * components * shape.features * sizeof(double);
}

arma::mat Frame::reduce(const arma::mat& base_matrix) const {
  arma::mat matrix = base_matrix(reduced_->varying, reduced_->varying);
  if (reduced_->basis.is_empty()) return matrix;
  matrix *= reduced_->basis;
  return reduced_->basis.t() * matrix;
}

arma::mat Frame::restrict(const arma::mat& matrix) const {
  if (!span_) return reduce(matrix);
  const arma::mat basis = lift(arma::eye(rank(), rank()));
  const arma::mat half = matrix * basis;
  return basis.t() * half;
}

arma::mat Frame::to_base(const arma::mat& directions) const {
  arma::mat result(base().features(), directions.n_cols);
  result.rows(reduced_->varying) = reduced_->basis.is_empty() ? directions : reduced_->basis * directions;
  return result;
}

arma::mat Frame::lift(const arma::mat& directions) const {
  return span_ ? span_->lift_directions(to_base(directions)) : to_base(directions);
}

ModelPtr Frame::project(const arma::mat& directions, Signs signs, const Classifier& rest) const {
  arma::mat in_base = to_base(directions);
  arma::rowvec factors(directions.n_cols);
  if (signs == Signs::by_classes) prefer_class_order(in_base, base(), factors);
  // Lifting reads all the rows of wide data, so it waits unless a sign depends on it.
  const arma::uvec open = arma::find(factors == 0);
  if (!open.is_empty()) factors.cols(open) = signs_by_weights(lift(directions.cols(open)));
  in_base.each_row() %= factors;
  const Affine map = Affine::dense(std::move(in_base), base().mean());
  ModelPtr model = projected_model(map, rest.fit(base().mapped(map)));
  return span_ ? span_->lift(std::move(model)) : model;
}

arma::rowvec signs_by_weights(const arma::mat& directions) {
  arma::rowvec signs(directions.n_cols);
  for (std::size_t c = 0; c < directions.n_cols; ++c) {
    // Of weights that differ only by rounding, the first decides.
    const double largest = (1 - 1e-8) * arma::abs(directions.col(c)).max();
    signs(c) = std::copysign(1.0, *std::find_if(directions.begin_col(c), directions.end_col(c) - 1,
                                                [largest](double w) { return std::abs(w) >= largest; }));
  }
  return signs;
}

void prefer_class_order(const arma::mat& directions, const Sample& sample, arma::rowvec& signs) {
  const arma::mat means = sample.between_factor().t() * directions;
  const arma::vec spreads = arma::sqrt(sample.total_squares());
  for (std::size_t c = 0; c < directions.n_cols; ++c) {
    const double negligible = 1e-8 * arma::dot(spreads, arma::abs(directions.col(c)));
    const double* side = std::find_if(means.begin_col(c), means.end_col(c),
                                      [negligible](double mean) { return std::abs(mean) > negligible; });
    if (side != means.end_col(c)) signs(c) = std::copysign(1.0, -*side);
  }
}

Components::Components(Parameters& parameters)
    : value_(parameters.value(
          {.name = "components",
           .type = Parameter::Type::integer,
           .fallback = "all",
           .range = {.low = 1},
           .words = {"all"},
           .help = "How many directions; all is one fewer than the classes, or the rank if lower"})) {
  parameters.offer_candidates("components", most_rising_counts);
}

std::size_t Components::count(std::size_t classes, std::size_t rank) const {
  const std::size_t wanted = value_.is_number() ? value_.count() : std::min(classes - 1, rank);
  if (wanted >= classes) {
    throw Infeasible(
        fmt::format("`components` is {}, but {} classes allow at most {}", wanted, classes, classes - 1));
  }
  require_rank(wanted, rank);
  return wanted;
}

Value::List Components::candidates(const Sample& sample) {
  return rising_counts(std::min(sample.classes() - 1, sample.features()));
}

Value::List rising_counts(std::size_t most) {
  Value::List counts;
  for (std::size_t count = 1; count < most; count += std::max<std::size_t>(1, count / 3))
    counts.emplace_back(static_cast<double>(count));
  counts.emplace_back(static_cast<double>(std::max<std::size_t>(most, 1)));
  return counts;
}

Shape Components::check(Shape shape) const {
  check_scatter_fits(shape);
  shape.features = count(shape.classes, highest_rank(shape));
  return shape;
}

std::size_t highest_rank(const Shape& shape) { return std::min(shape.features, shape.rows - 1); }

void require_rank(std::size_t count, std::size_t rank) {
  if (rank == 0)
    throw Infeasible("every feature is constant in the training rows, so there is nothing to project");
  if (count <= rank) return;
  throw Infeasible(
      fmt::format("`components` is {}, but the training rows span at most {} dimensions", count, rank));
}

}  // namespace cleave::projections
