#include "numerics/blas.hpp"

#include "numerics/large_matrix.hpp"

#include <cblas.h>

#include <algorithm>
#include <vector>

// Armadillo does not declare this one. The last argument is the length of Fortran's string.
extern "C" void dlauum_(const char* triangle, const int* side, double* matrix, const int* stride, int* info,
                        std::size_t length);

namespace cleave::detail {
namespace {

void solve_triangle(const arma::mat& lower, arma::mat& right, CBLAS_TRANSPOSE transpose) {
  if (right.is_empty()) return;
  const int side = blas_size(right.n_rows);
  // trsm first copies the whole triangle, which costs more than solving for a few columns.
  if (right.n_cols <= 4) {
    for (std::size_t j = 0; j < right.n_cols; ++j) {
      cblas_dtrsv(CblasColMajor, CblasLower, transpose, CblasNonUnit, side, lower.memptr(),
                  blas_size(lower.n_rows), right.colptr(j), 1);
    }
    return;
  }
  cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, transpose, CblasNonUnit, side, blas_size(right.n_cols), 1,
              lower.memptr(), blas_size(lower.n_rows), right.memptr(), side);
}

}  // namespace

void add_outer_products(arma::mat& sum, const double* columns, std::size_t count, double weight) {
  if (count == 0 || sum.is_empty()) return;
  const int side = blas_size(sum.n_rows);
  cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, side, blas_size(count), weight, columns, side, 1,
              sum.memptr(), side);
}

void set_outer_products(float* sum, std::size_t side, const float* columns, std::size_t count) {
  cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, blas_size(side), blas_size(count), 1, columns,
              blas_size(side), 0, sum, blas_size(side));
}

arma::mat inner_products(const arma::mat& a, const arma::mat& b, std::size_t first, std::size_t last) {
  arma::mat products = large_zeros(arma::size(a.n_cols, b.n_cols));
  const int length = blas_size(last - first);
  const int stride = blas_size(a.n_rows);
  const int side = blas_size(a.n_cols);
  if (&a == &b) {
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, side, length, 1, a.memptr() + first, stride, 0,
                products.memptr(), side);
  } else {
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, side, blas_size(b.n_cols), length, 1,
                a.memptr() + first, stride, b.memptr() + first, stride, 0, products.memptr(), side);
  }
  return products;
}

void mirror_lower(arma::mat& matrix) {
  constexpr std::size_t tile = 16;
  const std::size_t side = matrix.n_rows;
  for (std::size_t first = 0; first < side; first += tile) {
    for (std::size_t i = first + 1; i < side; ++i) {
      const std::size_t last = std::min(first + tile, i);
      for (std::size_t j = first; j < last; ++j) matrix.at(j, i) = matrix.at(i, j);
    }
  }
}

bool factor_lower(arma::mat& matrix) {
  if (matrix.is_empty()) return true;
  char triangle = 'L';
  arma::blas_int side = blas_size(matrix.n_rows);
  arma::blas_int info = 0;
  arma::lapack::potrf(&triangle, &side, matrix.memptr(), &side, &info);
  return info == 0;
}

PivotedFactor factor_pivoted(arma::mat matrix, double tolerance) {
  const char triangle = 'L';
  const arma::blas_int side = blas_size(matrix.n_rows);
  arma::blas_int rank = 0;
  arma::blas_int info = 0;
  std::vector<arma::blas_int> pivots(matrix.n_rows);
  std::vector<double> work(2 * matrix.n_rows);
  arma::lapack::pstrf(&triangle, &side, matrix.memptr(), &side, pivots.data(), &rank, &tolerance, work.data(),
                      &info);

  PivotedFactor factor{large_zeros(arma::size(side, rank)), arma::uvec(side)};
  for (std::size_t j = 0; j < factor.rank(); ++j) {
    std::copy(matrix.colptr(j) + j, matrix.colptr(j) + side, factor.lower.colptr(j) + j);
  }
  for (std::size_t i = 0; i < pivots.size(); ++i) factor.order[i] = rank == 0 ? i : pivots[i] - 1;
  return factor;
}

arma::mat transposed_square(const arma::mat& lower) {
  arma::mat square = large_unfilled(arma::size(lower.n_cols, lower.n_cols));
  square = lower.head_rows(lower.n_cols);
  const int side = blas_size(square.n_rows);
  int info = 0;
  dlauum_("L", &side, square.memptr(), &side, &info, 1);
  const arma::mat below = lower.tail_rows(lower.n_rows - lower.n_cols).t();
  add_outer_products(square, below.memptr(), below.n_cols);
  mirror_lower(square);
  return square;
}

void invert_lower(arma::mat& lower) {
  char triangle = 'L';
  char unit = 'N';
  arma::blas_int side = blas_size(lower.n_rows);
  arma::blas_int info = 0;
  arma::lapack::trtri(&triangle, &unit, &side, lower.memptr(), &side, &info);
}

void solve_lower(const arma::mat& lower, arma::mat& right) { solve_triangle(lower, right, CblasNoTrans); }

void solve_lower_transposed(const arma::mat& lower, arma::mat& right) {
  solve_triangle(lower, right, CblasTrans);
}

}  // namespace cleave::detail
