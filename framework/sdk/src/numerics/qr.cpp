#include "numerics/qr.hpp"

#include <algorithm>
#include <vector>

// Armadillo does not declare these. Trailing sizes are the lengths of Fortran's strings.
extern "C" {
void dtpqrt_(const int* rows, const int* columns, const int* trapezoid, const int* block, double* triangle,
             const int* triangle_stride, double* more, const int* more_stride, double* blocks,
             const int* blocks_stride, double* work, int* info);
void dgeqrt_(const int* rows, const int* columns, const int* block, double* matrix, const int* stride,
             double* blocks, const int* blocks_stride, double* work, int* info);
void dgemqrt_(const char* side, const char* transpose, const int* rows, const int* columns,
              const int* reflections, const int* block, const double* packed, const int* packed_stride,
              const double* blocks, const int* blocks_stride, double* matrix, const int* stride, double* work,
              int* info, std::size_t, std::size_t);
}

namespace cleave::detail {

void extend_root(arma::mat& root, arma::mat more) {
  if (more.is_empty()) return;
  const int rows = blas_size(more.n_rows);
  const int side = blas_size(root.n_cols);
  const int block = std::min(side, 16);
  const int trapezoid = 0;
  arma::mat blocks(block, side, arma::fill::none);
  arma::mat work(block, side, arma::fill::none);
  int info = 0;
  dtpqrt_(&rows, &side, &trapezoid, &block, root.memptr(), &side, more.memptr(), &rows, blocks.memptr(),
          &block, work.memptr(), &info);
}

PivotedFactor factor_root_pivoted(arma::mat root, double tolerance) {
  arma::blas_int rows = blas_size(root.n_rows);
  arma::blas_int side = blas_size(root.n_cols);
  arma::blas_int work_size = 66 * (side + 1);
  arma::blas_int info = 0;
  std::vector<arma::blas_int> pivots(root.n_cols);
  arma::vec scales(root.n_cols);
  arma::vec work(work_size);
  arma::lapack::geqp3(&rows, &side, root.memptr(), &rows, pivots.data(), scales.memptr(), work.memptr(),
                      &work_size, &info);
  std::size_t rank = 0;
  while (rank < std::min(root.n_rows, root.n_cols) && std::abs(root.at(rank, rank)) > tolerance) ++rank;

  PivotedFactor factor{arma::mat(root.n_cols, rank, arma::fill::zeros), arma::uvec(root.n_cols)};
  for (std::size_t i = 0; i < root.n_cols; ++i) {
    factor.order[i] = pivots[i] - 1;
    for (std::size_t j = 0; j < std::min(i + 1, rank); ++j) factor.lower.at(i, j) = root.at(j, i);
  }
  return factor;
}

Reflections::Reflections(arma::mat matrix) : packed_(std::move(matrix)) {
  const int rows = blas_size(packed_.n_rows);
  const int columns = blas_size(packed_.n_cols);
  const int block = std::min({rows, columns, 48});
  blocks_.zeros(block, std::min(rows, columns));
  arma::mat work(block, columns, arma::fill::none);
  int info = 0;
  dgeqrt_(&rows, &columns, &block, packed_.memptr(), &rows, blocks_.memptr(), &block, work.memptr(), &info);
}

arma::mat Reflections::coordinates(const arma::uvec& columns) const {
  arma::mat result(size(), columns.n_elem, arma::fill::zeros);
  for (std::size_t i = 0; i < columns.n_elem; ++i)
    std::copy_n(packed_.colptr(columns[i]), std::min<std::size_t>(columns[i] + 1, size()), result.colptr(i));
  return result;
}

arma::mat Reflections::lift(const arma::mat& coordinates) const {
  arma::mat lifted(packed_.n_rows, coordinates.n_cols, arma::fill::zeros);
  lifted.head_rows(size()) = coordinates;
  const int rows = blas_size(lifted.n_rows);
  const int columns = blas_size(lifted.n_cols);
  const int reflections = blas_size(size());
  const int block = blas_size(blocks_.n_rows);
  arma::mat work(block, columns, arma::fill::none);
  int info = 0;
  dgemqrt_("L", "N", &rows, &columns, &reflections, &block, packed_.memptr(), &rows, blocks_.memptr(), &block,
           lifted.memptr(), &rows, work.memptr(), &info, 1, 1);
  return lifted;
}

}  // namespace cleave::detail
