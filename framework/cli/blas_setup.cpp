#include "cli/blas_setup.hpp"

#include <cleave/parallel.hpp>

#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace cleave {
namespace {

cpu_set_t given_cores;
bool is_on_one_core = false;

// Newer versions of OpenBLAS map a buffer as they load, and try for ever if a limit leaves no room for it.
void require_room_to_load() {
  constexpr std::size_t buffer_bytes = std::size_t{132} << 20U;
  constexpr std::string_view refusal =
      "cleave: the limit on address space leaves no room for OpenBLAS\n"
      "  raise `ulimit -v` and `ulimit -d` to 400 MiB or more\n";
  void* const room =
      mmap(nullptr, buffer_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room != MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
    munmap(room, buffer_bytes);
    return;
  }
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, refusal.data(), refusal.size());
  _exit(2);
}

// As they load, OpenBLAS and OpenMP choose a thread for each core, and OpenBLAS starts them at once. Under a
// memory limit those threads never end. This runs before any library does, where no variable can be added
// yet, so the libraries are shown a single core instead.
void before_libraries(int /*count*/, char** /*arguments*/, char** variables) {
  require_room_to_load();
  static std::array<char, 18> one_thread{"OMP_NUM_THREADS=1"};  // OpenMP obeys it beyond the cores
  for (; *variables != nullptr; ++variables) {
    if (std::string_view(*variables).starts_with("OMP_NUM_THREADS=")) *variables = one_thread.data();
  }
  const int core = sched_getcpu();
  if (core < 0 || sched_getaffinity(0, sizeof given_cores, &given_cores) != 0) return;
  cpu_set_t one{};
  CPU_SET(core, &one);
  is_on_one_core = sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((section(".preinit_array"), used)) constexpr auto* run_before_libraries = before_libraries;

// OpenBLAS takes a processor that is newer than itself for a very old one.
bool blas_underrates_processor() {
#ifdef __x86_64__
  constexpr std::array<std::string_view, 5> old{"Prescott", "Core2", "Nehalem", "Barcelona", "Sandybridge"};
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         std::find(old.begin(), old.end(), blas_kernel()) != old.end();
#else
  return false;
#endif
}

}  // namespace

void set_up_blas() {
  if (is_on_one_core) sched_setaffinity(0, sizeof given_cores, &given_cores);
  for (const char* name : {"OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"}) setenv(name, "1", 1);
  use_single_threaded_blas();
  constexpr const char* kernel = "OPENBLAS_CORETYPE";
  if (std::getenv(kernel) != nullptr || !blas_underrates_processor()) return;
  setenv(kernel, "Haswell", 1);
  for (const char* name : {"gotoblas_dynamic_quit", "gotoblas_dynamic_init"}) {
    // A build with a single kernel has neither.
    if (void* step = dlsym(RTLD_DEFAULT, name)) reinterpret_cast<void (*)()>(step)();
  }
  unsetenv(kernel);  // another program's OpenBLAS may know a better one
}

}  // namespace cleave
