#include "engine/paths.hpp"

#include <cleave/hash.hpp>
#include <cleave/lazy.hpp>
#include <cleave/parallel.hpp>

#include <map>
#include <mutex>

namespace cleave {
namespace {

// Each candidate runs the wrappers itself, so the same rows arrive as different Samples. This knows them
// again.
Hash fingerprint(const Sample& sample) {
  Hasher hasher;
  hasher.add(sample.seed())
      .add(sample.size())
      .add_array(sample.class_counts())
      .add_array(sample.class_means());
  return hasher.add(sample.class_name(0)).add(sample.class_name(1)).digest();
}

// The settings of one classifier, and their models of each sample until every setting has taken its own.
class Path {
 public:
  std::size_t add(const Classifier& setting) {
    settings_.push_back(&setting);
    return settings_.size() - 1;
  }

  // Null if the setting must be fitted alone.
  ModelPtr take(const Sample& sample, std::size_t setting) {
    const Hash key = fingerprint(sample);
    std::unique_lock lock(mutex_);
    std::shared_ptr<Job>& place = jobs_[key];
    if (!place) place = std::make_shared<Job>();
    const std::shared_ptr<Job> job = place;
    if (++job->takers == settings_.size()) jobs_.erase(key);
    lock.unlock();
    const std::vector<ModelPtr>& models = job->models.get([&] { return fit_all(sample); });
    return models.size() == settings_.size() ? models[setting] : nullptr;
  }

 private:
  struct Job {
    detail::Lazy<std::vector<ModelPtr>> models;
    std::size_t takers = 0;
  };

  std::vector<ModelPtr> fit_all(const Sample& sample) const {
    try {
      return settings_.front()->fit_each(sample, settings_);
    } catch (const std::exception&) {
      return {};  // fitted alone, only the setting at fault will fail
    }
  }

  std::vector<const Classifier*> settings_;
  std::mutex mutex_;
  std::map<Hash, std::shared_ptr<Job>> jobs_;
};

class OnPath : public Classifier {
 public:
  OnPath(std::shared_ptr<Path> path, const Classifier& own)
      : path_(std::move(path)), own_(own), setting_(path_->add(own)) {}

  ModelPtr fit(const Sample& sample) const override {
    ModelPtr model = path_->take(sample, setting_);
    return model ? model : own_.fit(sample);
  }

  std::vector<ModelPtr> fit_against_rest(const Sample& sample) const override {
    std::vector<ModelPtr> models(sample.classes());
    parallel_for(models.size(), [&](std::size_t k) {
      models[k] = path_->take(sample.against_rest(static_cast<ClassId>(k)), setting_);
    });
    return std::count(models.begin(), models.end(), nullptr) == 0 ? models : own_.fit_against_rest(sample);
  }

  std::unique_ptr<LeaveOneOut> leave_one_out(const Sample& sample) const override {
    return own_.leave_one_out(sample);
  }
  void check(const Shape& shape) const override { own_.check(shape); }
  std::size_t memory(const Shape& shape) const override { return own_.memory(shape); }

 private:
  std::shared_ptr<Path> path_;
  const Classifier& own_;
  std::size_t setting_;
};

}  // namespace

std::vector<ClassifierPtr> sharing_fits(std::span<const BuiltCandidate* const> candidates) {
  std::map<std::string, std::vector<std::size_t>> by_wrappers;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Chain& chain = candidates[i]->spec.chain;
    by_wrappers[chain_text(chain, chain.size() - 1)].push_back(i);
  }
  std::vector<ClassifierPtr> classifiers(candidates.size());
  for (const auto& [wrappers, members] : by_wrappers) {
    const auto path = std::make_shared<Path>();
    for (const std::size_t i : members) {
      const BuiltChain& chain = candidates[i]->chain;
      classifiers[i] = members.size() == 1 ? chain.classifier()
                                           : chain.ending_in(std::make_shared<OnPath>(path, chain.last()));
    }
  }
  return classifiers;
}

}  // namespace cleave
