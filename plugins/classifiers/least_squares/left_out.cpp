#include "left_out.hpp"

#include "problem.hpp"

#include <cleave/least_squares.hpp>

#include <mutex>
#include <optional>

namespace cleave::least_squares {
namespace {

// With the leverage h = w (1/N + (x - m)' (S_t + ridge I)^-1 (x - m)), the fit without a row of weight w
// misses its target t by (t - g) / (1 - h). Wide rows are taken in their span.
class LeftOutFit : public LeaveOneOut {
 public:
  LeftOutFit(const Sample& sample, std::optional<RowSpan> span, const arma::mat& targets)
      : sample_(sample), span_(std::move(span)), targets_(targets.t()) {}

  bool ignores_constant_features() const final { return true; }

  arma::mat scores(const arma::mat& rows, std::span<const ClassId> labels) const final {
    return weighted_scores(rows, labels, std::vector<double>(rows.n_cols, 1));
  }

  arma::mat weighted_scores(const arma::mat& rows, std::span<const ClassId> labels,
                            std::span<const double> weights) const final {
    if (!span_) return score_points(rows, labels, weights);
    std::call_once(lifted_, [this] {
      const std::size_t rank = span_->sample().features();
      to_span_ = Affine::dense(span_->lift_directions(arma::eye(rank, rank)), sample_.mean());
    });
    return score_points(to_span_.value().apply(rows), labels, weights);
  }

  std::optional<arma::mat> scores_at(std::span<const std::uint32_t> positions) const final {
    const Sample& fitted = span_ ? span_->sample() : sample_;
    arma::mat points(fitted.features(), positions.size(), arma::fill::none);
    fitted.gather(positions, points.memptr());
    std::vector<ClassId> labels;
    std::vector<double> weights;
    for (const std::uint32_t i : positions) {
      labels.push_back(fitted.labels()[i]);
      weights.push_back(fitted.weights()[i]);
    }
    return score_points(points, labels, weights);
  }

 protected:
  // The misses of the left-out fits, or NaN to ask for a refit.
  virtual arma::mat misses(const arma::mat& points, const arma::mat& targets,
                           const arma::rowvec& weights) const = 0;

 private:
  arma::mat score_points(const arma::mat& points, std::span<const ClassId> labels,
                         std::span<const double> weights) const {
    arma::mat wanted(targets_.n_rows, labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) wanted.col(i) = targets_.col(labels[i]);
    return wanted - misses(points, wanted, arma::rowvec(weights.data(), weights.size()));
  }

  Sample sample_;
  std::optional<RowSpan> span_;
  arma::mat targets_;
  mutable std::once_flag lifted_;
  mutable std::optional<Affine> to_span_;
};

class ByFactor : public LeftOutFit {
 public:
  ByFactor(const Sample& sample, std::optional<RowSpan> span, const Problem& problem, double ridge)
      : LeftOutFit(sample, std::move(span), problem.targets),
        solver_(problem.sample, ridge),
        functions_(problem.functions(solver_.solve(problem.right))),
        rows_(sample.total_weight()) {}

 private:
  arma::mat misses(const arma::mat& points, const arma::mat& targets,
                   const arma::rowvec& weights) const override {
    const arma::mat centred = points.each_col() - functions_.centre();
    arma::rowvec left = 1 - weights % (1 / rows_ + arma::sum(centred % solver_.solve(centred), 0));
    // A row far from all the others has a leverage that only rounding keeps from 1.
    const double least = solver_.needed_rows() ? 1e-3 : 1e-6;
    left.transform([least](double share) { return share > least ? share : arma::datum::nan; });
    arma::mat missed = targets - functions_.apply(points);
    return missed.each_row() / left;
  }

  LeastSquares solver_;
  Affine functions_;
  double rows_;
};

// The eigenvalues of S_t, and its eigenvectors divided by their roots. All ridges share them.
struct Spectrum {
  explicit Spectrum(const Sample& sample) {
    if (!arma::eig_sym(values, whitening, sample.total_scatter())) values.reset();
    is_accurate = !values.is_empty() && values.min() > 1e-8 * values.max();
    if (is_accurate) whitening.each_row() /= arma::sqrt(values).t();
  }

  arma::vec values;
  arma::mat whitening;
  bool is_accurate = false;
};

// Independent rows are fitted exactly without a ridge, each with h = 1. So t - g and 1 - h are sums of what
// the ridge takes from each eigenvector, and a small ridge cancels no digits.
class BySpectrum : public LeftOutFit {
 public:
  BySpectrum(const Sample& sample, RowSpan span, const Problem& problem,
             std::shared_ptr<const Spectrum> spectrum, double ridge)
      : LeftOutFit(sample, std::move(span), problem.targets),
        spectrum_(std::move(spectrum)),
        taken_(ridge / (spectrum_->values + ridge)),
        missed_(arma::mat(spectrum_->whitening.t() * problem.right).each_col() % taken_),
        mean_(problem.sample.mean()) {}

 private:
  arma::mat misses(const arma::mat& points, const arma::mat& /*targets*/,
                   const arma::rowvec& weights) const override {
    const arma::mat white = spectrum_->whitening.t() * (points.each_col() - mean_);
    arma::mat missed = missed_.t() * white;
    missed.each_row() /= weights % (taken_.t() * arma::square(white));
    missed.cols(arma::find(weights == 0)).fill(arma::datum::nan);  // such a row is not among those fitted
    return missed;
  }

  std::shared_ptr<const Spectrum> spectrum_;
  arma::vec taken_;
  arma::mat missed_;
  arma::vec mean_;
};

}  // namespace

std::unique_ptr<LeaveOneOut> left_out_fit(const Sample& sample, const arma::mat& targets, double ridge) {
  if (!sample.is_wide())
    return std::make_unique<ByFactor>(sample, std::nullopt, Problem(sample, targets), ridge);
  if (ridge == 0) return nullptr;  // nearly every row has a leverage of 1
  const RowSpan span = sample.span();
  const Sample& coordinates = span.sample();
  const Problem problem(coordinates, targets);
  if (coordinates.features() + 1 == sample.size()) {
    auto spectrum = coordinates.shared<Spectrum>("mse spectrum", [&] { return Spectrum(coordinates); });
    if (spectrum->is_accurate)
      return std::make_unique<BySpectrum>(sample, span, problem, std::move(spectrum), ridge);
  }
  return std::make_unique<ByFactor>(sample, span, problem, ridge);
}

}  // namespace cleave::least_squares
