#pragma once

#include "registry/registry.hpp"
#include "store/records.hpp"

namespace cleave::runner {

// Pools with the metric plugins of the registry, which must outlive it.
Pool metric_pool(const Registry& registry);

}  // namespace cleave::runner
