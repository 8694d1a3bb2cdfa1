#include "chunks.hpp"

#include <cleave/cells.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <exception>
#include <numeric>

namespace cleave::files {
namespace {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr std::size_t chunk_bytes = 64;  // so that short inputs cross chunks
#else
constexpr std::size_t chunk_bytes = std::size_t{1} << 19U;
#endif

}  // namespace

std::vector<Chunk> split_into_chunks(const Input& text, Place start) {
  std::vector<Chunk> chunks;
  for (std::size_t offset = start.offset; offset < text.bytes.size(); offset = chunks.back().end) {
    chunks.push_back({{offset}, next_line_start(text, std::min(text.bytes.size(), offset + chunk_bytes))});
  }
  parallel_for(chunks.size(), [&](std::size_t i) {
    Chunk& chunk = chunks[i];
    const std::string_view bytes = text.bytes.substr(chunk.start.offset, chunk.end - chunk.start.offset);
    chunk.lines = count_line_ends(bytes) + (bytes.back() == '\n' || bytes.back() == '\r' ? 0 : 1);
  });
  for (Chunk& chunk : chunks) {
    chunk.start.line = start.line;
    start.line += chunk.lines;
  }
  return chunks;
}

void for_each_chunk(std::size_t count, const std::function<void(std::size_t)>& read) {
  std::vector<std::exception_ptr> errors(count);
  parallel_for(count, [&](std::size_t i) {
    try {
      read(i);
    } catch (const InputError&) {
      errors[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

std::string_view take_line(const Input& text, Place& place) {
  const std::size_t start = place.offset;
  place = {next_line_start(text, start), place.line + 1};
  return trimmed(text.bytes.substr(start, place.offset - start));
}

std::vector<std::size_t> number_data_lines(const Input& text, const std::vector<Chunk>& chunks,
                                           char comment_mark) {
  std::vector<std::size_t> before(chunks.size() + 1);
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    std::size_t count = 0;
    for_each_data_line(text, chunks[i], comment_mark,
                       [&](std::string_view /*line*/, std::size_t /*number*/) { ++count; });
    before[i + 1] = count;
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  return before;
}

}  // namespace cleave::files
