#include "solvers/class_groups.hpp"

#include <algorithm>
#include <vector>

namespace cleave::solvers {
namespace {

// A row's two likeliest classes.
struct Rivals {
  std::size_t first = 0;
  std::size_t second = 0;
  double first_chance = 0;
  double second_chance = 0;
};

// The closest contests first.
std::vector<Rivals> rivals_in_rows(const arma::mat& probabilities) {
  std::vector<Rivals> rows(probabilities.n_rows);
  for (std::size_t k = 0; k < probabilities.n_cols; ++k) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double p = probabilities.at(i, k);
      Rivals& row = rows[i];
      if (p <= row.second_chance) continue;
      row = p > row.first_chance ? Rivals{k, row.first, p, row.first_chance}
                                 : Rivals{row.first, k, row.first_chance, p};
    }
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const Rivals& row) { return row.first_chance * row.second_chance; });
  return rows;
}

}  // namespace

arma::uvec group_confused_classes(const arma::mat& probabilities, std::size_t groups) {
  const std::size_t classes = probabilities.n_cols;
  const std::vector<Rivals> contests = rivals_in_rows(probabilities);
  arma::uvec leaders = arma::regspace<arma::uvec>(0, classes - 1);
  arma::uvec sizes(classes, arma::fill::ones);  // at each group's leader
  std::size_t count = classes;
  // Small groups join first, or one chain of rivals would take in most classes.
  for (std::size_t largest = 2; count > groups && largest <= classes; largest += (largest + 1) / 2) {
    for (const Rivals& contest : contests) {
      const arma::uword kept = leaders[contest.first];
      const arma::uword joined = leaders[contest.second];
      if (count == groups || kept == joined || sizes[kept] + sizes[joined] > largest) continue;
      leaders.replace(joined, kept);
      sizes[kept] += std::exchange(sizes[joined], 0);
      --count;
    }
  }
  // Groups that share no row may be left over, and any of them can go together.
  const arma::uvec numbers = arma::cumsum(sizes > 0) - 1;
  arma::uvec group_of = numbers(leaders);
  for (arma::uword& group : group_of) group %= groups;
  return group_of;
}

}  // namespace cleave::solvers
