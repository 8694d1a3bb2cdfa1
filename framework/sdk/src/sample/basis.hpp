#pragma once

#include "sample/view.hpp"

namespace cleave::detail {

// An orthonormal basis Q of the span of a view's centred rows.
class Basis {
 public:
  explicit Basis(ViewPtr rows) : rows_(std::move(rows)) {}
  virtual ~Basis() = default;

  const ViewPtr& coordinates() const { return coordinates_; }
  std::size_t rank() const { return coordinates_->features(); }
  const arma::vec& mean() const { return rows_->totals().mean; }

  virtual arma::mat lift(const arma::mat& directions) const = 0;  // Q W
  // The coordinates of other rows of a source, if they are known without reading those rows.
  virtual std::optional<arma::mat> known_coordinates(const Source& /*source*/,
                                                     std::span<const RowId> /*rows*/) const {
    return std::nullopt;
  }

 protected:
  const View& rows() const { return *rows_; }
  void set_coordinates(arma::mat columns, const std::vector<RowId>& of_rows);

  ViewPtr coordinates_;

 private:
  ViewPtr rows_;
};

std::shared_ptr<const Basis> span_basis(const ViewPtr& rows);

}  // namespace cleave::detail
