#include "analysis/report/figures.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

// In the order of FigureKind.
const std::vector<std::string>& kind_names() {
  static const std::vector<std::string> names = {
      "ranks",       "learning", "scores",   "fit-time", "roc",      "precision-recall",
      "calibration", "grid",     "features", "path",     "confusion"};
  return names;
}

}  // namespace

std::vector<FigureKind> figure_kinds(std::string_view list) {
  const std::vector<std::string>& names = kind_names();
  std::vector<FigureKind> kinds;
  while (!list.empty()) {
    const std::string_view name = list.substr(0, list.find_first_of(", "));
    list.remove_prefix(std::min(list.size(), list.find_first_not_of(", ", name.size())));
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
      throw InputError({}, visible(fmt::format("there is no kind of figure called '{}'", name)),
                       "the kinds are " + listed(names, names.size()));
    }
    kinds.push_back(static_cast<FigureKind>(found - names.begin()));
  }
  return kinds;
}

}  // namespace cleave
