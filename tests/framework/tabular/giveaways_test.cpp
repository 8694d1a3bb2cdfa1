#include "reading.hpp"

#include "tabular/column_names.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

#include <numeric>

namespace cleave::testing {
namespace {

// The column `name`, a measurement, and two classes in sorted halves.
std::string beside_sorted_classes(const std::string& name, int rows,
                                  const std::function<std::string(int)>& cell) {
  Random random(1);
  return lines_of(name + ",x,class", rows, [&](int i) {
    return fmt::format("{},{:.4f},{}", cell(i), random.normal(), 2 * i < rows ? "a" : "b");
  });
}

std::function<std::string(int)> as_text(const std::function<long(int)>& number) {
  return [=](int i) { return std::to_string(number(i)); };
}

}  // namespace

TEST_CASE("Names tell identifiers and subjects from measurements") {
  const auto those = [](bool (*test)(std::string_view), bool wanted, Texts names) {
    std::erase_if(names, [&](const std::string& name) { return test(name) != wanted; });
    return names;
  };
  const Texts identifiers{"id",        "ID",          "patient_id", "SampleID", "index",
                          "...1",      "PassengerId", "rowid",      "id.1",     "Sample code number",
                          "record_no", "ID_sample",   "USUBJID"};
  const Texts measurements{"lipid", "paid", "valid",       "income", "body_mass_index", "NO",
                           "NO2",   "ID3",  "patient_age", "",       "cell_number",     "idle"};
  const Texts subjects{"subject", "Participant", "patient",  "speaker_no", "user_id",   "patientid",
                       "Subj",    "id",          "subject#", "animalID",   "sample_id", "patient_nr"};
  const Texts none;
  const Texts others{"mouse_x", "patient_age", "user_rating", "site_id", "persons",
                     "animal",  "sample",      "index",       "family"};
  CHECK(those(tabular::is_identifier_name, false, identifiers) == none);
  CHECK(those(tabular::is_identifier_name, false, subjects) == none);
  CHECK(those(tabular::is_identifier_name, true, measurements) == none);
  CHECK(those(tabular::is_subject_name, false, subjects) == none);
  CHECK(those(tabular::is_subject_name, true, others) == none);
}

TEST_CASE_METHOD(Reading, "A counter is left out whatever its gaps, order and name") {
  const int rows = GENERATE(40, 3000);
  std::vector<int> order(rows);
  std::iota(order.begin(), order.end(), 500);
  Random(2).shuffle(order);
  const std::vector<std::function<std::string(int)>> counters{
      as_text([](int i) { return i + i / 5; }),
      as_text([&](int i) { return order[i]; }),
      as_text([](int i) { return 90000 - i; }),
      as_text([&](int i) { return (2 * i < rows ? 100000 : 200000) + i; }),
      as_text([](int i) { return i == 7 ? 999999 : i; }),
      as_text([](int i) { return i == 7 ? 8 : i; }),
      [](int i) { return i % 9 == 0 ? "" : std::to_string(i); }};
  for (const auto& counter : counters) {
    const std::string text = beside_sorted_classes("q", rows, counter);
    CAPTURE(text.substr(0, 200));
    CHECK(csv(text).feature_names == Texts{"x"});
    CHECK(csv(text, {"keep=q"}).feature_names == Texts{"q", "x"});
  }
}

TEST_CASE_METHOD(Reading, "Scattered whole numbers are an identifier only by their name") {
  const auto scattered = as_text([](int i) { return 20000 + 37 * i + i % 11; });
  CHECK(csv(beside_sorted_classes("patient_id", 200, scattered)).feature_names == Texts{"x"});
  CHECK(csv(beside_sorted_classes("income", 200, scattered)).feature_names.size() == 2);
  const auto too_long = as_text([](int i) { return 9'000'000'000'000'000'000 + 3L * i; });
  CHECK(csv(beside_sorted_classes("tweet_id", 200, too_long)).feature_names == Texts{"x"});
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const auto age = as_text([&](int /*row*/) { return 20 + static_cast<long>(random.below(60)); });
    CHECK(csv(beside_sorted_classes("age", 20 + 10 * static_cast<int>(seed), age)).feature_names.size() == 2);
  }
}

TEST_CASE_METHOD(Reading, "Numbered subjects need a role") {
  const auto blocks = as_text([](int i) { return i / 8; });
  const auto crossed = as_text([](int i) { return i % 10; });
  CHECK_THROWS_WITH(csv(beside_sorted_classes("subject_id", 160, blocks)),
                    Contains("'subject_id'") && Contains("`group`"));
  CHECK_THROWS_WITH(csv(beside_sorted_classes("speaker", 160, crossed)), Contains("`group`"));
  CHECK(csv(beside_sorted_classes("speaker", 160, crossed), {"group=speaker"}).groups.levels.size() == 10);
  CHECK(
      csv(beside_sorted_classes("speaker", 160, as_text([](int i) { return i % 5; }))).feature_names.size() ==
      2);
  // Any other id is judged by its classes, and a measurement is not judged at all.
  CHECK_THROWS_WITH(csv(beside_sorted_classes("tree_id", 160, blocks)), Contains("`group`"));
  CHECK(csv(beside_sorted_classes("site_id", 160, crossed)).feature_names.size() == 2);
  CHECK(csv(beside_sorted_classes("patient_age", 160, blocks)).feature_names.size() == 2);
}

TEST_CASE_METHOD(Reading, "A few stray labels do not hide subjects, and a good predictor is none") {
  const auto with_strays = [](int values, int one_in) {
    return lines_of("who,class", 480, [=](int i) {
      const int value = i * values / 480;
      return fmt::format("s{},{}", value, (value + (i % one_in == 0 ? 1 : 0)) % 2);
    });
  };
  CHECK_THROWS_WITH(csv(with_strays(60, 480)), Contains("`group`"));
  CHECK_THROWS_WITH(csv(with_strays(60, 25)), Contains("`group`"));
  CHECK_THROWS_WITH(csv(with_strays(6, 25)), Contains("`group`"));
  CHECK(csv(with_strays(8, 6)).feature_names.size() == 8);
  // With a rare class, most values have one class by chance.
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    CHECK_NOTHROW(csv(lines_of("town,class", 300, [&](int i) {
      return fmt::format("t{},{}", random.below(40), i % 75 == 0 ? 1 : 0);
    })));
  }
}

TEST_CASE_METHOD(Reading, "The label under another name needs a role") {
  const auto [first, second] =
      GENERATE(table<std::string, std::string>({{"fir", "oak"}, {"1", "0"}, {"2.5", "7"}, {"", "yes"}}));
  const auto twin = [one = first, other = second](int i) { return i < 20 ? one : other; };
  const std::string text = beside_sorted_classes("kind", 40, twin);
  CHECK_THROWS_WITH(csv(text), Contains("column 'kind'") && Contains("`drop`"));
  CHECK(csv(text, {"drop=kind"}).feature_names == Texts{"x"});
  CHECK_NOTHROW(csv(text, {"keep=kind"}));
  CHECK_THROWS_WITH(
      csv(beside_sorted_classes("kind", 40, [&](int i) { return i == 33  ? ""
                                                                : i < 20 ? "0"
                                                                         : "1"; })),
      Contains("column 'kind'"));
  CHECK_NOTHROW(
      csv(beside_sorted_classes("kind", 40, [&](int i) { return twin(i % 10 == 3 ? 39 - i : i); })));
  CHECK_NOTHROW(csv(beside_sorted_classes("kind", 18, [&](int i) { return twin(i + 11); })));
}

}  // namespace cleave::testing
