#pragma once

#include "registry/registry.hpp"

#include <cleave/model.hpp>
#include <cleave/table.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

// The training rows' moments, which `cleave explain` shows for a few features.
struct SavedMoments {
  arma::mat class_means;
  arma::mat within_scatter;
  arma::mat between_scatter;
};

// A model with all that it takes to read new rows for it.
struct SavedModel {
  static constexpr const char* format = "cleave-model";

  std::string method;
  std::vector<std::string> stages;
  std::string dataset;
  std::vector<std::string> features;
  std::vector<std::string> classes;  // those that it can predict
  arma::vec class_rows;
  Value encoding;  // as in Table
  arma::vec fill;  // for each feature, what a missing number becomes
  Diagnostics diagnostics;
  std::optional<SavedMoments> moments;
  ModelPtr model;
  std::vector<arma::vec> spreads{};  // as term_spreads gives them; format 1 has none

  std::string to_json() const;
  static SavedModel read(const std::filesystem::path& path, const Registry& registry);  // throws InputError

  // Some of a table's rows with their gaps filled, or their scores, for which sparse rows stay sparse.
  enum class Gives : std::uint8_t { rows, scores };
  arma::mat evaluate(Gives what, const Table& table, std::span<const RowId> ids) const;
  // The classes that `scores` choose. Throws if they are not finite.
  std::vector<ClassId> decide(const arma::mat& scores) const;
};

}  // namespace cleave
