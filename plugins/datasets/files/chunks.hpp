#pragma once

// Text cut at line ends into pieces that threads read at the same time.

#include <cleave/input.hpp>

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace cleave::files {

// The start of a line.
struct Place {
  std::size_t offset = 0;
  std::size_t line = 1;
};

struct Chunk {
  Place start;
  std::size_t end = 0;
  std::size_t lines = 0;
};

// The pieces depend on the text alone, never on the threads.
std::vector<Chunk> split_into_chunks(const Input& text, Place start);

// Calls read(0) to read(count - 1) in parallel, and throws the error that comes first in the file.
void for_each_chunk(std::size_t count, const std::function<void(std::size_t)>& read);

// Gives the line at `place`, trimmed, and moves on to the next.
std::string_view take_line(const Input& text, Place& place);

// Calls visit(line, its number) for the lines that are neither blank nor comments.
template <class Visit>
void for_each_data_line(const Input& text, const Chunk& chunk, char comment_mark, Visit visit) {
  for (Place place = chunk.start; place.offset < chunk.end;) {
    const std::string_view line = take_line(text, place);
    if (!line.empty() && line.front() != comment_mark) visit(line, place.line - 1);
  }
}

// The number of such lines before each chunk, and then in all.
std::vector<std::size_t> number_data_lines(const Input& text, const std::vector<Chunk>& chunks,
                                           char comment_mark);

}  // namespace cleave::files
