#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <memory>

namespace cleave::detail {

// Advises the kernel, as madvise does, about the whole pages within some bytes.
inline void advise_pages(void* start, std::size_t bytes, int advice) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, advice);
}

// For bytes not yet written. Large pages make a big array several times quicker to touch first, and to read
// in shuffled order.
inline void prefer_large_pages(void* start, std::size_t bytes) {
  constexpr std::size_t large = std::size_t{4} << 20U;
  if (bytes >= large) advise_pages(start, bytes, MADV_HUGEPAGE);
}

}  // namespace cleave::detail
