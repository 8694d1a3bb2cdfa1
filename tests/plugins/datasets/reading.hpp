#pragma once

#include "support/scratch.hpp"

#include "tabular/load.hpp"

#include <cleave/dataset.hpp>

#include <catch2/catch.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace cleave::testing {

using Texts = std::vector<std::string>;
using Numbers = std::vector<double>;
using Catch::Contains;

// Stands for NaN, which equals nothing, in what cells_of gives.
inline constexpr double gap = -777;

Numbers cells_of(const Table& table);
Texts labels_of(const Table& table);
std::string notes_of(const Table& table);

// `header`, then line(0) to line(count - 1).
std::string lines_of(const std::string& header, int count, const std::function<std::string(int)>& line);

std::unique_ptr<Dataset> make_dataset(const std::string& plugin, Value::Map values);

// Reads files in a scratch folder. Settings are those of `--set`, with @ for the folder.
struct Reading : Scratch {
  std::unique_ptr<Dataset> open(const std::string& name, Texts settings = {}) const;
  Table load(const std::string& name, std::string_view content, const Texts& settings = {}) const;
  Table load_like(const Table& training, const std::string& name, std::string_view content) const;
  Table csv(std::string_view content, const Texts& settings = {}) const {
    return load("t.csv", content, settings);
  }
};

}  // namespace cleave::testing
