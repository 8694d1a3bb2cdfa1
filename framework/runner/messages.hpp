#pragma once

#include "engine/plan.hpp"
#include "store/packed_result.hpp"

#include <cleave/threads.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace cleave::runner {

// What a supervisor and its worker, or two ranks, say to each other. Both ends are the same program.

// One result, by its indices in the plan.
struct Place {
  std::uint32_t dataset = 0;
  std::uint32_t batch = 0;
  std::uint32_t method = 0;
};

// One batch with the methods that it lacks.
struct Job {
  std::uint32_t dataset = 0;
  std::uint32_t batch = 0;
  std::vector<std::uint32_t> methods{};
};

struct Computed {
  Place place;
  PackedResult result;
};

// The first message to a worker.
struct Assignment {
  std::string config_path;
  std::optional<std::string> config_text;  // as the first worker read it, for those that replace it
  std::vector<std::string> plugin_folders;
  bool reuse = true;
  std::size_t threads = 1;
  std::size_t machine_sharers = 1;  // the ranks on this machine, which divide its memory
};

// A process's bytes in memory.
struct Resident {
  std::size_t now = 0;
  std::size_t peak = 0;
};

// A worker has loaded the data.
struct Ready {
  Plan plan;
  std::vector<std::string> metric_libraries;
  std::optional<double> timeout;
  std::optional<std::size_t> memory;  // the config's budget
  std::string blas_kernel;
  std::string libraries;
  Threads threads;
  Resident resident;
};

// A rank's first message to rank 0.
struct Greeting {
  Hash digest;
  std::size_t threads = 1;
  std::string host;
  std::string blas_kernel;
  std::string options;  // those that must be the same on every rank
};

// Between ranks: the run is interrupted, and the sender has no more results or work to send.
struct Farewell {};

// The sender cannot go on, for a reason that the user can mend.
struct Refusal {
  std::string message;
};

// Work for a worker or a rank. An empty list tells a rank that the run is over.
using Jobs = std::vector<Job>;
using Results = std::vector<Computed>;

using Message = std::variant<Assignment, Ready, Greeting, Refusal, Farewell, Jobs, Results>;

std::string encode(const Message& message);
Message decode(std::string bytes);  // throws if they are malformed

}  // namespace cleave::runner
