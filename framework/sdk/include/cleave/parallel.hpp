#pragma once

#include <cstddef>
#include <functional>

namespace cleave {

// Calls body(0) to body(count - 1) on the run's threads, in any order, and rethrows a body's exception.
// For results that do not depend on the threads, let each call write only its own output.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

// Keeps OpenBLAS on the calling thread: its results vary with its own thread count.
void use_single_threaded_blas();

// The OpenBLAS kernel in use, such as "Haswell", and the library's version and build options.
const char* blas_kernel();
const char* blas_version();

}  // namespace cleave

// Compiles a function for several instruction sets, and picks one at run time. Its loops must be in the
// function itself or in always-inlined helpers.
#if defined(__x86_64__) && !defined(__clang__)
#define CLEAVE_VECTORIZED                                                      \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), \
                 optimize("O3", "fp-contract=fast")))
#elif !defined(__clang__)
#define CLEAVE_VECTORIZED __attribute__((optimize("O3", "fp-contract=fast")))
#else
#define CLEAVE_VECTORIZED
#endif
