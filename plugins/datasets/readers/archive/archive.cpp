// libzip finds an archive's files, and libdeflate unpacks them, which is faster than libzip's zlib.

#include "readers.hpp"
#include "zip_archive.hpp"

#include <cleave/parallel.hpp>
#include <cleave/unpack.hpp>

#include <fmt/core.h>
#include <libdeflate.h>

#include <memory>
#include <utility>

namespace cleave::readers {
namespace {

[[noreturn]] void refuse_archive(const std::string& file) {
  throw InputError({file}, "the file is damaged, cut short or not a zip archive", "copy or save it again");
}

// In a CellBuffer, whose large pages are quicker to fill than a string's.
struct Bytes {
  static constexpr std::size_t row_bytes = 4096;

  Bytes(const std::string& file, std::size_t count)
      : buffer({file}, count / row_bytes + 1, row_bytes, NumberType::u8), size(count) {}
  char* data() const { return buffer.row<char>(0); }

  CellBuffer buffer;
  std::size_t size;
};

struct Member {
  std::string name;
  zip_stat_t status;
  Bytes bytes;
};

std::vector<Member> packed_members(const Input& input, const std::vector<std::string>& names) {
  const ZipArchive archive = open_zip(input.bytes);
  if (!archive) refuse_archive(input.file);
  const std::size_t limit = unpack_limit(input.bytes.size());
  std::size_t unpacked = 0;
  std::vector<Member> members;
  for (const std::string& name : names) {
    zip_stat_t status;
    if (zip_stat(archive.get(), name.c_str(), 0, &status) != 0) continue;
    if (status.size > limit - unpacked)
      refuse_unpacked_size(input.file, limit, "save it without compression, or with fewer rows");
    unpacked += status.size;
    const ZipMember stream(zip_fopen_index(archive.get(), status.index, ZIP_FL_COMPRESSED), zip_fclose);
    if (!stream || status.comp_size > input.bytes.size()) refuse_archive(input.file);
    const Bytes& bytes = members.emplace_back(Member{name, status, {input.file, status.comp_size}}).bytes;
    if (static_cast<std::size_t>(zip_fread(stream.get(), bytes.data(), bytes.size)) != bytes.size)
      refuse_archive(input.file);
  }
  return members;
}

bool unpack_member(const std::string& file, Member& member) {
  if (member.status.comp_method != ZIP_CM_STORE) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    const Bytes packed = std::exchange(member.bytes, {file, member.status.size});
    if (libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size, member.bytes.data(),
                                      member.bytes.size, nullptr) != LIBDEFLATE_SUCCESS)
      return false;
  }
  return libdeflate_crc32(0, member.bytes.data(), member.bytes.size) == member.status.crc;
}

std::map<std::string, Input> read_archive(const Input& input, const std::vector<std::string>& names) {
  std::vector<Member> members = packed_members(input, names);
  parallel_for(members.size(), [&](std::size_t i) {
    if (!unpack_member(input.file, members[i])) refuse_archive(input.file);
  });
  std::map<std::string, Input> files;
  for (const Member& member : members) {
    files[member.name] = {fmt::format("{}[{}]", input.file, member.name),
                          std::make_shared<const Bytes>(member.bytes),
                          {member.bytes.data(), member.bytes.size}};
  }
  return files;
}

}  // namespace
}  // namespace cleave::readers

const cleave::readers::ArchiveReader cleave_archive_reader = cleave::readers::read_archive;
