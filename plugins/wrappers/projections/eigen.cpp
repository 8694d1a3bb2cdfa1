#include "eigen.hpp"

#include <limits>
#include <stdexcept>

// LAPACK's solver for some of the eigenpairs. Armadillo's finds them all, which takes three times as long.
extern "C" void dsyevr_(const char* job, const char* range, const char* triangle, const int* size,
                        double* matrix, const int* matrix_stride, const double* lowest_value,
                        const double* highest_value, const int* lowest_index, const int* highest_index,
                        const double* tolerance, int* found, double* values, double* vectors,
                        const int* vectors_stride, int* support, double* work, const int* work_size,
                        int* integer_work, const int* integer_work_size, int* status, std::size_t job_length,
                        std::size_t range_length, std::size_t triangle_length);

namespace cleave::projections {
namespace {

void require_solved(bool solved) {
  if (!solved) throw std::runtime_error("the scatter matrices cannot be decomposed; put `standardize` first");
}

Eigenpairs symmetric_eigenpairs(arma::mat a, std::size_t count) {
  require_solved(a.is_finite());
  // Features in very different units keep their small eigenvalues only if the large entries are reduced
  // first, and the values are sought to their own precision.
  const arma::uvec order = arma::stable_sort_index(arma::abs(a.diag()), "descend");
  a = arma::mat(a(order, order));
  const double tolerance = 2 * std::numeric_limits<double>::min();
  const int size = static_cast<int>(a.n_rows);
  const int lowest = size - static_cast<int>(count) + 1;
  const int work_size = 70 * size;
  const int integer_work_size = 10 * size;
  const double zero = 0;
  arma::vec values(a.n_rows);
  arma::mat vectors(a.n_rows, count);
  std::vector<double> work(static_cast<std::size_t>(work_size));
  std::vector<int> integer_work(static_cast<std::size_t>(integer_work_size));
  std::vector<int> support(2 * a.n_rows);
  int found = 0;
  int status = 0;
  dsyevr_("V", "I", "L", &size, a.memptr(), &size, &zero, &zero, &lowest, &size, &tolerance, &found,
          values.memptr(), vectors.memptr(), &size, support.data(), work.data(), &work_size,
          integer_work.data(), &integer_work_size, &status, 1, 1, 1);
  require_solved(status == 0 && found == static_cast<int>(count));
  values.resize(count);
  vectors.rows(order) = arma::mat(arma::fliplr(vectors));
  return {arma::flipud(values), std::move(vectors)};
}

}  // namespace

Eigenpairs leading_eigenpairs(arma::mat a, std::size_t count, const std::optional<Cholesky>& metric) {
  if (!metric) return symmetric_eigenpairs(std::move(a), count);
  Eigenpairs pairs = symmetric_eigenpairs(metric->whiten(metric->whiten(std::move(a)).t()), count);
  pairs.vectors = metric->unwhiten(std::move(pairs.vectors));
  return pairs;
}

Eigenpairs eigenpairs_of_factor(const arma::mat& b, const Cholesky& metric) {
  arma::mat left;
  arma::mat right;
  arma::vec singular_values;
  require_solved(arma::svd_econ(left, singular_values, right, metric.whiten(b), "left"));
  return {arma::square(singular_values), metric.unwhiten(std::move(left))};
}

Cholesky factor_of(arma::mat matrix) {
  const arma::vec any_pivot(matrix.n_rows);
  std::optional<Cholesky> factor = Cholesky::of(std::move(matrix), any_pivot);
  require_solved(factor.has_value());
  return std::move(*factor);
}

arma::mat orthonormal_basis(const arma::mat& columns) {
  arma::mat q;
  arma::mat r;
  require_solved(arma::qr_econ(q, r, columns));
  return q;
}

}  // namespace cleave::projections
