#include "framework/runner/bench.hpp"
#include "support/interpreter.hpp"

namespace cleave::testing {
namespace {

using Catch::Contains;

// One table as d.csv, d.parquet and d.feather. The row groups have different categories.
constexpr const char* write_tables = R"py(
import csv, datetime, decimal, json, random
import pyarrow as pa, pyarrow.feather, pyarrow.parquet
draw = random.Random(1)
rows = [{"size": None if n % 7 == 0 else draw.gauss(n % 2, 1), "count": draw.randrange(9),
         "price": decimal.Decimal(draw.randrange(99)) / 4, "flag": draw.random() < 0.5,
         "colour": None if n == 3 else draw.choice(["red", "grün"] if n < 30 else ["blue", "red"]),
         "day": datetime.date(2020, 1, 1) + datetime.timedelta(draw.randrange(99)),
         "at": datetime.datetime(2020, 1, 1) + datetime.timedelta(hours=draw.randrange(99)),
         "who": 2**60 + n % 6, "class": "ab"[n % 2]} for n in range(60)]
with open("d.csv", "w", encoding="utf-8") as file:
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    writer.writerows(rows)
table = pa.Table.from_pylist(rows)
table = table.append_column("__index_level_0__", [list(range(0, 600, 10))]).append_column("tags", [[[1]] * 60])
table = table.replace_schema_metadata({"pandas": json.dumps({"index_columns": ["__index_level_0__"]})})
parts = [part.set_column(4, "colour", part["colour"].dictionary_encode()) for part in (table[:30], table[30:])]
pa.parquet.write_table(pa.concat_tables(parts), "d.parquet", row_group_size=30)
pa.feather.write_feather(table, "d.feather", chunksize=25)
codes = pa.array([10, 20, 30] * 20).dictionary_encode()
marks = pa.array(["x", None, "y", "y"] * 15).dictionary_encode(null_encoding="encode")
pa.feather.write_feather(pa.table({"code": codes, "mark": marks, "class": table["class"]}), "codes.feather",
                         chunksize=25)
)py";

// Tables that take several blocks down or across, in batches of many sizes. The first integer that a double
// cannot hold and the last kind of text come late.
constexpr const char* write_large_tables = R"py(
import random
import pyarrow as pa, pyarrow.csv, pyarrow.feather, pyarrow.parquet
draw = random.Random(1)
def write(name, columns):
    table = pa.table(columns)
    pa.csv.write_csv(table, name + ".csv")
    for size in (999, 70001):
        pa.parquet.write_table(table, f"{name}{size}.parquet", row_group_size=size)
        pa.feather.write_feather(table, f"{name}{size}.feather", chunksize=size)
def numbers(kind, count, low=0):
    return pa.array([None if draw.random() < 0.1 else draw.randrange(low, 100) for _ in range(count)]).cast(kind)
rows = range(70100)
write("tall", {
    **{kind: numbers(kind, len(rows), 0 if kind[0] == "u" else -99) for kind in ("int8", "uint16", "int64", "float")},
    "town": [None if n % 11 == 0 else f"t{draw.randrange(3 + n // 22000)}" for n in rows],
    "who": [2**60 + n % 2 if n > 70050 else n % 5 for n in rows], "class": [draw.choice("ab") for _ in rows]})
write("wide", {**{f"x{j}": numbers("double", 30) for j in range(600)}, "class": ["a", "b"] * 15})
)py";

bool has_pyarrow(const Bench& bench) {
  const bool is_found = bench.run({chosen_python(), "-c", "import pyarrow"}).status == 0;
  if (!is_found) WARN("skipped: " << chosen_python() << " has no pyarrow; set CLEAVE_PYTHON to one that has");
  return is_found;
}

}  // namespace

TEST_CASE("Parquet and Feather give the results of the same table in CSV") {
  const Bench bench("");
  if (!has_pyarrow(bench)) return;
  bench.expect(0, {chosen_python(), "-c", write_tables});
  bench.write("pyarrow.py", "open('ran', 'w')");
  const auto run_on = [&](const std::string& file, int status) {
    bench.configure("m: fisher",
                    "plugins: []\nkeep_scores: true\nvalidation: {kfold: {folds: 3}}\n"
                    "datasets: {d: {group: who, path: " +
                        file + "}}");
    return bench.run_into(file + ".db", status).err;
  };
  run_on("d.csv", 0);
  for (const std::string file : {"d.parquet", "d.feather"}) {
    CHECK_THAT(run_on(file, 0), Contains("pandas' index") && Contains("'tags'"));
    CHECK(bench.results(file + ".db") == bench.results("d.csv.db"));
    bench.write(file, bench.read(file).substr(0, 900));
    CHECK_THAT(run_on(file, 2), Contains(file + ": is damaged"));
  }
  CHECK_THAT(bench.cleave({"inspect", "codes.feather"}).out, Contains("10, 20, 30") && Contains("15  x, y"));
  CHECK_FALSE(std::filesystem::exists(bench / "ran"));
}

TEST_CASE("a Parquet or Feather file of many blocks gives the results of its CSV file") {
  const Bench bench("");
  if (!has_pyarrow(bench)) return;
  bench.expect(0, {chosen_python(), "-c", write_large_tables});
  for (const std::string name : {"tall", "wide"}) {
    const auto results_of = [&](const std::string& file) {
      bench.configure("m: nearest_mean",
                      "plugins: []\nvalidation: {kfold: {folds: 3}}\ndatasets: {d: {path: " + file +
                          (name == "tall" ? ", group: who}}" : "}}"));
      bench.run_into(file + ".db", 0);
      return bench.results(file + ".db");
    };
    const auto expected = results_of(name + ".csv");
    for (const char* ending : {"999.parquet", "70001.parquet", "999.feather", "70001.feather"}) {
      CAPTURE(name, ending);
      CHECK((results_of(name + ending) == expected));
    }
  }
}

TEST_CASE("without pyarrow or Python, the message says what a Parquet file needs") {
  const Bench bench("");
  bench.write("d.parquet", "PAR1");
  bench.write("hidden/pyarrow.py", "raise ModuleNotFoundError(name='pyarrow')");
  CHECK_THAT(bench.expect(2, {"env", "PYTHONPATH=hidden", cleave_program(), "inspect", "d.parquet"}).err,
             Contains("d.parquet: needs pyarrow") && Contains("pip install pyarrow"));
  CHECK_THAT(
      bench.expect(2, {"env", "CLEAVE_PYTHON=/no/python", cleave_program(), "inspect", "d.parquet"}).err,
      Contains("d.parquet: is read through Python") && Contains("CLEAVE_PYTHON"));
}

}  // namespace cleave::testing
