#pragma once

#include <zip.h>

#include <memory>
#include <new>
#include <string_view>

namespace cleave::readers {

using ZipArchive = std::unique_ptr<zip_t, void (*)(zip_t*)>;
using ZipMember = std::unique_ptr<zip_file_t, int (*)(zip_file_t*)>;

// Null if the bytes, which must outlive it, are no zip archive.
inline ZipArchive open_zip(std::string_view bytes) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  ZipArchive archive(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) zip_source_free(source);
  return archive;
}

}  // namespace cleave::readers
