#pragma once

#include "support/scratch.hpp"

#include <catch2/catch.hpp>

#include <sstream>

namespace cleave::testing {

using Catch::Contains;
using Cells = std::vector<std::vector<std::string>>;

inline Cells csv_cells(const std::string& text) {
  Cells rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line + ",");
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

inline Finished succeeded(const Scratch& folder, Words arguments) {
  Finished finished = folder.cleave(std::move(arguments));
  INFO(finished);
  REQUIRE(finished.status == 0);
  return finished;
}

inline void fit_on(const Scratch& folder, const std::string& table, const std::string& chain,
                   const Words& more = {}) {
  folder.write("d.csv", table);
  folder.write("e.yaml", "datasets: {d: d.csv}\nvalidation: resubstitution\nmethods: {m: " + chain + "}");
  Words arguments{"fit", "e.yaml", "-o", "m.json"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  succeeded(folder, arguments);
}

}  // namespace cleave::testing
