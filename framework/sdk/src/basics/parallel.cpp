#include <cleave/parallel.hpp>

#include <dlfcn.h>
#include <tbb/parallel_for.h>

extern "C" {
void openblas_set_num_threads(int threads);
char* openblas_get_corename();
char* openblas_get_config();
}

namespace cleave {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);
  // A failure elsewhere must not cancel this loop, whose result may be shared. Its tasks are not isolated,
  // or threads that wait for that result could not help with them.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(std::size_t{0}, count, body, context);
}

void use_single_threaded_blas() {
  openblas_set_num_threads(1);
  // It started a thread for each core as it loaded, and they would spin for as long as a short run takes.
  // Only threaded builds have this function, and some linkers do not keep a weak reference to it weak.
  if (void* shut_down = dlsym(RTLD_DEFAULT, "blas_thread_shutdown_"))
    reinterpret_cast<int (*)()>(shut_down)();
}

const char* blas_kernel() { return openblas_get_corename(); }
const char* blas_version() { return openblas_get_config(); }

}  // namespace cleave
