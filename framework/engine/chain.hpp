#pragma once

#include "config/experiment.hpp"
#include "registry/registry.hpp"

#include <cleave/classifier.hpp>

#include <memory>
#include <vector>

namespace cleave {

// A chain as one classifier: each wrapper is handed the rest, and a two-class classifier gets one_vs_rest.
struct BuiltChain {
  std::shared_ptr<const Classifier> classifier;
  std::vector<const Plugin*> plugins;  // all that it runs
  std::vector<std::shared_ptr<const Wrapper>> wrappers;
};

BuiltChain build_chain(const Chain& chain, const Registry& registry);

}  // namespace cleave
