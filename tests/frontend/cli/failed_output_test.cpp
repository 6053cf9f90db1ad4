#include "workspace.h"

namespace warpsim::cli {
namespace {

/// Each output of this launch is longer than 512 bytes, and what it prints is longer than a pipe holds.
const std::string launch = "warpsim run scale.ptx --grid 2 --arg 'data=f32[99999]:iota' --arg factor=2 ";

struct Recorded : Workspace {
  Recorded() { REQUIRE(shell(launch + "--trace recorded.jsonl").status == 1); }

  void check_failure(const std::string& command, const std::string& message) const {
    const Outcome outcome = shell(command);
    INFO(command, "\n", outcome.err);
    CHECK(outcome.status == 2);
    CHECK(contains(outcome.err, message));
  }
};

const std::vector<std::string> file_writers{
    launch + "--report old.csv",
    launch + "--sarif old.csv",
    launch + "--save data=old.csv",
    launch + "--trace old.csv",
    "warpsim view recorded.jsonl --html old.csv",
    "warpsim view recorded.jsonl --perfetto old.csv",
};

}  // namespace

TEST_CASE_FIXTURE(Recorded, "a full disk is an error message") {
  std::filesystem::create_symlink("/dev/full", path("old.csv"));
  for (const std::string& command : file_writers) check_failure(command, "cannot write old.csv: No space left");
  for (const std::string& command :
       {launch + "--print data", launch + "--stats", std::string("warpsim --help"),
        std::string("warpsim inspect scale.ptx"), std::string("warpsim view recorded.jsonl")}) {
    check_failure(command + " >/dev/full", "cannot write to standard output: No space left");
  }
}

TEST_CASE_FIXTURE(Recorded, "a file that cannot be written whole leaves the old one, and nothing else") {
  write("old.csv", "old");
  // The limit is on files, so the message goes through a pipe.
  const auto within_one_block = [](const std::string& command) {
    return "message=$(ulimit -f 1; " + command + " 2>&1); status=$?; echo \"$message\" >&2; exit $status";
  };
  for (const std::string& command : file_writers) {
    check_failure(within_one_block(command), "cannot write old.csv: File too large");
  }
  check_failure(within_one_block(launch + "--html old.csv"), "File too large");
  CHECK(read("old.csv") == "old");
  CHECK(!contains(shell("ls -A").out, ".warpsim-"));
}

TEST_CASE_FIXTURE(Recorded, "when one output fails, no other replaces its file") {
  for (const char* name : {"old.csv", "old.json", "old.jsonl"}) write(name, "old");
  const std::string outputs = "--save data=old.csv --report old.json --trace old.jsonl ";
  for (const char* failing : {"--html /dev/full", "--sarif /dev/full", "--print data >/dev/full"}) {
    check_failure(launch + outputs + failing, "No space left");
  }
  CHECK(read("old.csv") + read("old.json") + read("old.jsonl") == "oldoldold");
}

TEST_CASE_FIXTURE(Recorded, "a closed pipe ends a command with no message, and fails it unless it is only help") {
  // The reader has gone before the command starts.
  const auto into_closed_pipe = [&](const std::string& command) {
    return shell("rm -f pipe; mkfifo pipe; true <pipe & exec 3>pipe; wait; " + command + " >&3");
  };
  for (const std::string& command :
       {launch + "--print data", launch + "--stats", launch + "--save data=/dev/stdout", launch + "--trace /dev/stdout",
        std::string("warpsim inspect scale.ptx"), std::string("warpsim view recorded.jsonl")}) {
    const Outcome outcome = into_closed_pipe(command);
    INFO(command, "\n", outcome.err);
    CHECK(outcome.status == 2);
    CHECK(!contains(outcome.err, "cannot write"));
  }
  for (const char* command : {"warpsim --help", "warpsim run --help", "warpsim --version"}) {
    const Outcome outcome = into_closed_pipe(command);
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
  }
}

TEST_CASE_FIXTURE(Recorded, "a closed pipe that is not standard output is an error message") {
  check_failure("mkfifo pipe.csv; true <pipe.csv & " + launch + "--save data=pipe.csv", "pipe.csv: Broken pipe");
}

}  // namespace warpsim::cli
