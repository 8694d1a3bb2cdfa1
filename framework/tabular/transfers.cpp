#include "tabular/transfers.hpp"

#include "tabular/calendar.hpp"
#include "tabular/typing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave::tabular {
namespace {

std::vector<std::uint32_t> value_offsets(const Column& column, const Levels& found, const ColumnUse& use,
                                         bool accept_lookalikes, std::vector<std::string>& notes) {
  const ValueFinder known(use.values, accept_lookalikes);
  std::vector<std::uint32_t> offsets;
  std::vector<std::string> unseen;
  for (const Level& level : found.levels) {
    offsets.push_back(known.find(level.text));
    if (offsets.back() == no_level) unseen.push_back(shown(level.text));
  }
  offsets.push_back(use.has_missing_value ? static_cast<std::uint32_t>(use.values.size()) : no_level);
  if (!use.has_missing_value && found.missing() > 0) unseen.emplace_back("a missing cell");
  if (!unseen.empty()) {
    notes.push_back(fmt::format("{} of {} has values not seen in training, which give all zeros: {}",
                                column.title(), column.table->file, some_of(unseen)));
  }
  return offsets;
}

}  // namespace

Transfers::Transfers(const MatchedSheet& file, const Encoding& encoding, std::vector<std::string>& notes)
    : number_features(file.sheet.raw().columns.size(), no_level) {
  for (std::size_t j = 0; j < encoding.uses.size(); ++j) {
    const ColumnUse& use = encoding.uses[j];
    if (!use.gives_features()) continue;
    const std::size_t source = *file.sources[j];
    const auto feature = static_cast<std::uint32_t>(features);
    features += use.features();
    if (use.role == Role::number) {
      require_numbers(file.sheet, source);
      number_features[source] = feature;
      continue;
    }
    const Column column = file.sheet.column(source);
    const Levels& found = file.sheet.text(source);
    Transfer& transfer = others.emplace_back(Transfer{use.role, feature, found.codes.data()});
    if (use.role == Role::date) {
      transfer.days = level_days(column, found, use.date_order);
    } else if (use.role == Role::text) {
      transfer.offsets = value_offsets(column, found, use, encoding.accept_lookalikes, notes);
    } else {
      transfer.counts = &file.sheet.word_counts(source);
    }
  }
}

std::optional<std::size_t> Transfers::plain_slice() const {
  if (!others.empty()) return std::nullopt;
  const auto first =
      static_cast<std::size_t>(std::ranges::find(number_features, 0U) - number_features.begin());
  if (first + features > number_features.size()) return std::nullopt;
  for (std::size_t feature = 0; feature < features; ++feature) {
    if (number_features[first + feature] != feature) return std::nullopt;
  }
  return first;
}

}  // namespace cleave::tabular
