#include "tabular/footers.hpp"

#include "tabular/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace cleave::tabular {
namespace {

enum class Statistic : std::uint8_t { sum, mean, median, deviation, variance, least, most, count, other };

struct Caption {
  Statistic statistic;
  bool is_plain;           // the words are hardly anyone's name or code, as Max and SD are
  std::string_view words;  // with a blank on both sides of each
};

constexpr std::array captions{
    Caption{Statistic::sum, true,
            " total totals totale totaal sum sums summe gesamt somme suma итого всего 合计 合計 "},
    Caption{Statistic::mean, true,
            " mean means average averages avg mittelwert durchschnitt moyenne promedio média gemiddelde "
            "среднее 平均 "
            "平均值 "},
    Caption{Statistic::median, true, " median mediana médiane "},
    Caption{Statistic::deviation, true,
            " stdev stddev stdevs stdevp standarddeviation stddeviation standardabweichung "},
    Caption{Statistic::deviation, false, " sd std "},
    Caption{Statistic::variance, true, " variance "},
    Caption{Statistic::variance, false, " var "},
    Caption{Statistic::least, true, " minimum "},
    Caption{Statistic::least, false, " min "},
    Caption{Statistic::most, true, " maximum "},
    Caption{Statistic::most, false, " max "},
    Caption{Statistic::count, true, " count "},
    Caption{Statistic::count, false, " n "},
    Caption{Statistic::other, true, " standarderror stderr stderror skewness kurtosis subtotal summary "},
    Caption{Statistic::other, false, " se sem cv iqr q1 q3 range mode 25% 50% 75% "}};

// "Std. dev.:", "Grand total" and "Mean (n=30)" are captions too.
const Caption* find_caption(const std::string& word) {
  std::string key = folded(word.substr(0, word.find('(')));
  std::erase_if(key, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '%'; });
  for (const std::string_view prefix : {"grand", "overall", "column"}) {
    if (key.starts_with(prefix)) key.erase(0, prefix.size());
  }
  const auto found = std::find_if(captions.begin(), captions.end(), [&](const Caption& caption) {
    return caption.words.find(" " + key + " ") != std::string_view::npos;
  });
  return found == captions.end() ? nullptr : &*found;
}

// As in "Source: the 1990 census".
bool is_credit(const std::string& word) {
  constexpr std::string_view headings = " source sources note notes quelle anmerkung fuente fonte nota bron ";
  const std::size_t colon = word.find(':');
  return colon != std::string::npos &&
         headings.find(" " + folded(word.substr(0, colon)) + " ") != std::string_view::npos;
}

bool is_statistic_of(double cell, Statistic statistic, std::vector<double> numbers) {
  std::sort(numbers.begin(), numbers.end());
  const auto count = static_cast<double>(numbers.size());
  const double sum = std::accumulate(numbers.begin(), numbers.end(), 0.0);
  double squares = 0;
  for (const double number : numbers) squares += (number - sum / count) * (number - sum / count);
  const double variance = squares / (count - 1);
  const double median = (numbers[numbers.size() / 2] + numbers[(numbers.size() - 1) / 2]) / 2;
  const std::array values{sum,         sum / count,     median,         std::sqrt(variance),
                          variance,    numbers.front(), numbers.back(), count,
                          missing_cell};
  // People round them.
  return std::abs(cell - values.at(static_cast<std::size_t>(statistic))) <= 0.1 * std::sqrt(variance);
}

// A row with a caption that no other row has in that column.
struct Candidate {
  std::size_t row = 0;
  std::size_t column = 0;
  const Caption* caption = nullptr;
};

class FooterJudge {
 public:
  FooterJudge(const RawTablePtr& table, const Vouches& is_value) : table_(table), is_value_(is_value) {}

  // From the last row up. A remark or an empty row may stand among them.
  std::vector<Candidate> candidates() const {
    constexpr std::size_t longest_footer = 16;
    std::vector<Candidate> found;
    for (std::size_t row = table_->rows(); row-- > 1 && table_->rows() - row <= longest_footer;) {
      const std::vector<double> cells = cells_in_row(*table_, row);
      const std::optional<Candidate> candidate = candidate_in(row, cells);
      if (candidate) found.push_back(*candidate);
      if (!candidate && (cells.size() < 3 || count_filled(cells) > 1)) break;
    }
    return found;
  }

  // Leaves out last lines that hold only a source or a note, at the margin, and the empty rows above them.
  std::size_t rows_above_credits() const {
    std::size_t body = table_->rows();
    if (table_->columns.size() < 3 || !table_->columns.front().has_words) return body;
    bool has_credit = false;
    for (std::size_t row = body; row-- > 1;) {
      const std::vector<double> cells = cells_in_row(*table_, row);
      const std::size_t filled = count_filled(cells);
      if (filled > 0) {
        if (filled > 1 || !Words::is_word(cells.front())) break;
        const std::string word = column(0).word(cells.front());
        if (!is_credit(word) || is_value_(0, word)) break;
        has_credit = true;
      }
      if (has_credit) body = row;
    }
    return body;
  }

  // Whether the numbers are the statistic that the caption names.
  bool adds_up(const Candidate& candidate, std::size_t body) const {
    constexpr std::size_t enough = 20;
    const std::vector<double> cells = cells_in_row(*table_, candidate.row);
    std::size_t tried = 0;
    std::size_t right = 0;
    for (std::size_t j = 0; j < cells.size() && tried < enough; ++j) {
      if (std::isnan(cells[j])) continue;
      std::vector<double> numbers = column(j).cells();
      numbers.resize(body);
      std::erase_if(numbers, [](double cell) { return std::isnan(cell); });
      if (numbers.size() < 2) continue;
      ++tried;
      right += is_statistic_of(cells[j], candidate.caption->statistic, std::move(numbers)) ? 1 : 0;
    }
    return right >= 2 && 4 * right >= 3 * tried;
  }

  bool is_summary(const Candidate& candidate, bool may_ask) const {
    const std::unordered_set<std::string_view> others = words_above(candidate.column, candidate.row);
    if (others.empty() || adds_up(candidate, candidate.row)) return true;
    const Caption& caption = *candidate.caption;
    if (caption.statistic == Statistic::sum && candidate.column == 0) return true;
    // A summary has nothing to say in the other columns of text.
    const std::vector<double> cells = cells_in_row(*table_, candidate.row);
    bool lacks_text = false;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      if (j == candidate.column || !table_->columns[j].has_words) continue;
      if (!column(j).is_word(cells[j])) {
        lacks_text = true;
      } else if (words_above(j, candidate.row).contains(column(j).word(cells[j]))) {
        return false;
      }
    }
    const bool among_names = 2 * others.size() > candidate.row;
    if (lacks_text || among_names) return caption.is_plain && (may_ask || among_names);
    const std::string& word = column(candidate.column).word(cells[candidate.column]);
    if (!may_ask || word.size() == 1) return false;
    column(candidate.column)
        .refuse(candidate.row,
                fmt::format("has {} in the last row only, which may sum up the others", shown(word)),
                "delete the row if it does; if this is a value like the others, name the column under "
                "`categorical`");
  }

 private:
  Column column(std::size_t j) const { return {table_, j}; }

  static std::size_t count_filled(const std::vector<double>& cells) {
    return static_cast<std::size_t>(std::count_if(
        cells.begin(), cells.end(), [](double cell) { return !std::isnan(cell) || Words::is_word(cell); }));
  }

  std::unordered_set<std::string_view> words_above(std::size_t j, std::size_t row) const {
    const Column source = column(j);
    const std::vector<double> cells = source.cells();
    std::unordered_set<std::string_view> words;
    for (std::size_t i = 0; i < row; ++i) {
      if (source.is_word(cells[i])) words.insert(source.word(cells[i]));
    }
    return words;
  }

  std::optional<Candidate> candidate_in(std::size_t row, const std::vector<double>& cells) const {
    constexpr std::size_t each_end = 20;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      const bool inner = j >= each_end && j + each_end < cells.size();
      if (inner || !table_->columns[j].has_words || !Words::is_word(cells[j])) continue;
      const std::string& word = column(j).word(cells[j]);
      const Caption* caption = find_caption(word);
      if (caption != nullptr && !is_value_(j, word) && !words_above(j, row).contains(word))
        return Candidate{row, j, caption};
    }
    return std::nullopt;
  }

  const RawTablePtr& table_;
  const Vouches& is_value_;
};

}  // namespace

std::size_t rows_above_footer(const RawTablePtr& table, const Vouches& is_value, bool may_ask) {
  const FooterJudge judge(table, is_value);
  std::vector<Candidate> found = judge.candidates();
  while (!found.empty() && found.back().column != found.front().column) found.pop_back();
  if (found.empty()) return judge.rows_above_credits();
  // Two captions in a row leave no doubt.
  return found.size() > 1 || judge.is_summary(found.back(), may_ask) ? found.back().row
                                                                     : judge.rows_above_credits();
}

}  // namespace cleave::tabular
