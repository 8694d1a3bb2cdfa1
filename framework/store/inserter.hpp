#pragma once

#include "store/connection.hpp"
#include "store/packed_result.hpp"
#include "store/results.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

namespace cleave::store {

// Adds results of one stored plan within one transaction, and then all that follows from them.
class Inserter {
 public:
  Inserter(Connection& database, const Plan& plan) : database_(database), plan_(plan) {}

  // Does nothing if a result that is done or skipped is there already.
  void insert(std::size_t dataset, std::size_t method, std::size_t batch, const PackedResult& result, Id run);

  // Has `settle` look at every series of the plan: a new plan may need only results that are stored.
  void touch_all();

  // Stores the pooled values, confusion counts and summaries that have become complete.
  void settle(const Pool& pool);

 private:
  struct Touched {
    Id series = 0;
    std::set<std::uint32_t> repeats;
  };

  Touched& touch(std::size_t dataset, std::size_t method);
  double text_id(const std::string& text);
  std::string diagnostics_text(const std::vector<FoldDiagnostic>& diagnostics);
  Id next_predictions();

  Connection& database_;
  const Plan& plan_;
  std::map<std::pair<std::size_t, std::size_t>, Touched> touched_;
  std::unordered_map<std::string, Id> texts_;
  std::optional<Id> last_predictions_;
};

}  // namespace cleave::store
