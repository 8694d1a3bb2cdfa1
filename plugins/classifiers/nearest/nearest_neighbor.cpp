#include "nearest.hpp"
#include "neighbor_model.hpp"

#include <cleave/plugin.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave::nearest {
namespace {

// A row's neighbours among the others are its neighbours among all, but for itself.
class LeftOutVotes : public LeaveOneOut {
 public:
  LeftOutVotes(IndexPtr index, std::size_t k) : index_(std::move(index)), k_(k) {}

  arma::mat scores(const arma::mat& rows, std::span<const ClassId> labels) const override {
    return weighted_scores(rows, labels, std::vector<double>(labels.size(), 1));
  }
  arma::mat weighted_scores(const arma::mat& rows, std::span<const ClassId> labels,
                            std::span<const double> weights) const override {
    return index_->left_out_votes(rows, {{labels.begin(), labels.end()}, {weights.data(), weights.size()}},
                                  k_);
  }

 private:
  IndexPtr index_;
  std::size_t k_;
};

class NearestNeighbor : public Classifier {
  static constexpr std::array<std::size_t, 12> usual_ks{101, 71, 51, 35, 25, 17, 13, 9, 7, 5, 3, 1};

 public:
  explicit NearestNeighbor(Parameters& parameters)
      : k_(parameters.count("k", 1, {.low = 1}, "How many of the nearest training rows vote")) {
    parameters.offer_candidates("k", usual_ks.size());
  }

  void check(const Shape& shape) const override {
    if (!shape.weighted) check_places(static_cast<double>(shape.rows), false);
  }
  std::size_t memory(const Shape& shape) const override { return index_bytes(shape); }

  ModelPtr fit(const Sample& sample) const override {
    check_places(sample.total_weight(), sample.is_weighted());
    return neighbor_models(shared_index(sample), {k_}).front();
  }

  std::vector<ModelPtr> fit_each(const Sample& sample,
                                 std::span<const Classifier* const> settings) const override {
    std::vector<std::size_t> ks(settings.size());
    std::transform(settings.begin(), settings.end(), ks.begin(), [](const Classifier* setting) {
      return static_cast<const NearestNeighbor*>(setting)->k_;
    });
    // Fitted alone, only the settings with too large a k fail.
    if (ks.empty() || !fills_places(sample.total_weight(), *std::max_element(ks.begin(), ks.end())))
      return {};
    return neighbor_models(shared_index(sample), ks);
  }

  std::unique_ptr<LeaveOneOut> leave_one_out(const Sample& sample) const override {
    // Rounding could move a shifted sparse row away from itself.
    if (sample.is_sparse() && !sample.sparse_rows().shift().empty()) return nullptr;
    if (!fills_places(sample.total_weight() - sample.weights().max(), k_)) return nullptr;
    return std::make_unique<LeftOutVotes>(shared_index(sample), k_);
  }

  // More voters give a smoother boundary. The largest k leaves room for the smaller sets of inner folds.
  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const override {
    const double most =
        std::max(1.0, std::min(2 * std::sqrt(sample.total_weight()), sample.total_weight() / 4));
    const auto fits = [most](std::size_t k) { return static_cast<double>(k) <= most; };
    Value::List ks(std::find_if(usual_ks.begin(), usual_ks.end(), fits), usual_ks.end());
    return ks;
  }

 private:
  static IndexPtr shared_index(const Sample& sample) {
    return *sample.shared<IndexPtr>("nearest_neighbor", [&sample] {
      Voters voters{sample.labels(), sample.weights()};
      return sample.is_sparse() ? index_of(sample.sparse_rows(), std::move(voters))
                                : index_of(sample.rows(), std::move(voters));
    });
  }

  void check_places(double total_weight, bool weighted) const {
    if (fills_places(total_weight, k_)) return;
    throw Infeasible(
        weighted ? fmt::format("k is {}, but the training rows weigh only {:g} in all; a row of weight w "
                               "fills w places, so scale the weights up",
                               k_, total_weight)
                 : fmt::format("k is {}, but there are only {} training rows", k_, total_weight));
  }

  std::size_t k_;
};

}  // namespace

void add_nearest_neighbor(Registrar& registry) {
  registry.add<NearestNeighbor>("nearest_neighbor", "The commonest class among the closest training rows",
                                {.weights = true, .sparse = true});
  add_neighbor_model(registry);
}

}  // namespace cleave::nearest
