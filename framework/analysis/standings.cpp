#include "analysis/standings.hpp"

#include "engine/measures.hpp"

#include <algorithm>
#include <set>
#include <string_view>

namespace cleave {

Board::Board(const Reader& reader, const Plan& plan, std::size_t dataset, std::size_t metric)
    : reader_(&reader),
      plan_(&plan),
      dataset_(dataset),
      metric_(metric),
      best_(plan.metrics.size(), no_value),
      optimistic_(plan.methods.size()) {
  std::vector<double> losses;
  for (std::size_t method = 0; method < plan.methods.size(); ++method) {
    summaries_.push_back(reader.summary(series(method)));
    order_.push_back(method);
    for (std::size_t m = 0; m < best_.size(); ++m) {
      const double value = score(method, m).value;
      best_[m] =
          plan.metrics[m].traits.higher_is_better ? std::fmax(best_[m], value) : std::fmin(best_[m], value);
    }
    const Score own = score(method);
    losses.push_back(!own.exists() ? HUGE_VAL : higher_is_better() ? -own.value : own.value);
  }
  // Sorting by rank keeps the config's order among scores that differ only by rounding.
  const std::vector<double> ranks = ranks_of(losses);
  std::stable_sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(!score(a).exists(), ranks[a]) < std::pair(!score(b).exists(), ranks[b]);
  });
  std::set<std::string_view> families;
  for (const std::size_t method : leaders()) {
    optimistic_[method] = is_grid_point(method) && families.insert(plan.methods[method].family).second;
  }
}

std::span<const std::size_t> Board::leaders(std::size_t most) const {
  const auto end = std::partition_point(order_.begin(), order_.end(),
                                        [this](std::size_t method) { return score(method).exists(); });
  return std::span(order_).first(std::min(most, static_cast<std::size_t>(end - order_.begin())));
}

Score Board::score(std::size_t method, std::size_t metric) const {
  const MetricSummary& found = summaries_[method].metrics[metric];
  if (is_leave_one_out(data()) && !std::isnan(found.pooled)) return {.value = found.pooled};
  const double value = mean_else_pooled(found.mean, found.pooled);
  return {value, found.sd, std::isnan(found.mean) && !std::isnan(value)};
}

bool Board::is_best(std::size_t method, std::size_t metric) const {
  return difference_of(score(method, metric).value, best_[metric]) == 0;
}

double Board::seconds_per_fit(std::size_t method) const {
  const SeriesSummary& own = summaries_[method];
  return own.done == 0 ? no_value : own.fit_seconds / static_cast<double>(own.done);
}

std::vector<Board> read_boards(const Reader& reader, const Plan& plan, std::size_t metric) {
  std::vector<Board> boards;
  boards.reserve(plan.datasets.size());
  for (std::size_t dataset = 0; dataset < plan.datasets.size(); ++dataset) {
    boards.emplace_back(reader, plan, dataset, metric);
  }
  return boards;
}

const char* status_word(const SeriesSummary& summary) {
  if (summary.failed > 0) return "failed";
  if (summary.skipped > 0) return "skipped";
  return summary.missing > 0 ? "incomplete" : "complete";
}

}  // namespace cleave
