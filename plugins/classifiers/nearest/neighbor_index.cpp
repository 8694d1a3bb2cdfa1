#include "neighbor_index.hpp"

#include "neighbor_postings.hpp"
#include "neighbor_sieve.hpp"
#include "neighbor_tree.hpp"

#include <cleave/errors.hpp>
#include <cleave/parallel.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>

namespace cleave::nearest {
namespace {

constexpr std::size_t most_tree_features = 12;  // with more, a tree rules out too few rows

}  // namespace

NeighborIndex::NeighborIndex(std::size_t features, Voters all)
    : features_(features),
      voters_(std::move(all)),
      classes_(static_cast<std::size_t>(std::ranges::max(voters_.labels)) + 1) {}

std::vector<arma::mat> NeighborIndex::votes(const arma::mat& queries, std::span<const std::size_t> ks) const {
  return count_votes(queries.n_cols, ks, [&](std::size_t first, std::span<Neighbors> found) {
    search(queries.colptr(first), found);
  });
}

std::vector<arma::mat> NeighborIndex::votes(const SparseRows& queries,
                                            std::span<const std::size_t> ks) const {
  return count_votes(queries.rows(), ks, [&](std::size_t first, std::span<Neighbors> found) {
    search_sparse(queries, first, found);
  });
}

arma::mat NeighborIndex::left_out_votes(const arma::mat& queries, const Voters& own, std::size_t k) const {
  const auto search_others = [&](std::size_t first, std::span<Neighbors> found) {
    for (std::size_t q = 0; q < found.size(); ++q)
      found[q] = Neighbors(static_cast<double>(k) + own.weights[first + q]);
    search(queries.colptr(first), found);
    for (std::size_t q = 0; q < found.size(); ++q)
      found[q].withdraw(own.labels[first + q], own.weights[first + q]);
  };
  return count_votes(queries.n_cols, {&k, 1}, search_others).front();
}

void NeighborIndex::search_sparse(const SparseRows& queries, std::size_t first,
                                  std::span<Neighbors> found) const {
  std::vector<double> query(features_);
  for (std::size_t q = 0; q < found.size(); ++q) {
    const auto row = static_cast<RowId>(first + q);
    queries.gather({&row, 1}, query.data());
    search(query.data(), found.subspan(q, 1));
  }
}

std::vector<arma::mat> NeighborIndex::count_votes(std::size_t queries, std::span<const std::size_t> ks,
                                                  const GroupSearch& search_group) const {
  constexpr std::size_t group = 96;
  std::vector<arma::mat> shares(ks.size(), arma::mat(classes_, queries));
  parallel_for((queries + group - 1) / group, [&](std::size_t g) {
    const std::size_t first = g * group;
    std::vector<Neighbors> found(std::min(group, queries - first),
                                 Neighbors(static_cast<double>(std::ranges::max(ks))));
    search_group(first, found);
    for (std::size_t q = 0; q < found.size(); ++q) {
      for (std::size_t i = 0; i < ks.size(); ++i)
        found[q].vote(ks[i], {shares[i].colptr(first + q), classes_});
    }
  });
  return shares;
}

IndexPtr index_of(arma::mat rows, Voters voters) {
  if (rows.n_rows <= most_tree_features)
    return std::make_shared<NeighborTree>(std::move(rows), std::move(voters));
  return std::make_shared<NeighborSieve>(std::move(rows), std::move(voters));
}

IndexPtr index_of(SparseRows rows, Voters voters) {
  return std::make_shared<NeighborPostings>(std::move(rows), std::move(voters));
}

IndexPtr load_index(const Value& saved_rows, Voters voters) {
  const auto require_rows = [&voters](std::size_t rows, std::size_t features) {
    if (rows != voters.labels.size() || features == 0)
      throw InputError("the neighbours' rows and classes do not agree");
  };
  if (saved_rows.is_map()) {
    SparseRows rows = NeighborPostings::load_rows(saved_rows);
    require_rows(rows.rows(), rows.columns());
    return index_of(std::move(rows), std::move(voters));
  }
  arma::mat rows = to_matrix(saved_rows);
  require_rows(rows.n_cols, rows.n_rows);
  return index_of(std::move(rows), std::move(voters));
}

std::size_t index_bytes(const Shape& shape) {
  const std::size_t for_rows = 6 * (shape.rows + 32) * sizeof(double);
  if (shape.nonzeros > 0) return for_rows + 2 * sparse_bytes(shape) + 3 * shape.features * sizeof(double);
  const std::size_t copy = shape.features <= most_tree_features ? sizeof(double) : sizeof(std::int16_t);
  return for_rows + (shape.rows + 128) * shape.features * (sizeof(double) + copy);
}

}  // namespace cleave::nearest
