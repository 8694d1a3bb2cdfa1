#include "runner/cluster.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <climits>
#include <list>
#include <stdexcept>
#include <vector>

namespace cleave {
namespace {

// MPI's own errors end the job, so no call's result is looked at.
class MpiCluster : public Cluster {
 public:
  MpiCluster() {
    MPI_Init(nullptr, nullptr);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    layout_.rank = static_cast<std::size_t>(rank);
    layout_.ranks = size_of(MPI_COMM_WORLD);
    count_sharers();
  }

  Layout layout() const override { return layout_; }

  void send(std::size_t rank, std::string bytes) override {
    if (bytes.size() > INT_MAX) throw std::length_error("a message between ranks exceeds 2 GiB");
    Sending& sending = sending_.emplace_back(Sending{std::move(bytes)});
    MPI_Isend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), MPI_BYTE, static_cast<int>(rank),
              0, MPI_COMM_WORLD, &sending.request);
  }

  std::optional<Letter> receive() override {
    for (int done = 1; done != 0 && !sending_.empty();) {
      MPI_Test(&sending_.front().request, &done, MPI_STATUS_IGNORE);
      if (done != 0) sending_.pop_front();
    }
    int found = 0;
    MPI_Status status;
    // A probe that finds nothing fetches what has come, and the next one finds that.
    for (int probe = 0; probe < 2 && found == 0; ++probe) {
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
    }
    if (found == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Letter letter{static_cast<std::size_t>(status.MPI_SOURCE),
                  std::string(static_cast<std::size_t>(size), '\0')};
    MPI_Recv(letter.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return letter;
  }

  void leave() override {
    for (Sending& sending : sending_) MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

 private:
  struct Sending {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  static std::size_t size_of(MPI_Comm ranks) {
    int size = 0;
    MPI_Comm_size(ranks, &size);
    return static_cast<std::size_t>(size);
  }

  // By default mpirun binds ranks to a whole socket, which several of them then share.
  void count_sharers() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    cpu_set_t mine{};
    sched_getaffinity(0, sizeof mine, &mine);
    std::vector<cpu_set_t> all(size_of(machine));
    MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, machine);
    MPI_Comm_free(&machine);
    std::size_t overlapping = 0;
    for (cpu_set_t& theirs : all) {
      CPU_AND(&theirs, &theirs, &mine);
      if (CPU_COUNT(&theirs) > 0) ++overlapping;
    }
    layout_.machine_sharers = all.size();
    layout_.core_sharers = std::max<std::size_t>(overlapping, 1);
  }

  Layout layout_;
  std::list<Sending> sending_;
};

}  // namespace
}  // namespace cleave

extern "C" cleave::Cluster* cleave_join_cluster() {
  static cleave::MpiCluster cluster;
  return &cluster;
}
