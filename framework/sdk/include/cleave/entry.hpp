#pragma once

#include <cleave/registrar.hpp>

#include <armadillo>

#include <cstdint>

// Raised whenever a type in the SDK changes its layout or its virtual functions.
#define CLEAVE_ABI_VERSION 3

#define CLEAVE_STRINGIFY_TOKENS(x) #x
#define CLEAVE_STRINGIFY(x) CLEAVE_STRINGIFY_TOKENS(x)

#if defined(_LIBCPP_VERSION)
#define CLEAVE_ABI_LIBRARY "libc++ ABI " CLEAVE_STRINGIFY(_LIBCPP_ABI_VERSION)
#elif defined(_GLIBCXX_DEBUG)
#define CLEAVE_ABI_LIBRARY "libstdc++ in debug mode"
#else
#define CLEAVE_ABI_LIBRARY "libstdc++ ABI " CLEAVE_STRINGIFY(_GLIBCXX_USE_CXX11_ABI)
#endif

#if defined(ARMA_64BIT_WORD)
#define CLEAVE_ABI_WORD "64-bit words"
#else
#define CLEAVE_ABI_WORD "32-bit words"
#endif

#if defined(ARMA_ALIEN_MEM_ALLOC_FUNCTION) || defined(ARMA_USE_TBB_ALLOC) || defined(ARMA_USE_MKL_ALLOC)
#define CLEAVE_ABI_ALLOCATOR "custom allocator"
#else
#define CLEAVE_ABI_ALLOCATOR "standard allocator"
#endif

// Everything outside cleave that changes the layout of the types that cross a plugin's boundary.
#define CLEAVE_ABI_FINGERPRINT                                                                 \
  CLEAVE_ABI_LIBRARY ", Armadillo " CLEAVE_STRINGIFY(ARMA_VERSION_MAJOR) "." CLEAVE_STRINGIFY( \
      ARMA_VERSION_MINOR) ", " CLEAVE_ABI_WORD ", " CLEAVE_ABI_ALLOCATOR                       \
                          ", prealloc " CLEAVE_STRINGIFY(ARMA_MAT_PREALLOC)

namespace cleave {

// What a library's one exported function, cleave_plugin_entry, returns. The version stays first for ever.
struct PluginEntry {
  std::uint32_t abi_version;
  const char* fingerprint;
  void (*describe)(Registrar&);
};

}  // namespace cleave

// Begins the function in which a library registers its plugins: CLEAVE_PLUGIN(registry) { ... }
#define CLEAVE_PLUGIN(registry)                                                                        \
  static void cleave_plugin_describe(cleave::Registrar&);                                              \
  extern "C" __attribute__((visibility("default"))) const cleave::PluginEntry* cleave_plugin_entry() { \
    static const cleave::PluginEntry entry{CLEAVE_ABI_VERSION, CLEAVE_ABI_FINGERPRINT,                 \
                                           &cleave_plugin_describe};                                   \
    return &entry;                                                                                     \
  }                                                                                                    \
  static void cleave_plugin_describe(                                                                  \
      [[maybe_unused]] cleave::Registrar& registry)  // NOLINT(bugprone-macro-parentheses)
