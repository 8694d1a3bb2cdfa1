#include <cleave/threads.hpp>

#include "basics/cgroups.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <vector>

extern "C" {
int openblas_get_parallel();  // 0 for the serial build
void* blas_memory_alloc(int position);
void blas_memory_free(void* buffer);
}

namespace cleave {
namespace {

// OpenBLAS's buffer of 128 MiB, and a stack with room to spare.
constexpr std::size_t thread_bytes = std::size_t{144} << 20U;

// Of `ulimit -v` or `ulimit -d`, which count memory that is mapped but never touched.
std::size_t mapping_limit() {
  rlim_t limit = RLIM_INFINITY;
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    rlimit bounds{};
    if (getrlimit(resource, &bounds) == 0) limit = std::min(limit, bounds.rlim_cur);
  }
  return limit;
}

bool can_map(std::size_t bytes) {
  void* const start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start != MAP_FAILED) munmap(start, bytes);
  return start != MAP_FAILED;
}

// OpenBLAS maps a buffer for each concurrent caller and keeps it. If that fails, it tries for ever.
void map_blas_buffers(std::size_t count) {
  std::vector<void*> buffers(count);
  for (void*& buffer : buffers) buffer = blas_memory_alloc(0);
  for (void* buffer : buffers) blas_memory_free(buffer);
}

}  // namespace

std::size_t allowed_cores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores))
                                                         : CPU_SETSIZE;
}

std::size_t core_quota(const std::filesystem::path& root) {
  std::size_t cores = SIZE_MAX;
  for (const std::filesystem::path& group : cgroup_folders("cpu", root)) {
    std::int64_t quota = 0;  // "max" or -1 where there is none
    std::int64_t period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    if (std::ifstream(group / "cpu.cfs_quota_us") >> quota)
      std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0)
      cores = std::min(cores, static_cast<std::size_t>((quota + period - 1) / period));
  }
  return cores;
}

Threads reserve_threads(std::size_t wanted) {
  Threads threads{wanted};
  if (wanted > 1 && openblas_get_parallel() == 0) {
    threads = {1,
               "the serial build of OpenBLAS gives wrong answers to several; libopenblas0-pthread does not"};
  }
  const std::size_t limit = mapping_limit();
  if (limit == RLIM_INFINITY) return threads;
  // The threads get a quarter, and the data the rest.
  const std::size_t fitting = std::max<std::size_t>(limit / 4 / thread_bytes, 1);
  if (fitting < threads.count) {
    threads = {fitting, fmt::format("each maps {} MiB, and `ulimit` allows {} MiB in all",
                                    thread_bytes >> 20U, limit >> 20U)};
  }
  if (!can_map(threads.count * thread_bytes)) {
    throw InputError(
        {"cleave"},
        fmt::format("the limit of {} MiB on address space leaves no room for OpenBLAS", limit >> 20U),
        "raise `ulimit -v` and `ulimit -d` to 400 MiB or more");
  }
  map_blas_buffers(threads.count);
  return threads;
}

}  // namespace cleave
