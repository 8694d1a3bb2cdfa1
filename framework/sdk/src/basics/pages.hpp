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

}  // namespace cleave::detail
