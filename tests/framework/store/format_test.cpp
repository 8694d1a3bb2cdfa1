#include "sql.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"
#include "support/scratch.hpp"

#include <catch2/catch.hpp>

#include <map>
#include <sstream>

namespace cleave::testing {
namespace {

std::filesystem::path copy_format(int format, const Scratch& folder, const std::string& name) {
  return folder.write(name, read_file(source_path("tests/framework/runner/version" + std::to_string(format) +
                                                  "/results.db")));
}

// Merging nothing into a file only brings it to the current format.
void upgrade_file(const std::filesystem::path& file) { merge_databases({}, file, {}); }

std::string rows_of(const std::filesystem::path& file, const std::string& columns, const std::string& name) {
  return sql(file, "SELECT " + columns + " FROM " + name);
}

}  // namespace

TEST_CASE("upgrading keeps every value of every table and documented view") {
  const int format = GENERATE(1, 2);
  const Scratch folder;
  const auto before = copy_format(format, folder, "before.db");
  const auto after = copy_format(format, folder, "after.db");
  upgrade_file(after);
  REQUIRE(sql(after, "PRAGMA user_version") == "3");
  std::istringstream names(sql(before,
                               "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') "
                               "AND name NOT LIKE 'current%'"));
  int compared = 0;
  for (std::string name; std::getline(names, name); ++compared) {
    CAPTURE(name);
    const std::string columns = sql(before,
                                    "SELECT group_concat(iif(type = 'BLOB', 'hex(' || name || ')', name)) "
                                    "FROM pragma_table_info('" +
                                        name + "')");
    CHECK(rows_of(after, columns, name) == rows_of(before, columns, name));
  }
  CHECK(compared >= 26);

  upgrade_file(folder / "fresh.db");
  const std::string layout =
      "SELECT m.name, iif(m.type = 'table', '', m.sql), c.name, c.type FROM sqlite_master m "
      "LEFT JOIN pragma_table_info(m.name) c ORDER BY m.name, c.cid";
  CHECK(sql(after, layout) == sql(folder / "fresh.db", layout));
}

TEST_CASE("format 1 is read without changing the file, and gains what it did not store") {
  const Scratch folder;
  const auto file = copy_format(1, folder, "old.db");
  const std::string bytes = read_file(file);
  const Reader reader(file);
  const Plan plan = reader.plan("first");
  const PlannedDataset& data = plan.datasets.at(0);
  CHECK(data.origin == data.data);
  const Predictions predictions = reader.predictions({plan}, 1).value();
  REQUIRE(predictions.majorities.size() == data.folds);
  // The first fold trained on the rows that the others test.
  std::map<ClassId, int> trained;
  for (std::size_t i = predictions.fold_sizes[0]; i < predictions.truth.size(); ++i)
    ++trained[predictions.truth[i]];
  for (const auto& [label, rows] : trained) CHECK(rows <= trained.at(predictions.majorities[0]));
  CHECK((read_file(file) == bytes));
}

TEST_CASE("datasets of format 1 share an origin if a file or equal data links them") {
  const Scratch folder;
  const auto file = copy_format(1, folder, "old.db");
  sql(file, "DELETE FROM datasets");
  sql(file,
      "INSERT INTO datasets SELECT NULL, 1, column1, '', '', column2, column3, '', 0, 0, '', '', column4, "
      "'', "
      "0, 0, 0, 0, '', '' FROM (VALUES ('a', 'x.csv', 'h1', 'kfold'), ('b', 'x.csv', 'h2', 'leave_one_out'), "
      "('c', 'y.csv', 'h2', 'resubstitution'), ('d', 'y.csv', 'h3', 'holdout'), "
      "('e', 'synthetic', 'h4', 'kfold'), ('f', 'synthetic', 'h5', 'kfold'))");
  upgrade_file(file);
  CHECK(sql(file, "SELECT origin_hash, evidence FROM datasets ORDER BY name") ==
        "h1|folds\nh1|rows\nh1|none\nh1|folds\nh4|folds\nh5|folds");
}

TEST_CASE("a file restored from a dump, which has lost its pragmas, is still known") {
  const int format = GENERATE(1, 2);
  const Scratch folder;
  const auto file = copy_format(format, folder, "restored.db");
  if (GENERATE(false, true)) upgrade_file(file);
  sql(file, "PRAGMA application_id = 0");
  sql(file, "PRAGMA user_version = 0");
  const Reader reader(file);
  const Plan plan = reader.plan(format == 1 ? "first" : "second");
  CHECK(reader.summary({plan}).complete());
}

}  // namespace cleave::testing
