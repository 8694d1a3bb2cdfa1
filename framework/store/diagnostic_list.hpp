#pragma once

#include "store/records.hpp"
#include "store/results.hpp"

#include <array>
#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

namespace cleave::store {

// Gathers stored diagnostics by their key, and by their value where that is a text or a tuned choice.
class DiagnosticList {
 public:
  explicit DiagnosticList(Connection& database) : texts_(database) {}

  // One result's column `diagnostics`.
  void add(std::string_view column);
  DiagnosticSummary take();

 private:
  // Keys and texts go by their ids.
  void add_to_range(double key, double number);
  void add_to_tally(double key, double text, double number);

  DiagnosticsReader texts_;
  std::vector<double> numbers_;
  std::map<double, std::size_t> ranges_;
  std::map<std::array<double, 2>, std::size_t> text_tallies_;
  std::map<std::array<double, 2>, std::size_t> number_tallies_;
  DiagnosticSummary summary_;
};

}  // namespace cleave::store
