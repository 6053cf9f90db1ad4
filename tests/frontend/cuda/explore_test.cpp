#include <algorithm>

#include "frontend/cli/workspace.h"

namespace warpsim::cli {
namespace {

// The first warp to come claims the cell.
constexpr const char* contest = R"(
  #include <cstdio>
  #include <cstring>
  #include <unistd.h>
  __global__ void claim(int* winner) {
    if (threadIdx.x % 32 != 0) return;
    atomicCAS(winner, -1, threadIdx.x / 32);
    printf("warp %d\n", threadIdx.x / 32);
  }
  int main(int, char** words) {
    int *cell, winner = -1;
    cudaMalloc(&cell, sizeof winner);
    cudaMemcpy(cell, &winner, sizeof winner, cudaMemcpyHostToDevice);
    claim<<<1, 256>>>(cell);
    cudaMemcpy(&winner, cell, sizeof winner, cudaMemcpyDeviceToHost);
    printf("process %d\n", getpid());
    if (strcmp(words[1], "print") == 0) printf("process %d: winner %d\n", getpid(), winner);
    return strcmp(words[1], "status") == 0 ? winner : 0;
  })";

TEST_CASE_FIXTURE(Workspace, "--explore compares a program's output and status, and gives a seed that repeats them") {
  write("contest.cu", contest);
  const std::string run = "warpsim run contest.cu --compiler clang ";
  const Outcome quiet = shell(run + "--explore 6 --report report.json -- quiet");
  CHECK(quiet.status == 0);
  CHECK(std::ranges::count(quiet.out, '\n') == 9);
  CHECK(contains(quiet.err, "explored 6 schedules; no output differs"));
  CHECK(contains(read("report.json"), R"("launches": 1,)"));

  const Outcome printed = shell(run + "--explore 6 -- print");
  CHECK(printed.status == 1);
  REQUIRE(contains(printed.err, "error[output-differs]: standard output depends on the schedule"));
  const std::size_t winner = printed.err.rfind("winner "), options = printed.err.find("--threads", winner);
  CHECK(contains(shell(run + printed.err.substr(options, printed.err.find('`', options) - options) + " -- print").out,
                 printed.err.substr(winner, 8)));

  CHECK(contains(shell(run + "--explore 6 -- status").err, "the exit status depends on the schedule"));
  CHECK(shell(run + "--explore 6 --suppress output-differs -- print").status == 0);
  CHECK(shell(run + "--explore 2 --trace trace.jsonl -- quiet").status == 2);
  CHECK(shell(run + "--explore 2 --warp-size 32,16 -- quiet").status == 2);
}

TEST_CASE_FIXTURE(Workspace, "every run of --explore gets the same input") {
  write("input", "first\nsecond\n");
  const std::string explore = "warpsim exec --explore 3 -- sh -c 'head -n 2 | tee -a seen; echo said >&2; exit 7'";
  for (const std::string& command : {explore + " < input", "cat input | " + explore, "(cat input; yes) | " + explore}) {
    const Outcome outcome = shell("rm -f seen; " + command);
    CHECK(outcome.status == 7);
    CHECK(outcome.out == read("input"));
    CHECK(outcome.err.rfind("said") == 0);
    CHECK(read("seen") == read("input") + read("input") + read("input"));
  }
}

}  // namespace
}  // namespace warpsim::cli
