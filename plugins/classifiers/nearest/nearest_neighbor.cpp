#include "nearest.hpp"
#include "neighbor_sieve.hpp"
#include "neighbor_tree.hpp"

#include <cleave/hash.hpp>
#include <cleave/plugin.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>

namespace cleave::nearest {
namespace {

using IndexPtr = std::shared_ptr<const NeighborIndex>;

IndexPtr index_of(Voters voters) {
  constexpr std::size_t most_tree_features = 12;  // with more, a tree rules out too few rows
  if (voters.rows.n_rows <= most_tree_features) return std::make_shared<NeighborTree>(std::move(voters));
  return std::make_shared<NeighborSieve>(std::move(voters));
}

bool fills_places(double total_weight, std::size_t k) {
  return total_weight * (1 + 1e-12) >= static_cast<double>(k);
}

// The votes for several k. The first of their models to score some rows searches for them all.
class SharedVotes {
 public:
  explicit SharedVotes(std::vector<std::size_t> ks) : ks_(std::move(ks)) {}

  arma::mat of(const NeighborIndex& index, const arma::mat& queries, std::size_t k) {
    const Hash key = Hasher().add_array(queries).digest();
    std::unique_lock lock(mutex_);
    auto known = votes_.find(key);
    if (known == votes_.end()) {
      lock.unlock();
      std::vector<arma::mat> found = index.votes(queries, ks_);
      lock.lock();
      known = votes_.emplace(key, std::move(found)).first;
    }
    return known->second[static_cast<std::size_t>(std::find(ks_.begin(), ks_.end(), k) - ks_.begin())];
  }

 private:
  std::vector<std::size_t> ks_;
  std::mutex mutex_;
  std::map<Hash, std::vector<arma::mat>> votes_;
};

// A class's score is its share of the votes of the k nearest training rows.
class NeighborModel : public Model {
 public:
  NeighborModel(IndexPtr index, std::size_t k, std::shared_ptr<SharedVotes> shared = nullptr)
      : index_(std::move(index)), k_(k), shared_(std::move(shared)) {}
  explicit NeighborModel(const Value& saved)
      : NeighborModel(index_of(load_voters(saved)), saved.at("k").count()) {}

  arma::mat scores(const arma::mat& rows) const override {
    check_row_length(rows, index_->voters().rows.n_rows);
    return shared_ ? shared_->of(*index_, rows, k_) : index_->votes(rows, {&k_, 1}).front();
  }

  Value save() const override {
    const Voters& voters = index_->voters();
    Value::Map saved{{"type", "neighbors"},
                     {"k", k_},
                     {"classes", list_value(voters.labels)},
                     {"rows", matrix_value(voters.rows)}};
    if (arma::any(voters.weights != 1)) saved.emplace_back("weights", list_value(voters.weights));
    return saved;
  }

  Description describe(const std::vector<std::string>& /*classes*/) const override {
    return {
        fmt::format("The commonest class among the nearest {} of {} training rows, by Euclidean distance.",
                    k_, index_->voters().rows.n_cols)};
  }

 private:
  static Voters load_voters(const Value& saved) {
    Voters voters{to_matrix(saved.at("rows")), {}, {}};
    const std::size_t count = voters.rows.n_cols;
    for (const Value& label : saved.at("classes").list()) {
      if (label.count() >= count) throw InputError("a neighbour's class is out of range");
      voters.labels.push_back(static_cast<ClassId>(label.count()));
    }
    const Value* weights = saved.find("weights");
    voters.weights = weights != nullptr ? weights->numbers() : std::vector<double>(count, 1);
    const std::size_t k = saved.at("k").count();
    if (voters.rows.is_empty() || voters.labels.size() != count || voters.weights.n_elem != count ||
        !arma::all(voters.weights > 0) || k == 0 || !fills_places(arma::accu(voters.weights), k)) {
      throw InputError("the neighbours' rows, classes, weights and k do not agree");
    }
    return voters;
  }

  IndexPtr index_;
  std::size_t k_;
  std::shared_ptr<SharedVotes> shared_;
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
  std::size_t memory(const Shape& shape) const override {
    return (2 * shape.features + 6) * (shape.rows + 32) * sizeof(double);
  }

  ModelPtr fit(const Sample& sample) const override {
    check_places(sample.total_weight(), sample.is_weighted());
    return std::make_shared<NeighborModel>(shared_index(sample), k_);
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
    const IndexPtr index = shared_index(sample);
    const auto shared = std::make_shared<SharedVotes>(ks);
    std::vector<ModelPtr> models(ks.size());
    std::transform(ks.begin(), ks.end(), models.begin(),
                   [&](std::size_t k) { return std::make_shared<NeighborModel>(index, k, shared); });
    return models;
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
      return index_of({sample.rows(), sample.labels(), sample.weights()});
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
                                {.weights = true});
  registry.add_model<NeighborModel>("neighbors");
}

}  // namespace cleave::nearest
