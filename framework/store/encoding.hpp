#pragma once

#include "engine/result.hpp"

#include <cleave/hash.hpp>
#include <cleave/value.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cleave::store {

// How values become the text and blobs of columns. What reads them back throws if they are malformed.

// As JSON, where NaN is null and infinity 9e999.
void append_number(std::string& text, double number);
// A JSON list of numbers, or of lists of `width` numbers.
std::string numbers_text(std::span<const double> numbers, std::size_t width = 0);
// Appends the numbers of such a text, or of a map between numbers. Their count must be a multiple of `width`.
void read_numbers(std::string_view text, std::vector<double>& numbers, std::size_t width = 1);
// A number that must be one of the `count` from `first`.
std::uint32_t read_index(double number, std::size_t first, std::size_t count);

Value read_value(std::string_view text);

Hash read_hash(std::string_view hex);

// The index of `name`, for an enum that is stored by its names.
std::size_t read_name(std::string_view name, std::span<const std::string_view> names);

std::string status_text(Result::Status status);
Result::Status read_status(std::string_view text);

std::vector<std::uint8_t> pack(const Predictions& predictions);
// The classes and groups must be below the given counts.
Predictions unpack(std::string_view packed, std::size_t classes, std::size_t groups);

}  // namespace cleave::store
