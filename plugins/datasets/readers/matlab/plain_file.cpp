// A MATLAB file of versions 5 to 7 is a header of 128 bytes, and then an element for each variable: its type,
// its size and its bytes. A compressed element holds a plain one.

#include "plain_file.hpp"

#include <cleave/errors.hpp>
#include <cleave/unpack.hpp>

#include <fmt/core.h>
#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

namespace cleave::readers {
namespace {

constexpr std::size_t header_bytes = 128;
constexpr std::size_t tag_bytes = 8;

struct Element {
  std::string_view stored;
  bool compressed = false;
  std::size_t plain_bytes = 0;
};

std::size_t tag_field(std::string_view tag, std::size_t index, bool big_endian) {
  std::size_t number = 0;
  for (std::size_t i = 0; i < 4; ++i)
    number = number << 8U | static_cast<unsigned char>(tag[4 * index + (big_endian ? i : 3 - i)]);
  return number;
}

// With zlib, since libdeflate cannot stop early.
std::string inner_tag(std::string_view packed) {
  std::string tag(tag_bytes, 0);
  uLongf size = tag_bytes;
  uncompress(reinterpret_cast<Bytef*>(tag.data()), &size, reinterpret_cast<const Bytef*>(packed.data()),
             packed.size());
  return tag;
}

std::vector<Element> list_elements(const Input& input, bool big_endian) {
  constexpr std::size_t compressed_type = 15;
  std::vector<Element> elements{{input.bytes.substr(0, header_bytes), false, header_bytes}};
  for (std::string_view rest = input.bytes.substr(header_bytes); rest.size() >= tag_bytes;) {
    const std::size_t size = tag_field(rest, 1, big_endian);
    if (size > rest.size() - tag_bytes) refuse_damaged_mat(input.file);
    if (tag_field(rest, 0, big_endian) == compressed_type) {
      const std::string_view packed = rest.substr(tag_bytes, size);
      elements.push_back({packed, true, tag_bytes + tag_field(inner_tag(packed), 1, big_endian)});
    } else if (size > 0) {
      elements.push_back({rest.substr(0, tag_bytes + size), false, tag_bytes + size});
    }
    rest.remove_prefix(tag_bytes + size);
  }
  return elements;
}

void write_plain(const Input& input, const std::vector<Element>& elements, char* out) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  for (const Element& element : elements) {
    std::size_t written = 0;  // may be less: some writers count padding that they leave out
    if (!element.compressed) {
      element.stored.copy(out, element.plain_bytes);
    } else if (libdeflate_zlib_decompress(decompressor.get(), element.stored.data(), element.stored.size(),
                                          out, element.plain_bytes, &written) != LIBDEFLATE_SUCCESS) {
      refuse_damaged_mat(input.file);
    }
    out += element.plain_bytes;
  }
}

}  // namespace

PlainFile::PlainFile(const Input& input) : path_(input.file) {
  // The header ends in the version, and in two letters that show the byte order.
  const std::string_view mark =
      input.bytes.size() < header_bytes ? "" : input.bytes.substr(header_bytes - 2, 2);
  if (mark != "IM" && mark != "MI") {
    throw InputError({input.file}, "the file is not a MATLAB file of version 5 or later",
                     "in MATLAB or Octave, save it again with the option -v7");
  }
  const bool big_endian = mark == "MI";
  const bool is_hdf5 = input.bytes[header_bytes - (big_endian ? 4 : 3)] == 2;
  const bool on_disk = input.notes.empty() && std::filesystem::is_regular_file(input.file);
  if (is_hdf5 && !on_disk)
    throw InputError({input.file}, "a MATLAB file of version 7.3 is read only as a plain file",
                     "unpack it first");
  if (is_hdf5) return;
  const std::vector<Element> elements = list_elements(input, big_endian);
  if (on_disk &&
      std::none_of(elements.begin(), elements.end(), [](const Element& e) { return e.compressed; }))
    return;

  std::size_t size = 0;
  for (const Element& element : elements) size += element.plain_bytes;
  check_unpacked_size(input, static_cast<double>(size));
  const int descriptor = memfd_create("mat", MFD_CLOEXEC);
  memory_.reset(fdopen(descriptor, "r"));
  if (!memory_ || ftruncate(descriptor, static_cast<off_t>(size)) != 0) throw std::bad_alloc();
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, descriptor, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<void> mapping(start, [size](void* mapped) { munmap(mapped, size); });
  write_plain(input, elements, static_cast<char*>(start));
  path_ = fmt::format("/proc/self/fd/{}", descriptor);
}

void refuse_damaged_mat(const std::string& file) {
  throw InputError({file}, "the MATLAB file is damaged or cut short", "copy or save it again");
}

void check_unpacked_size(const Input& input, double bytes) {
  const std::size_t limit = unpack_limit(input.bytes.size());
  if (bytes <= static_cast<double>(limit)) return;
  refuse_unpacked_size(input.file, limit,
                       "save only the variables that are needed, with the option -v6 or -nocompression");
}

}  // namespace cleave::readers
