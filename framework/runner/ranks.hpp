#pragma once

#include "runner/cluster.hpp"
#include "runner/executor.hpp"
#include "runner/messages.hpp"
#include "runner/recorder.hpp"

#include <optional>
#include <string>
#include <vector>

namespace cleave::runner {

// Null unless mpirun started several ranks. Throws InputError if cleave was built without MPI.
Cluster* join_cluster();

Greeting greeting_of(const Ready& ready, const std::string& options);

// Rank 0: the greeting of each rank, its own first; nothing if interrupted. Throws InputError if a rank
// cannot start, or has another plan or other options.
std::optional<std::vector<Greeting>> meet_ranks(Cluster& cluster, const Plan& plan, Greeting own);

// Rank 0: spreads the jobs over all ranks, itself included, until they are done or a rank is
// interrupted.
void lead_ranks(Cluster& cluster, const std::vector<Greeting>& ranks, Executor& executor, const Plan& plan,
                Jobs jobs, Recorder& recorder);

// Rank 0, after its last commit.
void dismiss_ranks(Cluster& cluster);

// Every other rank: computes what it is sent until it is dismissed or interrupted.
void follow_rank_0(Cluster& cluster, Executor& executor, const Assignment& assignment,
                   const std::string& options);

}  // namespace cleave::runner
