#pragma once

#include "framework/store/sql.hpp"
#include "support/scratch.hpp"

#include <catch2/catch.hpp>

#include <chrono>
#include <fstream>
#include <functional>
#include <thread>

namespace cleave::testing {

// A folder with the experiment e.yaml, on one dataset and under 5-fold cross-validation.
class Bench : public Scratch {
 public:
  explicit Bench(const std::string& methods, const std::string& more = "") { configure(methods, more); }

  void configure(const std::string& methods, const std::string& more = "") const {
    const auto unless_given = [&](const std::string& key, const std::string& value) {
      return more.find(key) == std::string::npos ? key + value + "\n" : "";
    };
    write("e.yaml",
          "methods: {" + methods + "}\n" + more + "\n" +
              unless_given("datasets:", " {d: {synthetic: {rows: 60, classes: 3, separation: 1.5}}}") +
              unless_given("validation:", " {kfold: {folds: 5}}") +
              unless_given("plugins:", " ['" + build_path("lib/test-plugins/faulty.so").string() + "']"));
  }

  // AddressSanitizer must let the plugin's faults happen as they would without it.
  static Words run_words(const std::string& database, const Words& more = {}) {
    Words words{"env",
                "ASAN_OPTIONS=handle_segv=0:allocator_may_return_null=1:detect_leaks=0",
                cleave_program(),
                "run",
                "e.yaml",
                "--db",
                database};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  Finished expect(int status, const Words& command) const {
    Finished finished = start(command).wait(120);
    INFO(finished);
    REQUIRE(finished.status == status);
    return finished;
  }
  Finished run_into(const std::string& database, int status = 0, const Words& more = {}) const {
    return expect(status, run_words(database, more));
  }

  std::string query(const std::string& database, const std::string& text) const {
    return sql(*this / database, text);
  }

  std::string last_computed(const std::string& database) const {
    return query(database, "SELECT computed FROM provenance ORDER BY run DESC LIMIT 1");
  }

  // All that a database says of its results, but for the times.
  std::string results(const std::string& database) const {
    std::string text = expect(0, {cleave_program(), "export", "predictions", "--db", database}).out;
    for (const std::string view : {"fold_metrics", "summary", "permutation_tests"}) {
      text += query(database,
                    "SELECT * FROM " + view + " WHERE metric NOT LIKE '%seconds' ORDER BY 1, 2, 3, 4, 5, 6");
    }
    for (const std::string view : {"confusion", "diagnostics", "failures", "weights", "tuning_paths"}) {
      text += query(database, "SELECT * FROM " + view + " ORDER BY 1, 2, 3, 4, 5, 6");
    }
    return text;
  }

  // While a run is writing.
  bool has_stored(const std::string& database, int results) const {
    return std::filesystem::exists(*this / database) &&
           !query(database, "SELECT 1 FROM sqlite_master").empty() &&
           std::stoi(query(database, "SELECT sum(done) FROM progress")) >= results;
  }
};

inline bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 6000; ++tries) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

inline pid_t number_after(const std::string& text, const std::string& words) {
  return std::stoi(text.substr(text.find(words) + words.size()));
}

// Where no process adopts orphans, a dead one stays a zombie.
inline bool is_gone(pid_t process) {
  std::string state;
  std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), state);
  return state.empty() || state.find(") Z") != std::string::npos;
}

}  // namespace cleave::testing
