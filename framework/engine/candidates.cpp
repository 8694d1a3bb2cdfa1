#include "engine/candidates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

namespace cleave {
namespace {

// Ends a chain early, to see the sample that its wrappers hand on: the largest, if there are several.
class SampleProbe : public Classifier {
 public:
  ModelPtr fit(const Sample& sample) const override {
    const auto rank = [](const Sample& of) {
      return std::tuple(of.size(), of.class_name(0), of.class_name(1));
    };
    {
      const std::scoped_lock lock(mutex_);
      if (!seen_ || rank(sample) > rank(*seen_)) seen_ = sample;
    }
    const std::size_t functions = sample.classes() == 2 ? 1 : sample.classes();
    return linear_model(arma::zeros(sample.features(), functions), arma::zeros(functions), Scores::log_odds);
  }

  const Sample& seen() const {
    if (!seen_) throw Infeasible("{tune: auto} got no rows from the stages before it");
    return *seen_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Sample> seen_;
};

Value::List offered(const Chain& chain, const Choice& choice, const Sample& sample,
                    const Registry& registry) {
  const BuiltChain built(chain, registry);
  const auto probe = std::make_shared<SampleProbe>();
  built.cut_short(choice.stage, probe)->fit(sample);
  Value::List values = choice.stage + 1 == chain.size()
                           ? built.last().candidates(choice.parameter, probe->seen())
                           : built.wrapper(choice.stage).candidates(choice.parameter, probe->seen());
  if (values.empty()) throw Infeasible(fmt::format("{} has no candidates for these rows", choice.label));
  return values;
}

void set_value(Component& stage, const std::string& parameter, const Value& value) {
  for (auto& entry : stage.values) {
    if (entry.first == parameter) entry.second = value;
  }
}

}  // namespace

bool is_automatic(const Candidate& candidate) {
  return std::any_of(candidate.tuned.begin(), candidate.tuned.end(),
                     [](const Choice& choice) { return choice.position.has_value(); });
}

std::string chain_text(const Chain& chain, std::size_t stages) {
  std::string text;
  for (std::size_t stage = 0; stage < stages; ++stage)
    text += chain[stage].plugin->name + Value(chain[stage].values).to_string();
  return text;
}

std::vector<BuiltCandidate> with_own_candidates(const std::vector<BuiltCandidate>& placeholders,
                                                const Sample& sample, const Registry& registry) {
  // What a stage offers depends on the stages before it, and on its other values.
  std::map<std::string, Value::List> offers;
  std::exception_ptr obstacle;
  const auto resolve = [&](Candidate& candidate, Choice& choice) {
    const auto [offer, is_new] =
        offers.try_emplace(chain_text(candidate.chain, choice.stage + 1) + choice.parameter);
    try {
      if (is_new) offer->second = offered(candidate.chain, choice, sample, registry);
    } catch (const Infeasible&) {
      obstacle = std::current_exception();
    }
    if (offer->second.empty()) return false;
    choice.value = offer->second[std::min(choice.position.value_or(0), offer->second.size() - 1)];
    set_value(candidate.chain[choice.stage], choice.parameter, choice.value);
    return true;
  };
  std::vector<BuiltCandidate> candidates;
  std::set<std::string> known;
  for (const BuiltCandidate& placeholder : placeholders) {
    Candidate candidate = placeholder.spec;
    const bool is_resolved = std::all_of(candidate.tuned.begin(), candidate.tuned.end(), [&](Choice& choice) {
      return !choice.position || resolve(candidate, choice);
    });
    if (is_resolved && known.insert(chain_text(candidate.chain, candidate.chain.size())).second)
      candidates.push_back({candidate, BuiltChain(candidate.chain, registry)});
  }
  if (candidates.empty()) std::rethrow_exception(obstacle);
  return candidates;
}

}  // namespace cleave
