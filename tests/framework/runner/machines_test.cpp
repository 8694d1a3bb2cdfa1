#include "bench.hpp"

#include <cleave/threads.hpp>

namespace cleave::testing {
namespace {

using Catch::Contains;

Words on_odd_machine(const std::string& how, const Words& arguments) {
  Words words{"env",
              "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0",
              "ODD_MACHINE=" + how,
              "OPENBLAS_VERBOSE=2",
              "LD_PRELOAD=" + build_path("lib/test-shims/odd_machine.so").string(),
              cleave_program()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

}  // namespace

TEST_CASE("the CPU quota is the tightest of a cgroup and those above it") {
  const Scratch root;
  CHECK(core_quota(root.path()) == SIZE_MAX);
  SECTION("version 2") {
    root.write("proc/self/cgroup", "0::/jobs/a:1\n");
    root.write("sys/fs/cgroup/jobs/a:1/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  }
  SECTION("version 1, in a container") {
    root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
    root.write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1\n");
    root.write("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "50000\n");
    root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
  }
  CHECK(core_quota(root.path()) == 3);
}

TEST_CASE("the serial OpenBLAS is called from one thread") {
  const Bench bench("a: fisher");
  CHECK_THAT(
      bench.expect(0, on_odd_machine("serial", {"run", "e.yaml", "--db", "a.db", "--threads", "4"})).err,
      Contains("using 1 thread: the serial build"));
  CHECK(bench.query("a.db", "SELECT threads FROM provenance") == "1");
}

#ifdef __x86_64__
TEST_CASE("every command replaces a kernel that underrates the processor") {
  const Bench bench("a: fisher");
  const Finished fit = bench.expect(0, on_odd_machine("new_processor", {"fit", "e.yaml", "-o", "m.json"}));
  if (__builtin_cpu_supports("avx2") != 0) CHECK_THAT(fit.err, Contains("Core: Haswell"));
}
#endif

TEST_CASE("a file system without locks is named as the cause") {
  const Bench bench("a: fisher");
  const Words command = on_odd_machine(GENERATE("ENOLCK", "ENOSYS"), {"run", "e.yaml", "--db", "a.db"});
  CHECK_THAT(bench.expect(2, command).err, Contains("no file locks"));
}

TEST_CASE("an error shows a name's control characters, and does not send them") {
  const Bench bench("a: fisher", "datasets: {d: {path: d.csv, positive: c}}");
  bench.write("d.csv", "x,class\n1,a\x1b[2J\n2,b\n3,a\x1b[2J\n4,b\n");
  CHECK_THAT(bench.run_into("a.db", 2).err, !Contains("\x1b") && Contains("[2J"));
  CHECK_THAT(bench.cleave({"results", "--db", "\x1b[2J"}).err, Contains("\\x1b[2J"));
}

// AddressSanitizer maps terabytes, and holds on to what is freed.
#ifndef __SANITIZE_ADDRESS__

TEST_CASE("under a limit on address space, a command succeeds or says why not") {
  const Bench bench("a: fisher", "datasets: {d: {synthetic: {rows: 400, features: 150}}}");
  const auto [mebibytes, status] = GENERATE(table<std::size_t, int>({{150, 2}, {400, 0}, {500, 0}}));
  const std::string limit = "--as=" + std::to_string(mebibytes << 20U);
  for (const Words& command : {Words{"prlimit", limit, cleave_program(), "run", "e.yaml", "--threads", "4"},
                               Words{"prlimit", limit, cleave_program(), "fit", "e.yaml", "-o", "m.json"}}) {
    const Finished finished = bench.expect(status, command);
    if (status != 0) CHECK_THAT(finished.err, Contains("ulimit -v"));
  }
}

#endif

}  // namespace cleave::testing
