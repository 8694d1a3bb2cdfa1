#include "neighbor_model.hpp"

#include "nearest.hpp"

#include <cleave/errors.hpp>
#include <cleave/hash.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace cleave::nearest {
namespace {

Hash hash_of(const arma::mat& rows) { return Hasher().add_array(rows).digest(); }

Hash hash_of(const SparseRows& rows) {
  const SparseRows::Cells& cells = rows.cells();
  Hasher hasher;
  hasher.add_array(cells.starts).add_array(cells.columns).add_array(cells.values);
  return hasher.add_array(rows.shift()).digest();
}

// The votes for several k. The first of their models to score some rows searches for them all.
class SharedVotes {
 public:
  explicit SharedVotes(std::vector<std::size_t> ks) : ks_(std::move(ks)) {}

  template <class Rows>
  arma::mat of(const NeighborIndex& index, const Rows& queries, std::size_t k) {
    const Hash key = hash_of(queries);
    std::unique_lock lock(mutex_);
    auto known = votes_.find(key);
    if (known == votes_.end()) {
      lock.unlock();
      std::vector<arma::mat> found = index.votes(queries, ks_);
      lock.lock();
      known = votes_.emplace(key, std::move(found)).first;
    }
    return known->second[static_cast<std::size_t>(std::ranges::find(ks_, k) - ks_.begin())];
  }

 private:
  std::vector<std::size_t> ks_;
  std::mutex mutex_;
  std::map<Hash, std::vector<arma::mat>> votes_;
};

Voters load_voters(const Value& saved) {
  Voters voters;
  const Value::List& labels = saved.at("classes").list();
  for (const Value& label : labels) {
    if (label.count() >= labels.size()) throw InputError("a neighbour's class is out of range");
    voters.labels.push_back(static_cast<ClassId>(label.count()));
  }
  const Value* weights = saved.find("weights");
  voters.weights = weights != nullptr ? weights->numbers() : std::vector<double>(labels.size(), 1);
  const std::size_t k = saved.at("k").count();
  if (voters.weights.n_elem != labels.size() || !arma::all(voters.weights > 0) || k == 0 ||
      !fills_places(arma::accu(voters.weights), k)) {
    throw InputError("the neighbours' classes, weights and k do not agree");
  }
  return voters;
}

// A class's score is its share of the votes of the k nearest training rows.
class NeighborModel : public Model {
 public:
  NeighborModel(IndexPtr index, std::size_t k, std::shared_ptr<SharedVotes> shared = nullptr)
      : index_(std::move(index)), k_(k), shared_(std::move(shared)) {}
  explicit NeighborModel(const Value& saved)
      : NeighborModel(load_index(saved.at("rows"), load_voters(saved)), saved.at("k").count()) {}

  arma::mat scores(const arma::mat& rows) const override { return votes(rows, rows.n_rows); }
  arma::mat sparse_scores(const SparseRows& rows) const override { return votes(rows, rows.columns()); }

  Value save() const override {
    const Voters& voters = index_->voters();
    Value::Map saved{{"type", "neighbors"},
                     {"k", k_},
                     {"classes", list_value(voters.labels)},
                     {"rows", index_->saved_rows()}};
    if (arma::any(voters.weights != 1)) saved.emplace_back("weights", list_value(voters.weights));
    return saved;
  }

  Description describe(const std::vector<std::string>& /*classes*/) const override {
    return {
        fmt::format("The commonest class among the nearest {} of {} training rows, by Euclidean distance.",
                    k_, index_->voters().labels.size())};
  }

 private:
  template <class Rows>
  arma::mat votes(const Rows& rows, std::size_t length) const {
    check_row_length(length, index_->features());
    return shared_ ? shared_->of(*index_, rows, k_) : index_->votes(rows, {&k_, 1}).front();
  }

  IndexPtr index_;
  std::size_t k_;
  std::shared_ptr<SharedVotes> shared_;
};

}  // namespace

bool fills_places(double total_weight, std::size_t k) {
  return total_weight * (1 + 1e-12) >= static_cast<double>(k);
}

std::vector<ModelPtr> neighbor_models(const IndexPtr& index, const std::vector<std::size_t>& ks) {
  const auto shared = ks.size() > 1 ? std::make_shared<SharedVotes>(ks) : nullptr;
  std::vector<ModelPtr> models(ks.size());
  std::ranges::transform(ks, models.begin(),
                         [&](std::size_t k) { return std::make_shared<NeighborModel>(index, k, shared); });
  return models;
}

void add_neighbor_model(Registrar& registry) { registry.add_model<NeighborModel>("neighbors"); }

}  // namespace cleave::nearest
