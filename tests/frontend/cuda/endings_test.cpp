// How a whole program meets signals, exits and the end of warpsim, and what it gets when no model is named.
#include <csignal>

#include "frontend/cli/workspace.h"
#include "frontend/report/formats/json.h"

namespace warpsim::cli {
namespace {

/// One for all the tests, so that the program is built once. It is `./endings` there.
const Workspace& workspace() {
  static const Workspace shared;
  static const Outcome built =
      shared.shell("cp " + support::shell_word(PROJECT_FOLDER "/tests/frontend/cuda/programs/endings.cu") +
                   " . && warpsim run --compiler clang endings.cu && cp .cache/warpsim/builds/*/result/endings .");
  INFO(built.err);
  REQUIRE(built.status == 0);
  return shared;
}

Outcome exec(const std::string& words) { return workspace().shell("timeout 60 warpsim exec " + words); }

/// Starts the command as process $pid, does `kill` once its kernel runs, and gives warpsim's status.
/// It says `gone` if the process that ran the kernel has ended.
Outcome kill_during_kernel(const std::string& command, const std::string& kill) {
  return workspace().shell("rm -f running; warpsim exec -- " + command + R"( & pid=$!
      until [ -e running ] || ! kill -0 $pid; do sleep 0.02; done
      )" + kill + R"(; wait $pid; status=$?
      flock -w 20 running echo gone; exit $status)");
}

TEST_CASE("a kernel that is launched from an exit handler runs, and its finding names the launch") {
  const Outcome outcome = exec("--report late.json -- ./endings late");
  INFO(outcome.err);
  CHECK(outcome.out == "7\n");
  CHECK(outcome.status == 1);
  CHECK(!contains(outcome.err, "signal"));
  const report::Report report = report::report_from_json(workspace().read("late.json"));
  CHECK(report.findings().at(0).kind == "out-of-bounds");
}

TEST_CASE("a signal that the program ignores or handles leaves its kernel running") {
  for (const std::string way : {"ignore", "handle"}) {
    const Outcome outcome = exec("-- ./endings " + way);
    INFO(way, outcome.err);
    CHECK(outcome.out == "cudaSuccess\n");
    CHECK(outcome.status == 0);
  }
}

TEST_CASE("a program that leaves in the middle of a launch does not pass") {
  const Outcome outcome = exec("-- ./endings leave");
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "a launch of `await_host` was not checked"));
}

// A sanitizer needs address space of its own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_CASE("a launch that runs out of memory fails the run, although the program looks at no error") {
  const Outcome outcome = exec("--threads 1 -- sh -c './endings starve; true'");
  INFO(outcome.err);
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "out of memory"));
}
#endif

TEST_CASE("a killed warpsim leaves neither its program nor that program's children") {
  for (const std::string command : {"./endings linger", "sh -c 'setsid ./endings linger & wait'"}) {
    for (const int signal : {SIGTERM, SIGKILL}) {
      const Outcome outcome = kill_during_kernel(command, "kill -" + std::to_string(signal) + " $pid");
      INFO(command, " ", signal, "\n", outcome.err);
      CHECK(outcome.out == "gone\n");
      CHECK(outcome.status == 128 + signal);
      CHECK(contains(outcome.err, "interrupted") == (signal == SIGTERM));
    }
  }
}

TEST_CASE("a child that ignores the signal is killed") {
  CHECK(kill_during_kernel("sh -c '(trap \"\" TERM; ./endings linger) & wait'", "kill $pid").out == "gone\n");
}

TEST_CASE("a kernel ends when both of warpsim's processes are killed at once") {
  const std::string command = "sh -c 'echo $PPID >inner; ./endings linger; true'";
  CHECK(kill_during_kernel(command, "kill -STOP $pid $(cat inner); kill -KILL $pid $(cat inner)").out == "gone\n");
}

TEST_CASE("a kernel that the program leaves running is ended, and does not pass") {
  const Outcome outcome = workspace().shell(
      "rm -f running; warpsim exec -- sh -c './endings linger & until [ -e running ]; do sleep 0.02; done'; "
      "status=$?; flock -w 20 running echo gone; exit $status");
  CHECK(outcome.out == "gone\n");
  CHECK(outcome.status == 2);
}

TEST_CASE("a trace is held in TMPDIR") {
  for (const std::string output : {"--trace t.jsonl", "--html t.html"}) {
    const std::string command = " warpsim exec " + output + " -- ./endings turns";
    CHECK(contains(workspace().shell("TMPDIR=absent" + command).err, "set TMPDIR"));
    CHECK(workspace().shell("mkdir spool && TMPDIR=spool" + command + " && rmdir spool").status == 0);
  }
}

TEST_CASE("with no model named, a program's lanes all make progress and a lockstep race is a warning") {
  CHECK(exec("-- ./endings turns").status == 0);
  CHECK(contains(exec("--model stack -- ./endings turns").err, "error[deadlock]"));
  CHECK(contains(exec("-- ./endings lockstep").err, "warning[lockstep-race]"));
  CHECK(contains(exec("--model independent -- ./endings lockstep").err, "error[lockstep-race]"));
}

TEST_CASE("grid.sync() works in a kernel that is launched alone, but traps under a plain <<<>>>") {
  const std::string launch = " --compiler clang endings.cu --kernel whole_grid --grid 2 --block 1 --arg 'out=i32[4]'";
  const Outcome alone = workspace().shell("warpsim run" + launch + " --print out");
  INFO(alone.out, alone.err);
  CHECK(alone.status == 0);
  CHECK(contains(alone.out, "[5, 6, 6, 5]"));
  CHECK(contains(workspace().shell("echo continue | warpsim debug" + launch).err, "no findings"));
  CHECK(contains(exec("-- ./endings grid").err, "error[trap]"));
}

}  // namespace
}  // namespace warpsim::cli
