#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace cleave {

// The ranks that mpirun started. No call but `leave` waits for another rank. A process that ends without
// `leave` makes mpirun end all the others.
class Cluster {
 public:
  struct Layout {
    std::size_t rank = 0;
    std::size_t ranks = 1;
    std::size_t machine_sharers = 1;  // ranks on this machine, this one included
    std::size_t core_sharers = 1;     // those of them that may run on this one's cores
  };
  struct Letter {
    std::size_t rank = 0;  // the sender
    std::string bytes;
  };

  virtual ~Cluster() = default;

  virtual Layout layout() const = 0;
  virtual void send(std::size_t rank, std::string bytes) = 0;
  // Also moves what was sent on its way, so it must be called often.
  virtual std::optional<Letter> receive() = 0;
  virtual void leave() = 0;
};

// The one function of mpi.so, named cleave_join_cluster. It may be called once.
using JoinCluster = Cluster*();

}  // namespace cleave
