// libzip finds an archive's files, and libdeflate unpacks them, which is faster than libzip's zlib.

#include "readers.hpp"

#include <cleave/parallel.hpp>
#include <cleave/unpack.hpp>

#include <fmt/core.h>
#include <libdeflate.h>
#include <zip.h>

#include <memory>
#include <utility>

namespace cleave::readers {
namespace {

[[noreturn]] void refuse_archive(const std::string& file) {
  throw InputError({file}, "the file is damaged, cut short or not a zip archive", "copy or save it again");
}

struct Member {
  std::string name;
  zip_stat_t status{};
  std::string bytes{};
};

std::vector<Member> packed_members(const Input& input, const std::vector<std::string>& names) {
  zip_source_t* const source = zip_source_buffer_create(input.bytes.data(), input.bytes.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(source, ZIP_RDONLY, nullptr),
                                                         zip_discard);
  if (!archive) {
    zip_source_free(source);
    refuse_archive(input.file);
  }
  const std::size_t limit = unpack_limit(input.bytes.size());
  std::size_t unpacked = 0;
  std::vector<Member> members;
  for (const std::string& name : names) {
    zip_stat_t status;
    if (zip_stat(archive.get(), name.c_str(), 0, &status) != 0) continue;
    if (status.size > limit - unpacked) {
      throw InputError({input.file},
                       fmt::format("the file unpacks to more than its limit of {} MiB", limit >> 20U),
                       "save it without compression, or with fewer rows");
    }
    unpacked += status.size;
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(
        zip_fopen_index(archive.get(), status.index, ZIP_FL_COMPRESSED), zip_fclose);
    if (!stream || status.comp_size > input.bytes.size()) refuse_archive(input.file);
    std::string& bytes = members.emplace_back(Member{name, status, std::string(status.comp_size, 0)}).bytes;
    if (zip_fread(stream.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) refuse_archive(input.file);
  }
  return members;
}

bool unpack_member(Member& member) {
  if (member.status.comp_method != ZIP_CM_STORE) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    const std::string packed = std::exchange(member.bytes, std::string(member.status.size, 0));
    if (libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(), member.bytes.data(),
                                      member.bytes.size(), nullptr) != LIBDEFLATE_SUCCESS)
      return false;
  }
  return libdeflate_crc32(0, member.bytes.data(), member.bytes.size()) == member.status.crc;
}

std::map<std::string, Input> read_archive(const Input& input, const std::vector<std::string>& names) {
  std::vector<Member> members = packed_members(input, names);
  parallel_for(members.size(), [&](std::size_t i) {
    if (!unpack_member(members[i])) refuse_archive(input.file);
  });
  std::map<std::string, Input> files;
  for (Member& member : members) {
    const auto owner = std::make_shared<const std::string>(std::move(member.bytes));
    files[member.name] = {fmt::format("{}[{}]", input.file, member.name), owner, *owner};
  }
  return files;
}

}  // namespace
}  // namespace cleave::readers

const cleave::readers::ArchiveReader cleave_archive_reader = cleave::readers::read_archive;
