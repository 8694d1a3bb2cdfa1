#include "numerics/blas.hpp"

#include <cleave/cholesky.hpp>
#include <cleave/routes.hpp>

// Armadillo does not declare these. Trailing sizes are the lengths of Fortran's strings.
extern "C" {
void dsytrd_(const char* triangle, const int* side, double* matrix, const int* stride, double* diagonal,
             double* beside, double* scales, double* work, const int* work_size, int* info, std::size_t);
void dormtr_(const char* side, const char* triangle, const char* transpose, const int* rows,
             const int* columns, double* packed, const int* packed_stride, const double* scales,
             double* matrix, const int* stride, double* work, const int* work_size, int* info, std::size_t,
             std::size_t, std::size_t);
void dptsv_(const int* side, const int* columns, double* diagonal, double* beside, double* right,
            const int* stride, int* info);
void dptcon_(const int* side, const double* diagonal, const double* beside, const double* norm,
             double* inverse_condition, double* work, int* info);
}

namespace cleave {
namespace {

// A = Q T Q', where T is tridiagonal. It costs a third of the eigenvectors, and serves as well.
class Tridiagonal {
 public:
  explicit Tridiagonal(arma::mat matrix)
      : packed_(std::move(matrix)),
        side_(detail::blas_size(packed_.n_rows)),
        diagonal_(side_),
        beside_(side_),
        scales_(side_) {
    const int work_size = 64 * side_;
    arma::vec work(work_size, arma::fill::none);
    int info = 0;
    dsytrd_("L", &side_, packed_.memptr(), &side_, diagonal_.memptr(), beside_.memptr(), scales_.memptr(),
            work.memptr(), &work_size, &info, 1);
  }

  // Multiplies by Q ("N") or by Q' ("T").
  void rotate(arma::mat& matrix, const char* transpose) {
    const int columns = detail::blas_size(matrix.n_cols);
    const int work_size = 64 * (columns + 65);
    arma::vec work(work_size, arma::fill::none);
    int info = 0;
    dormtr_("L", "L", transpose, &side_, &columns, packed_.memptr(), &side_, scales_.memptr(),
            matrix.memptr(), &side_, work.memptr(), &work_size, &info, 1, 1, 1);
  }

  // Multiplies by (T + shift I)^-1. False if half the digits would be lost.
  bool solve(double shift, arma::mat& right) const {
    arma::vec diagonal = diagonal_ + shift;
    arma::vec beside = beside_;
    const double norm = diagonal.max() + 2 * arma::abs(beside).max();
    const int columns = detail::blas_size(right.n_cols);
    int info = 0;
    dptsv_(&side_, &columns, diagonal.memptr(), beside.memptr(), right.memptr(), &side_, &info);
    if (info != 0 || !std::isfinite(norm)) return false;
    double inverse_condition = 0;
    arma::vec work(side_, arma::fill::none);
    dptcon_(&side_, diagonal.memptr(), beside.memptr(), &norm, &inverse_condition, work.memptr(), &info);
    return inverse_condition > 1e-8;
  }

 private:
  arma::mat packed_;
  int side_;
  arma::vec diagonal_;
  arma::vec beside_;
  arma::vec scales_;
};

}  // namespace

std::vector<arma::mat> solve_shifted(const arma::mat& matrix, const arma::mat& right,
                                     std::span<const double> shifts) {
  std::vector<arma::mat> solutions(shifts.size());
  if (shifts.size() < route_policy().fewest_path_shifts) return solutions;
  note_route(Route::shifted_path);
  Tridiagonal reduced(matrix);
  arma::mat rotated = right;
  reduced.rotate(rotated, "T");
  arma::mat all(right.n_rows, right.n_cols * shifts.size(), arma::fill::zeros);
  const auto columns_of = [&](std::size_t i) {
    return all.cols(i * right.n_cols, (i + 1) * right.n_cols - 1);
  };
  std::vector<std::size_t> solved;
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    arma::mat solution = rotated;
    if (reduced.solve(shifts[i], solution)) columns_of(solved.emplace_back(i)) = solution;
  }
  reduced.rotate(all, "N");
  for (const std::size_t i : solved) solutions[i] = columns_of(i);
  return solutions;
}

}  // namespace cleave
