#include "support/interpreter.hpp"
#include "support/scratch.hpp"

#include <catch2/catch.hpp>

namespace cleave::testing {

TEST_CASE("every example config runs without a failure") {
  INFO("Python methods run in " << chosen_python());
  std::size_t examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("configs"))) {
    if (entry.path().extension() != ".yaml") continue;
    const Scratch scratch;
    const Finished finished = scratch.cleave({"run", entry.path().string(), "--db", "out.db"});
    INFO(entry.path() << finished);
    CHECK(finished.status == 0);
    CHECK_THAT(finished.out, Catch::Contains("accuracy"));
    ++examples;
  }
  CHECK(examples >= 8);
}

}  // namespace cleave::testing
