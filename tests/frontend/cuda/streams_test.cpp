#include "frontend/cuda/programs.h"

namespace warpsim::cli {
namespace {

Checked calls(const std::string& words, const std::string& options = "") {
  return with_report("run --compiler clang streams.cu " + options, "-- " + words);
}

void check_is_silent(const Outcome& outcome) {
  INFO(outcome.err);
  CHECK(outcome.out == "");
  CHECK(outcome.status == 0);
}

TEST_CASE("a stream race names both calls, the kernel's line, the element and the streams") {
  const Checked checked = calls("w1:0:8 d2:5:8", "--sarif found.sarif");
  INFO(checked.err);
  REQUIRE(checked.report.findings().size() == 1);
  for (const char* part : {"error[stream-race]", "`device[5]`", "write_to<<<", "data[threadIdx.x] = 1;",
                           "cudaMemcpyAsync(pinned", "stream 1", "stream 2", "cudaStreamWaitEvent"})
    CHECK_MESSAGE(contains(checked.err, part), std::string(part));
  CHECK(contains(workspace().read("found.sarif"), R"("ruleId": "stream-race")"));
  check_is_silent(calls("w1:0:8 d2:5:8", "--suppress stream-race:streams.cu"));
  check_is_silent(calls("w1:0:8 d2:5:8", "--check race"));
}

TEST_CASE("a trace holds the streams' work, and the two sides of a race") {
  calls("w1:0:8 r3:0:1 S1", "--trace streams.jsonl --html streams.html");
  const std::string trace = workspace().read("streams.jsonl");
  CHECK(contains(trace, R"("stream":"stream 3","name":"read_from","place":"streams.cu:)"));
  CHECK(contains(trace, R"({"type":"program_finding")"));
  CHECK(workspace().shell("warpsim view streams.jsonl").status == 0);
  CHECK(contains(workspace().read("streams.html"), "read_from"));
}

TEST_CASE("a system call on a watched page succeeds, and is checked") {
  check_is_silent(calls("d1:0:8 I0:8:8"));
  const Checked checked = calls("d1:0:8 I0:7:8");
  CHECK(checked.out == "");
  CHECK(contains(checked.err, "error[stream-race]"));
}

TEST_CASE("asking for an event's time does not wait for it") {
  CHECK(contains(calls("d1:0:8 e1:0 T0:0 R0:0:8").err, "error[stream-race]"));
  check_is_silent(calls("d1:0:8 e1:0 E0:0 T0:0 R0:0:8"));
}

TEST_CASE("a kernel that polls runs beside the host, with later work behind it") {
  check_is_silent(calls("p1 w1:0:8 P1 S1 r2:0:8"));
}

TEST_CASE("a refused launch is a finding, unless the program asks for the error") {
  const Checked ignored = calls("w0:0:2000");
  CHECK(ignored.status == 1);
  CHECK(ignored.report.findings().at(0).kind == "failed-launch");
  check_is_silent(calls("w0:0:2000 G"));
}

TEST_CASE("--check leak names the line that allocated") {
  const Checked leaked = calls("", "--check all,leak");
  REQUIRE(leaked.report.findings().size() == 1);
  CHECK(contains(leaked.err, "cudaMalloc(&device"));
  CHECK(calls("F", "--check all,leak").report.findings().empty());
  CHECK(calls("").report.findings().empty());
}

}  // namespace
}  // namespace warpsim::cli
