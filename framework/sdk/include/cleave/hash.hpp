#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace cleave {

// A 128-bit XXH3 digest of some content.
struct Hash {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  std::string hex() const;
  bool operator==(const Hash&) const = default;
  bool operator<(const Hash& other) const { return high != other.high ? high < other.high : low < other.low; }
};

Hash hash_bytes(std::span<const std::byte> bytes);
Hash hash_file(const std::filesystem::path& path);

// Hashes a sequence of fields. Moving a boundary between fields changes the result.
class Hasher {
 public:
  Hasher& add(const Hash& hash);
  Hasher& add(std::uint64_t number) { return add(Hash{0, number}); }
  Hasher& add(std::string_view text) { return add_array(text); }
  template <class Array>
  Hasher& add_array(const Array& array) {
    return add(hash_bytes(std::as_bytes(std::span(array.begin(), array.end()))));
  }
  Hash digest() const { return state_; }

 private:
  Hash state_;
};

}  // namespace cleave
