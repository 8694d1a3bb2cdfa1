#include "framework/runner/bench.hpp"
#include "support/interpreter.hpp"

#include <algorithm>
#include <csignal>

namespace cleave::testing {
namespace {

using Catch::Contains;

constexpr const char* classes = R"py(
import os, sys, time, warnings
import numpy as np
from helper import POWER

class Nearest:
    def __init__(self, sign=1):
        self.sign = sign
    def fit(self, X, y):
        self.means = np.array([X[y == k].mean(0) for k in range(y.max() + 1)])
    def decision_function(self, X):
        return -self.sign * ((X[:, None] - self.means) ** POWER).sum(2)

class Stubborn(Nearest):
    def predict(self, X):
        return np.full(len(X), 2)

class Typed(Nearest):
    def __init__(self, random_state=None, **given):
        self.sign = 1
        self.seed = random_state
        self.given = given
    def fit(self, X, y):
        warnings.warn(f"given {self.given}")
        warnings.warn(f"seed {self.seed}")
        warnings.warn(f"process {os.getpid()} with {os.environ['OMP_NUM_THREADS']} thread")
        super().fit(X, y)

class Shown(Nearest):
    def fit(self, X, y):
        warnings.warn(f"form {type(X).__name__}")
        self.form = type(X)
        super().fit(self.dense(X), y)
    def decision_function(self, X):
        assert type(X) is self.form
        return super().decision_function(self.dense(X))
    def dense(self, X):
        return X if isinstance(X, np.ndarray) else X.toarray()

class Misled(Shown):
    def dense(self, X):
        return X if isinstance(X, np.ndarray) else 2 * X.toarray()

class Faulty(Nearest):
    def __init__(self, code):
        self.sign = 1
        self.code = code
    def fit(self, X, y):
        exec(self.code)
        super().fit(X, y)
)py";

// With mine.py, which imports helper.py.
class PythonBench : public Bench {
 public:
  explicit PythonBench(const std::string& methods, const std::string& more = "") : Bench("") {
    chosen_python();
    set_methods(methods, more);
    write("mine.py", classes);
    write("helper.py", "POWER = 2\n");
  }

  void set_methods(const std::string& methods, const std::string& more = "") const {
    configure(methods, more + "\nplugins: []\nvalidation: {kfold: {folds: 3}}");
  }

  std::string accuracies(const std::string& method) const {
    return query("a.db",
                 "SELECT group_concat(value) FROM fold_metrics WHERE metric = 'accuracy' AND method = '" +
                     method + "'");
  }
};

std::string mine(const std::string& name, const std::string& parameters = "") {
  return "{python: {file: mine.py, class: " + name + ", parameters: {" + parameters + "}}}";
}

// A LIBSVM file of three classes, with a few words in each row.
std::string words(int rows, int vocabulary) {
  std::string text;
  for (int row = 0; row < rows; ++row) {
    text += std::to_string(row % 3) + ' ' + std::to_string(1 + (row % 3 + row % 7 / 5) % 3) + ":1.5 " +
            std::to_string(4 + row * 31 % 97) + ":2 " + std::to_string(vocabulary - row) + ":1\n";
  }
  return text;
}

}  // namespace

TEST_CASE("sparse rows stay sparse for a class that takes them, and predict as cleave's own") {
  const PythonBench bench(
      "csr: " + mine("Shown") + ", misled: " + mine("Misled") + ", arrays: " + mine("Nearest") +
          ", centred: [standardize, " + mine("Shown") +
          "], ours: nearest_mean, ours_centred: [standardize, nearest_mean], "
          "theirs: {python: {class: sklearn.naive_bayes.MultinomialNB}}, bayes: naive_bayes",
      "datasets: {d: d.svm}");
  bench.write("d.svm", words(300, 5000));
  bench.run_into("a.db", 0, {"--threads", "1"});
  CHECK(bench.query("a.db",
                    "SELECT DISTINCT method, substr(value, instr(value, 'form')) FROM diagnostics "
                    "WHERE value LIKE '%: form %' ORDER BY 1") ==
        "centred|form ndarray\ncsr|form csr_matrix\nmisled|form ndarray");
  for (const std::string method : {"csr", "misled", "arrays"})
    CHECK(bench.accuracies(method) == bench.accuracies("ours"));
  CHECK(bench.accuracies("centred") == bench.accuracies("ours_centred"));
  CHECK(bench.accuracies("theirs") == bench.accuracies("bayes"));
}

TEST_CASE("sparse rows too large to fill in are refused for a class that needs them dense") {
  const PythonBench bench("m: {python: {class: sklearn.naive_bayes.GaussianNB}}", "datasets: {d: d.svm}");
  bench.write("d.svm", words(200'000, 1'500'000));
  CHECK_THAT(bench.run_into("a.db", 2).err,
             Contains("GaussianNB takes no sparse rows") && Contains("select"));
}

TEST_CASE("scikit-learn's classes predict and score as cleave's own of the same definition") {
  const PythonBench bench(
      "theirs: {python: {class: sklearn.linear_model.LogisticRegression, parameters: {tol: 1e-10}}}, "
      "ours: logistic",
      "metrics: [accuracy, roc_auc, log_loss]\ndatasets: {two: {path: d.csv, weight: w}, "
      "three: {synthetic: {rows: 1600, classes: 3, separation: 1.5}}}");
  std::string table = "x,z,w,class\n";
  for (int row = 0; row < 60; ++row) {
    table += std::to_string(row * 7 % 11 + row % 2 * 3) + ".5," + std::to_string(row * 5 % 13) + ".5," +
             std::to_string(1 + row % 3) + (row % 2 == 0 ? ",a\n" : ",b\n");
  }
  bench.write("d.csv", table);
  bench.run_into("a.db");
  CHECK(bench.query(
            "a.db",
            "SELECT count(*), sum(abs(a.value - b.value) < 1e-4) FROM fold_metrics a JOIN fold_metrics b "
            "USING (dataset, fold, metric) WHERE a.method < b.method AND metric NOT LIKE '%seconds'") ==
        "18|18");
}

TEST_CASE("a class in a file is tuned, wrapped and permuted, and recomputed when its code changes") {
  const PythonBench bench("theirs: [standardize, " + mine("Nearest", "sign: {tune: [-1, 1]}") +
                              "], pairs: [standardize, one_vs_one, " + mine("Nearest") +
                              "], ours: [standardize, nearest_mean], stubborn: " + mine("Stubborn"),
                          "permutations: 19");
  bench.run_into("a.db", 0, {"--threads", "3"});
  CHECK(bench.accuracies("theirs") == bench.accuracies("ours"));
  CHECK(bench.query("a.db", "SELECT count(p) FROM permutation_tests WHERE metric = 'accuracy'") == "4");
  CHECK(bench.query("a.db", "SELECT count(DISTINCT predicted) FROM confusion WHERE method = 'stubborn'") ==
        "1");

  bench.set_methods("theirs: " + mine("Nearest"));
  bench.run_into("a.db");
  bench.run_into("a.db");
  CHECK(bench.last_computed("a.db") == "0");
  for (const std::string file : {"mine.py", "helper.py"}) {
    bench.write(file, bench.read(file) + "# edited\n");
    bench.run_into("a.db");
    CHECK(bench.last_computed("a.db") == "3");
  }
}

TEST_CASE("parameters keep their types, the seed is the fold's, and one interpreter serves a thread") {
  const PythonBench bench("m: " +
                          mine("Typed",
                               "a: 1, b: 1.0, c: 1e-3, d: true, e: null, f: rbf, g: [2, 3], h: {0: 5}, "
                               "i: '3', j: ['true', 'None', 'rbf', '\"x\"'], k: {tune: ['1.5']}"));
  const auto noted = [&](const std::string& database, const std::string& start) {
    return bench.query(database,
                       "SELECT DISTINCT value FROM diagnostics WHERE value LIKE '%: " + start + "%'");
  };
  bench.run_into("a.db", 0, {"--threads", "1"});
  CHECK_THAT(
      noted("a.db", "given"),
      Contains("{'a': 1, 'b': 1.0, 'c': 0.001, 'd': True, 'e': None, 'f': 'rbf', 'g': [2, 3], 'h': {0: 5}, "
               "'i': '3', 'j': ['true', 'None', 'rbf', '\"x\"'], 'k': '1.5'}"));
  CHECK_THAT(noted("a.db", "process"), Contains("with 1 thread") && !Contains("\n"));
  const std::string seeds = noted("a.db", "seed");
  CHECK(std::count(seeds.begin(), seeds.end(), '\n') == 2);
  bench.run_into("b.db", 0, {"--threads", "2"});
  CHECK(noted("b.db", "seed") == seeds);
}

TEST_CASE("what is missing is found before the run, with the remedy") {
  const auto [method, python, message] = GENERATE(table<std::string, std::string, std::string>({
      {mine("Nearest"), "/no/python", "set CLEAVE_PYTHON"},
      {mine("Nearest"), "false", "'false' exited with status 1"},
      {mine("Neerest"), "", "did you mean 'Nearest'?"},
      {mine("Nearest", "sing: 1"), "", "did you mean 'sign'?"},
      {mine("Faulty"), "", "'code'"},
      {"{python: {class: absent.Thing}}", "", "has no module 'absent'"},
      {"{python: {class: fractions.Fraction}}", "", "is no classifier"},
      {"[class_weights, " + mine("Nearest") + "]", "", "takes no sample_weight"},
      {"[least_cost, " + mine("Nearest") + "]", "", "probabilities"},
      {"[least_cost, {python: {class: sklearn.svm.SVC}}]", "", "probabilities"},
  }));
  const PythonBench bench("m: " + method);
  CHECK_THAT(bench
                 .expect(2, {"env", "CLEAVE_PYTHON=" + (python.empty() ? chosen_python() : python),
                             cleave_program(), "run", "e.yaml"})
                 .err,
             Contains("e.yaml:1") && Contains(message));
  CHECK_FALSE(std::filesystem::exists(bench / "results"));
}

TEST_CASE("Python that fails costs only its own results") {
  const auto faulty = [](const std::string& code) { return mine("Faulty", "code: '" + code + "'"); };
  const PythonBench bench("raises: " + faulty("1 / 0") + ", exits: " + faulty("print(41 + 1); os._exit(3)") +
                          ", crashes: " + faulty("os.abort()") + ", nan: " + faulty("X[:] = np.nan") +
                          ", floods: " + faulty("print(10**7 * chr(120))") + ", good: nearest_mean");
  CHECK(bench.run_into("a.db", 1, {"--threads", "1"}).err.size() < 1'000'000);
  CHECK(bench.accuracies("floods") == bench.accuracies("good"));
  const auto failure = [&](const std::string& method) {
    return bench.query("a.db", "SELECT message FROM failures WHERE fold = 1 AND method = '" + method + "'");
  };
  CHECK_THAT(failure("raises"), Catch::StartsWith("ZeroDivisionError") && Contains("mine.py\", line"));
  CHECK_THAT(failure("exits"), Contains("status 3") && Contains("42"));
  CHECK_THAT(failure("crashes"), Contains("signal 6"));
  CHECK_THAT(failure("nan"), Contains("not finite"));
}

TEST_CASE("no interpreter, nor a child of one, outlives cleave") {
  // The sum holds Python's lock, so that no thread of its own could end it.
  const std::string code =
      "c = os.fork(); c and os.write(1, b\"busy %d child %d\" % (os.getpid(), c)); sum(range(10**12))";
  const PythonBench bench("m: " + mine("Faulty", "code: '" + code + "'"));
  Process process = bench.start(Bench::run_words("a.db", {"--threads", "1"}));
  REQUIRE(eventually([&] { return Contains("busy").match(process.err()); }));
  const pid_t interpreter = number_after(process.err(), "busy ");
  const pid_t child = number_after(process.err(), "child ");
  kill(process.id(), GENERATE(SIGINT, SIGKILL));
  CHECK(eventually([&] { return is_gone(interpreter) && is_gone(child); }));
}

TEST_CASE("fit refuses a Python method") {
  const PythonBench bench("m: " + mine("Nearest"));
  CHECK_THAT(bench.expect(2, {cleave_program(), "fit", "e.yaml", "-o", "m.json"}).err, Contains("python"));
  CHECK_FALSE(std::filesystem::exists(bench / "m.json"));
}

TEST_CASE("the example that new-plugin writes runs") {
  const PythonBench bench("");
  bench.expect(0, {cleave_program(), "new-plugin", "own", "--kind", "python"});
  bench.expect(0, {cleave_program(), "run", "own/own.yaml", "--db", "a.db"});
  CHECK(bench.query("a.db", "SELECT mean > 0.8 FROM summary WHERE metric = 'accuracy' AND method = 'own'") ==
        "1");
}

}  // namespace cleave::testing
