#include "numerics/conditioning.hpp"

#include "numerics/loops.hpp"
#include "numerics/qr.hpp"
#include "sample/view.hpp"

#include <cleave/hash.hpp>
#include <cleave/parallel.hpp>
#include <cleave/random.hpp>
#include <cleave/routes.hpp>

#include <algorithm>
#include <atomic>
#include <limits>
#include <stdexcept>

namespace cleave::detail {
namespace {

// Multiplies rows by a probe, each about its own centre.
class Prober {
 public:
  Prober(const Source& source, Labelling labelling, arma::mat centres)
      : source_(source), labelling_(std::move(labelling)), centres_(std::move(centres)) {}

  bool is_within(std::span<const RowId> rows, const arma::vec& probe, double tolerance) const {
    note_route(Route::rows_probed, rows.size());
    const std::size_t chunk = 16 * block_rows(source_.features());
    std::atomic<bool> holds = true;
    parallel_for((rows.size() + chunk - 1) / chunk, [&](std::size_t i) {
      if (!holds) return;
      visit(rows.subspan(i * chunk, std::min(chunk, rows.size() - i * chunk)), probe,
            [&](const arma::mat& /*centred*/, const arma::vec& values, std::size_t /*first*/) {
              if (!(arma::abs(values).max() <= tolerance)) holds = false;
            });
    });
    return holds;
  }

  // The scatter times the probe, with the digits that the scatter itself lacks.
  arma::vec scatter_times(std::span<const RowId> rows, const arma::vec& probe) const {
    arma::vec sum(probe.n_elem);
    visit(rows, probe, [&](const arma::mat& centred, const arma::vec& values, std::size_t first) {
      for (std::size_t i = 0; i < centred.n_cols; ++i)
        add_scaled(sum.memptr(), centred.colptr(i), labelling_.weight(rows[first + i]) * values[i],
                   sum.n_elem);
    });
    return sum;
  }

 private:
  template <class Visit>
  void visit(std::span<const RowId> rows, const arma::vec& probe, const Visit& visitor) const {
    visit_blocks(source_, rows, block_rows(source_.features()), [&](arma::mat& block, std::size_t first) {
      for (std::size_t i = 0; i < block.n_cols; ++i)
        subtract_centre(block.colptr(i), centres_.colptr(labelling_(rows[first + i])), block.n_rows, 1,
                        block.colptr(i));
      visitor(block, block.t() * probe, first);
    });
  }

  const Source& source_;
  Labelling labelling_;
  arma::mat centres_;
};

bool holds_in_own_rows(const Spread& spread, Suspicion& suspicion, double tolerance) {
  const View& view = *Inside::view(spread.sample);
  const Labelling& labelling = view.classes().labelling;
  const Prober prober = spread.is_total ? Prober(*view.source(), labelling.as_one_class(), view.totals().mean)
                                        : Prober(*view.source(), labelling, view.means());
  const std::vector<RowId> rows = view.rows_of_class(spread.of_class);
  if (prober.is_within(rows, suspicion.probe, tolerance)) return true;
  // The scatter's rounding tilts the probe towards directions of little spread. One step takes that out.
  suspicion.probe -= suspicion.solve(prober.scatter_times(rows, suspicion.probe));
  return prober.is_within(rows, suspicion.probe, tolerance);
}

bool holds_in_other_rows(const Spread& spread, const arma::vec& probe, double tolerance,
                         std::size_t table_rows) {
  const View& view = *Inside::view(spread.sample);
  if (!(arma::abs(view.centred_means().t() * probe).max() <= tolerance)) return false;
  std::vector<bool> is_own(table_rows);
  for (const RowId row : view.rows_of_class(spread.of_class)) is_own[row] = true;
  std::vector<RowId> others;
  for (RowId row = 0; row < table_rows; ++row) {
    if (!is_own[row]) others.push_back(row);
  }
  return Prober(*view.source(), {}, view.totals().mean).is_within(others, probe, tolerance);
}

}  // namespace

arma::mat Spread::root() const {
  note_route(Route::root_of_rows);
  const View& view = *Inside::view(sample);
  arma::mat root = view.root(of_class);
  if (is_total) extend_root(root, view.between_factor().t());
  return root;
}

arma::vec magnitudes(const Sample& sample) {
  const View& view = *Inside::view(sample);
  const View::Totals& totals = view.totals();
  arma::vec sizes =
      arma::sqrt(totals.squares / view.total_weight()) + arma::abs(totals.mean - view.source()->zero());
  sizes(arma::find(totals.squares == 0)).ones();
  return sizes;
}

arma::vec mix(const arma::mat& dependencies, const arma::vec& magnitudes) {
  Random random(0);
  arma::vec sum(dependencies.n_rows);
  for (std::size_t j = 0; j < dependencies.n_cols; ++j) {
    const double draw = random.normal();
    sum += (draw + std::copysign(1.0, draw)) / arma::norm(dependencies.col(j) % magnitudes) *
           dependencies.col(j);
  }
  return sum;
}

bool rows_confirm(const Spread& spread, Suspicion suspicion) {
  const double tolerance = least_real_spread * arma::norm(suspicion.probe % magnitudes(spread.sample)) /
                           std::sqrt(static_cast<double>(suspicion.count));
  const Lineage& lineage = Inside::lineage(spread.sample);
  if (!lineage.dependencies) return holds_in_own_rows(spread, suspicion, tolerance);

  // If these features have as many dependencies in the whole table, no training set has room for a lost
  // direction among that many suspects, and only the first to ask reads any rows.
  const Hash key =
      Hasher().add(lineage.features_key).add_array(suspicion.features).add(suspicion.count).digest();
  std::optional<bool> in_own_rows;
  const bool everywhere = lineage.dependencies->confirmed[key].get([&] {
    in_own_rows = holds_in_own_rows(spread, suspicion, tolerance);
    return *in_own_rows &&
           holds_in_other_rows(spread, suspicion.probe, tolerance, lineage.dependencies->table_rows);
  });
  if (everywhere) return true;
  return in_own_rows ? *in_own_rows : holds_in_own_rows(spread, suspicion, tolerance);
}

arma::mat null_space(const PivotedFactor& pivoted, const arma::vec& noise) {
  const std::size_t rank = pivoted.rank();
  const std::size_t nullity = pivoted.order.n_elem - rank;
  arma::mat combinations = pivoted.lower.tail_rows(nullity).t();
  solve_lower_transposed(pivoted.lower, combinations);
  arma::mat basis(pivoted.order.n_elem, nullity, arma::fill::zeros);
  for (std::size_t j = 0; j < nullity; ++j) {
    basis.at(pivoted.order[rank + j], j) = 1;
    // Back in the features' own units, rounding on a tiny feature could outweigh the real entries.
    for (std::size_t i = 0; i < rank; ++i) {
      if (std::abs(combinations.at(i, j)) > noise[i]) basis.at(pivoted.order[i], j) = -combinations.at(i, j);
    }
  }
  return basis;
}

RankedRoot::RankedRoot(const arma::mat& root, const arma::vec& size)
    : pivoted(factor_root_pivoted(root.each_row() / size.t(), least_real_spread)), null(root.n_cols, 0) {
  if (pivoted.rank() == root.n_cols) return;
  arma::mat inverse(pivoted.rank(), pivoted.rank(), arma::fill::eye);
  solve_lower(pivoted.lower, inverse);
  constexpr double rounding = 30 * std::numeric_limits<double>::epsilon();
  null = null_space(pivoted, rounding * arma::sqrt(arma::sum(arma::square(inverse), 0)).t());

  // Noise on one of two nearly equal features was balanced by noise on the other, which must go too.
  const arma::uvec independent = pivoted.order.head(pivoted.rank());
  const arma::mat residuals = pivoted.lower.t() * null.rows(pivoted.order);
  for (arma::uword j = 0; j < null.n_cols; ++j) {
    const arma::uvec used = arma::find(null(independent, arma::uvec{j}));
    if (used.is_empty() || arma::norm(residuals.col(j)) <= rounding) continue;
    arma::mat q;
    arma::mat r;
    if (!arma::qr_econ(q, r, pivoted.lower.rows(used).t()))
      throw std::runtime_error("the rows cannot be factored");
    arma::mat excess = q.t() * residuals.col(j);
    solve_lower_transposed(r.t(), excess);
    null(arma::uvec(independent(used)), arma::uvec{j}) -= excess;
  }
}

}  // namespace cleave::detail
