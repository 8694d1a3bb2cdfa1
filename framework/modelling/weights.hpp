#pragma once

// What `cleave explain` shows beside each weight.

#include "modelling/saved_model.hpp"
#include "output/text_table.hpp"

#include <cleave/anatomy.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

inline constexpr const char* constant_term = "(constant)";

struct FeatureFacts {
  std::string name;
  double mean = 0;                           // in the training rows
  bool has_gaps = false;                     // which that mean fills
  std::optional<std::size_t> text_column{};  // of which it marks one value
};

std::vector<FeatureFacts> feature_facts(const SavedModel& saved);

// One set of an explanation's formulas.
class Weights {
 public:
  Weights(const SavedModel& saved, const Explanation& explanation, std::size_t index,
          const std::vector<FeatureFacts>& features);

  const Formulas& formulas() const { return formulas_; }
  bool has_spreads() const { return !spreads_.is_empty() && !formulas_.one_term_each; }
  bool has_fills() const;
  bool has_references() const { return !references_.empty(); }

  Cell weight(std::size_t term, std::size_t k) const;
  Cell standardised(std::size_t term, std::size_t k) const;
  // For one unit more, or for a text value in place of its reference. With more than two classes, against the
  // first.
  Cell odds_ratio(std::size_t term, std::size_t k) const;
  Cell reference(std::size_t term) const;
  Cell fill(std::size_t term) const;

  // The terms, by their largest standardised weight in these formulas. A long list leaves out the unused.
  std::vector<std::size_t> order(const arma::span& functions) const;

 private:
  // The value of a text column that its others are compared with.
  struct Reference {
    std::size_t feature = 0;
    std::optional<std::size_t> term{};  // none if it has no weight
  };

  const FeatureFacts* text_value(std::size_t term) const;
  const Reference* reference_of(std::size_t term) const;
  void choose_references();
  double log_odds(std::size_t term, std::size_t k) const;

  const Formulas& formulas_;
  const std::vector<FeatureFacts>& features_;
  arma::vec spreads_;
  std::map<std::size_t, Reference> references_;  // by text column
};

}  // namespace cleave
