#include <cleave/errors.hpp>
#include <cleave/hash.hpp>

#include <fmt/core.h>
#include <xxhash.h>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>

#include <array>

#ifdef CLEAVE_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>  // picks vector instructions at run time
#endif

namespace cleave {

std::string Hash::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Hash hash_bytes(std::span<const std::byte> bytes) {
  const XXH128_hash_t digest = XXH3_128bits(bytes.data(), bytes.size());
  return {digest.high64, digest.low64};
}

Hash hash_file(const std::filesystem::path& path) {
  namespace ipc = boost::interprocess;
  try {
    const ipc::mapped_region region(ipc::file_mapping(path.c_str(), ipc::read_only), ipc::read_only);
    return hash_bytes({static_cast<const std::byte*>(region.get_address()), region.get_size()});
  } catch (const ipc::interprocess_exception& error) {
    throw InputError({path.string()}, fmt::format("cannot be read: {}", error.what()));
  }
}

Hasher& Hasher::add(const Hash& hash) {
  const std::array both{state_, hash};
  state_ = hash_bytes(std::as_bytes(std::span(both)));
  return *this;
}

}  // namespace cleave
