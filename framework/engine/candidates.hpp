#pragma once

#include "engine/chain.hpp"

#include <vector>

namespace cleave {

// One combination of a method's `tune` values, ready to fit.
struct BuiltCandidate {
  Candidate spec;
  BuiltChain chain;
};

bool is_automatic(const Candidate& candidate);

// The candidates with each {tune: auto} replaced by what its plugin offers for the rows that reach it. Where
// it offers fewer than there are places, the candidates are fewer.
std::vector<BuiltCandidate> with_own_candidates(const std::vector<BuiltCandidate>& placeholders,
                                                const Sample& sample, const Registry& registry);

// A text that is equal for chains whose first `stages` are the same.
std::string chain_text(const Chain& chain, std::size_t stages);

}  // namespace cleave
