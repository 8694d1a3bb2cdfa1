#pragma once

#include "output/text_table.hpp"
#include "runner/jobs.hpp"
#include "runner/messages.hpp"

namespace cleave::runner {

// For each dataset, the results to compute and their memory; below, the fits and the totals.
TextTable dry_run_table(const Ready& ready, const Workload& workload, const Assignment& assignment);

}  // namespace cleave::runner
