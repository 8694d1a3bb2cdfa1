#include "lazy_reader.hpp"

#include <cleave/errors.hpp>

#include <dlfcn.h>

#include <filesystem>

namespace cleave::files {

const void* load_reader(const std::string& name) {
  static const char here = 0;
  Dl_info library{};
  dladdr(&here, &library);
  const std::filesystem::path file =
      std::filesystem::canonical(library.dli_fname).parent_path().parent_path() / "readers" / (name + ".so");
  void* const handle = dlopen(file.c_str(), RTLD_LAZY);
  const void* const reader =
      handle == nullptr ? nullptr : dlsym(handle, ("cleave_" + name + "_reader").c_str());
  if (reader == nullptr)
    throw InputError({file}, std::string("cannot load the reader: ") + dlerror(), "install cleave again");
  return reader;
}

}  // namespace cleave::files
