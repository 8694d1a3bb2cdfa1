#pragma once

#include "analysis/standings.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cleave {

// The key of the diagnostic that holds the score at which a fit cuts.
inline constexpr std::string_view cut_key = "cut";

// Why a method's results are not complete, or "" if they are.
std::string shortfall(const Board& board, std::size_t method);

// In one line, all that a method's user should know: its shortfall, its fits' attention messages and its
// tuned choices. Often empty.
std::string method_remark(const Board& board, std::size_t method);

// Gathers remarks on methods or datasets, so that those with the same remark share a line.
class RemarkList {
 public:
  void add(const std::string& name, const std::string& remark);  // ignores an empty remark
  std::vector<std::string> lines() const;

 private:
  std::vector<std::pair<std::string, std::vector<std::string>>> names_by_remark_;
  std::map<std::string, std::size_t> places_;  // of each remark in that list
  std::size_t added_ = 0;
};

// "0.1 (6 folds), 0 (3), 0.5 (1)": the most frequent texts that the diagnostics hold under a key.
std::string frequent_values(const DiagnosticSummary& diagnostics, const std::string& key);

}  // namespace cleave
