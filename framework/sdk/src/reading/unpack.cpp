#include <cleave/unpack.hpp>

#include "basics/pages.hpp"

#include <cleave/errors.hpp>
#include <cleave/memory.hpp>

#include <bzlib.h>
#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace cleave {
namespace {

// The unpacked bytes, which may grow up to a limit.
class Unpacking {
 public:
  Unpacking(const Input& packed, const char* format, std::size_t expected_size)
      : file_(packed.file), format_(format), limit_(unpack_limit(packed.bytes.size())) {
    reserve(std::max(expected_size, 4 * packed.bytes.size()));
    detail::prefer_large_pages(bytes_.get(), std::min(expected_size, capacity_));
  }

  char* end() const { return bytes_.get() + size_; }
  std::size_t room() const { return capacity_ - size_; }
  void advance(std::size_t written) { size_ += written; }

  void grow() {
    if (capacity_ == limit_) refuse_size();
    reserve(4 * capacity_);
  }

  [[noreturn]] void refuse_damage() const {
    throw InputError({file_}, fmt::format("the {} data is damaged or cut short", format_),
                     "copy or download the file again");
  }

  // `rest` follows the last stream. Tapes and some copiers pad a file with zeros.
  Input finish(std::string_view rest) {
    const std::string_view bytes(bytes_.get(), size_);
    std::string note = fmt::format("unpacked from {}", format_);
    if (rest.find_first_not_of('\0') != std::string_view::npos)
      note += fmt::format("; stray bytes ignored after its end: {}", rest.size());
    return {file_, std::move(bytes_), bytes, {std::move(note)}};
  }

 private:
  void reserve(std::size_t wanted) {
    capacity_ = std::min(wanted, limit_);
    char* const old = bytes_.release();
    auto* const larger = static_cast<char*>(std::realloc(old, capacity_));
    bytes_.reset(larger == nullptr ? old : larger);
    if (larger == nullptr) refuse_size();
  }

  [[noreturn]] void refuse_size() const {
    refuse_unpacked_size(file_, limit_, "unpack it yourself: a plain file is mapped, and has no such limit");
  }

  std::string file_;
  const char* format_;
  std::size_t limit_;
  std::unique_ptr<char, void (*)(void*)> bytes_{nullptr, std::free};
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

// A file may hold several streams, each of which starts so.
constexpr std::string_view gzip_start = "\x1f\x8b";
constexpr std::string_view bzip2_start = "BZh";

// The last four bytes give the last stream's size, modulo 2^32.
std::size_t gzip_size_hint(std::string_view packed) {
  std::size_t size = 0;
  for (std::size_t i = 1; i <= 4; ++i)
    size = size << 8U | static_cast<unsigned char>(packed[packed.size() - i]);
  return size;
}

Input gunzip(const Input& packed) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  Unpacking out(packed, "gzip", gzip_size_hint(packed.bytes));
  std::string_view rest = packed.bytes;
  while (rest.starts_with(gzip_start)) {
    std::size_t read = 0;
    std::size_t written = 0;
    const libdeflate_result result = libdeflate_gzip_decompress_ex(
        decompressor.get(), rest.data(), rest.size(), out.end(), out.room(), &read, &written);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
      out.grow();
      continue;
    }
    if (result != LIBDEFLATE_SUCCESS) out.refuse_damage();
    out.advance(written);
    rest.remove_prefix(read);
  }
  return out.finish(rest);
}

void bunzip_stream(std::string_view& rest, Unpacking& out) {
  constexpr std::size_t step = std::size_t{1} << 30U;
  bz_stream stream{};
  if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  const std::unique_ptr<bz_stream, int (*)(bz_stream*)> closer(&stream, BZ2_bzDecompressEnd);
  for (int status = BZ_OK; status != BZ_STREAM_END;) {
    if (out.room() == 0) out.grow();
    stream.next_in = const_cast<char*>(rest.data());
    stream.avail_in = static_cast<unsigned>(std::min(step, rest.size()));
    stream.next_out = out.end();
    stream.avail_out = static_cast<unsigned>(std::min(step, out.room()));
    status = BZ2_bzDecompress(&stream);
    rest.remove_prefix(static_cast<std::size_t>(stream.next_in - rest.data()));
    out.advance(static_cast<std::size_t>(stream.next_out - out.end()));
    const bool starved = status == BZ_OK && rest.empty() && stream.avail_out > 0;
    if (status < 0 || starved) out.refuse_damage();
  }
}

Input bunzip(const Input& packed) {
  Unpacking out(packed, "bzip2", 0);
  std::string_view rest = packed.bytes;
  while (rest.starts_with(bzip2_start)) bunzip_stream(rest, out);
  return out.finish(rest);
}

}  // namespace

std::size_t unpack_limit(std::size_t packed_bytes) {
  constexpr std::size_t always_allowed = std::size_t{256} << 20U;
  constexpr std::size_t greatest_ratio = 200;
  return std::min(memory_limit() / 2, std::max(always_allowed, greatest_ratio * packed_bytes));
}

Input unpacked(Input input) {
  if (input.bytes.size() < 10) return input;
  if (input.bytes.starts_with(gzip_start)) return gunzip(input);
  if (input.bytes.starts_with(bzip2_start) && input.bytes.substr(4).starts_with("1AY&SY"))
    return bunzip(input);
  return input;
}

void refuse_unpacked_size(const std::string& file, std::size_t limit, const std::string& remedy) {
  throw InputError({file}, fmt::format("the file unpacks to more than its limit of {} MiB", limit >> 20U),
                   remedy);
}

}  // namespace cleave
