#include "sample/basis.hpp"

#include "numerics/blas.hpp"
#include "numerics/conditioning.hpp"
#include "numerics/large_matrix.hpp"
#include "numerics/loops.hpp"

#include <cleave/random.hpp>
#include <cleave/routes.hpp>
#include <cleave/sparse_algebra.hpp>

#include <stdexcept>

namespace cleave::detail {
namespace {

// The inner products of some rows, each less their own mean, taken from a Gram matrix of more rows.
struct CentredProducts {
  CentredProducts(std::shared_ptr<const Gram> all, const View& rows)
      : gram(std::move(all)),
        positions(gram->positions(rows.rows()).value()),
        shares(rows.weights() / rows.total_weight()),
        products(large_unfilled(arma::size(rows.size(), rows.size()))),
        row_means(rows.size()) {
    const std::size_t size = rows.size();
    for (std::size_t j = 0; j < size; ++j) {
      const double* from = gram->products().colptr(positions[j]);
      double* to = products.colptr(j);
      for (std::size_t i = 0; i < size; ++i) to[i] = from[positions[i]];
      add_scaled(row_means.memptr(), to, shares[j], size);
    }
    const double uncentred = arma::trace(products);
    overall_mean = arma::dot(shares, row_means);
    const arma::vec half_centre = row_means - overall_mean / 2;
    subtract_centre(products.memptr(), half_centre.memptr(), size, size, products.memptr());
    const arma::vec ones(size, arma::fill::ones);
    for (std::size_t j = 0; j < size; ++j)
      add_scaled(products.colptr(j), ones.memptr(), -half_centre[j], size);
    // A test row far from the others drags the shared centre away, and the digits cancel here.
    is_accurate = arma::trace(products) > route_policy().least_centred_share * uncentred;
  }

  std::shared_ptr<const Gram> gram;
  arma::uvec positions;
  arma::vec shares;  // of the rows in their mean
  arma::mat products;
  arma::vec row_means;
  double overall_mean = 0;
  bool is_accurate = false;
};

// Centred rows that form a triangle, which makes their total scatter cheap.
class TriangularView : public View {
 public:
  TriangularView(SourcePtr source, const ViewPtr& like, std::shared_ptr<const PivotedFactor> factor)
      : View(std::move(source), like->classes(), true, rows_of(like)), factor_(std::move(factor)) {}
  arma::mat total_scatter() const override { return transposed_square(factor_->lower); }

 private:
  std::shared_ptr<const PivotedFactor> factor_;
};

arma::mat combine_centred(const Source& source, std::span<const RowId> rows, const arma::vec& centre,
                          const arma::mat& weights) {
  if (source.sparse() != nullptr) return combine_rows(centred(source.sparse_block(rows), centre), weights);
  arma::mat sum(source.features(), weights.n_cols, arma::fill::zeros);
  const std::size_t step = weights.n_cols < 8 ? 4 : block_rows(source.features());
  visit_blocks(source, rows, step, [&](arma::mat& block, std::size_t first) {
    subtract_centre(block.memptr(), centre.memptr(), block.n_rows, block.n_cols, block.memptr());
    sum += block * arma::mat(weights.rows(first, first + block.n_cols - 1));
  });
  return sum;
}

// With the products pivoted as L L', the rows of L are the coordinates, and Q = X1 L1'^-1, where X1 holds
// the centred pivot rows and L1 is their square of L.
class GramBasis : public Basis {
 public:
  GramBasis(ViewPtr view, CentredProducts centred) : Basis(std::move(view)), centred_(std::move(centred)) {
    const double largest = centred_.products.diag().max();
    factor_ =
        std::make_shared<const PivotedFactor>(factor_pivoted(std::move(centred_.products), 1e-9 * largest));
    for (const arma::uword position : factor_->order) pivoted_.push_back(rows().rows()[position]);
    arma::mat coordinates = large_unfilled(arma::size(factor_->rank(), pivoted_.size()));
    coordinates = factor_->lower.t();
    set_coordinates(std::move(coordinates), pivoted_);
    if (factor_->rank() > 0 && rows().reuse() && !rows().classes().labelling.is_weighted())
      coordinates_ = std::make_shared<TriangularView>(coordinates_->source(), coordinates_, factor_);
  }

  // Products square the spread of the data, so they cannot tell a direction with little from one with
  // none. This tests a random combination of the dependencies that they suggest on the rows themselves.
  bool spans_all_rows() const {
    const std::size_t count = factor_->order.n_elem;
    const std::size_t pivots = factor_->rank();
    if (pivots + 1 >= count) return true;
    if (pivots == 0) return false;
    Random random(0);
    arma::mat dependent(count - pivots, 1);
    for (double& weight : dependent) weight = random.normal();
    arma::mat independent = -factor_->lower.tail_rows(count - pivots).t() * dependent;
    solve_lower_transposed(factor_->lower, independent);
    return arma::norm(combine_rows(arma::join_cols(independent, dependent))) <
           1e-12 * arma::norm(factor_->lower, "fro");
  }

  arma::mat lift(const arma::mat& directions) const override {
    if (factor_->rank() == 0) return arma::zeros(rows().features(), directions.n_cols);
    arma::mat weights = directions;
    solve_lower_transposed(factor_->lower, weights);
    return combine_rows(weights);
  }

  std::optional<arma::mat> known_coordinates(const Source& source,
                                             std::span<const RowId> others) const override {
    const Gram& gram = *centred_.gram;
    const std::optional<arma::uvec> positions =
        &source == &gram.source() ? gram.positions(others) : std::nullopt;
    if (!positions || factor_->rank() == 0) return std::nullopt;
    note_route(Route::known_coordinates);
    arma::mat products = gram.products()(centred_.positions, *positions);
    products.each_row() -= arma::rowvec(centred_.shares.t() * products) - centred_.overall_mean;
    products.each_col() -= centred_.row_means;
    arma::mat coordinates = products.rows(factor_->order.head(factor_->rank()));
    solve_lower(factor_->lower, coordinates);
    return coordinates;
  }

 private:
  // The first centred rows, in pivot order, times `weights`.
  arma::mat combine_rows(const arma::mat& weights) const {
    arma::mat sum =
        combine_centred(*rows().source(), std::span(pivoted_).first(weights.n_rows), mean(), weights);
    sum.rows(arma::find(rows().totals().squares == 0)).zeros();
    return sum;
  }

  CentredProducts centred_;
  std::shared_ptr<const PivotedFactor> factor_;
  std::vector<RowId> pivoted_;
};

// From a QR factorisation of the Gram matrix's rows, which folds share as they do their products: slower,
// but right for features of any scales. Each training set takes its own span within those coordinates.
class QrBasis : public Basis {
 public:
  QrBasis(ViewPtr view, std::shared_ptr<const Gram> gram) : Basis(std::move(view)), gram_(std::move(gram)) {
    note_route(Route::qr_basis);
    arma::mat centred = gram_->reflections().coordinates(gram_->positions(rows().rows()).value());
    centre_ = centred * rows().weights() / rows().total_weight();
    centred.each_col() -= centre_;
    arma::mat upper;
    arma::uvec order;
    if (!arma::qr(basis_, upper, order, centred, "vector"))
      throw std::runtime_error("the rows cannot be factored");
    const std::size_t spanned = std::min(
        arma::accu(arma::abs(upper.diag()) > least_real_spread * std::abs(upper[0])), centred.n_cols - 1);
    basis_.resize(basis_.n_rows, spanned);
    set_coordinates(basis_.t() * centred, rows().rows());
    basis_.resize(basis_.n_rows, rank());
  }

  arma::mat lift(const arma::mat& directions) const override {
    arma::mat lifted = gram_->reflections().lift(basis_ * directions);
    lifted.rows(arma::find(rows().totals().squares == 0)).zeros();
    return lifted;
  }

  std::optional<arma::mat> known_coordinates(const Source& source,
                                             std::span<const RowId> others) const override {
    const std::optional<arma::uvec> positions =
        &source == &gram_->source() ? gram_->positions(others) : std::nullopt;
    if (!positions) return std::nullopt;
    return arma::mat(basis_.t() * (gram_->reflections().coordinates(*positions).each_col() - centre_));
  }

 private:
  std::shared_ptr<const Gram> gram_;
  arma::vec centre_;
  arma::mat basis_;
};

}  // namespace

void Basis::set_coordinates(arma::mat columns, const std::vector<RowId>& of_rows) {
  // Identical rows span nothing. They get one constant coordinate, which every method can handle.
  if (columns.n_rows == 0) columns.zeros(1, of_rows.size());
  coordinates_ = std::make_shared<View>(stored_source(std::move(columns), of_rows), rows_->classes(),
                                        rows_->reuse(), rows_of(rows_));
}

std::shared_ptr<const Basis> span_basis(const ViewPtr& rows) {
  CentredProducts centred(rows->gram(), *rows);
  if (!centred.is_accurate) centred = CentredProducts(rows->own_gram(), *rows);
  if (!centred.products.is_finite())
    throw std::runtime_error("the features are too large: their squares overflow");
  const std::shared_ptr<const Gram> gram = centred.gram;
  auto basis = std::make_shared<const GramBasis>(rows, std::move(centred));
  if (basis->spans_all_rows()) return basis;
  return std::make_shared<const QrBasis>(
      rows, gram->source().features() == rows->features() ? gram : rows->own_gram());
}

}  // namespace cleave::detail
