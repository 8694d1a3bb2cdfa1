#include "runner/progress.hpp"

#include "store/records.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace cleave::runner {
namespace {

constexpr double bar_interval = 0.2;  // seconds
constexpr double shortest_line_interval = 5;
constexpr double longest_line_interval = 300;
constexpr std::size_t bar_cells = 24;

bool can_draw_bar() {
  const char* const terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

// A line that wraps could not be drawn over.
std::size_t terminal_columns() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string duration_text(double seconds) {
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

Progress::Progress(const Plan& plan, const Jobs& jobs)
    : plan_(plan), terminal_(can_draw_bar()), next_shown_(terminal_ ? bar_interval : shortest_line_interval) {
  for (const Job& job : jobs) {
    results_ += job.methods.size();
    effort_ += effort(job.dataset, job.batch) * static_cast<double>(job.methods.size());
  }
}

// A guess at a result's time, up to a factor: the cells of all the training sets that it fits.
double Progress::effort(std::uint32_t dataset, std::uint32_t batch) const {
  constexpr double overhead = 1e4;
  const PlannedDataset& data = plan_.datasets[dataset];
  const Batch& work = data.batches[batch];
  const double folds = work.kind == Batch::Kind::folds ? 1 : static_cast<double>(data.repeats) * data.folds;
  return work.count * folds * (overhead + data.train_rows * static_cast<double>(data.features));
}

void Progress::count(const Computed& computed) {
  ++finished_;
  if (is_failure(computed.result.status)) ++failed_;
  finished_effort_ += effort(computed.place.dataset, computed.place.batch);
}

void Progress::show(double seconds) {
  if (seconds < next_shown_ || finished_ == results_) return;
  const double share = std::min(finished_effort_ / effort_, 1.0);
  std::string line = fmt::format("{}/{} results", finished_, results_);
  if (failed_ > 0) line += fmt::format(", {} failed", failed_);
  if (finished_ > 0) {
    const double left = std::ceil(seconds * (1 - share) / share);
    line += ", about " + (left < 10 ? fmt::format("{} s", left) : duration_text(left)) + " left";
  }
  if (terminal_) {
    const std::string filled(static_cast<std::size_t>(share * bar_cells), '#');
    line = fmt::format("[{:.<{}}] {}", filled, bar_cells, line).substr(0, terminal_columns() - 1);
  }
  std::fputs((terminal_ ? '\r' + line + "\x1b[K" : line + '\n').c_str(), stderr);
  drawn_ = terminal_;
  next_shown_ =
      seconds +
      (terminal_ ? bar_interval : std::clamp(seconds / 4, shortest_line_interval, longest_line_interval));
}

void Progress::erase() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace cleave::runner
