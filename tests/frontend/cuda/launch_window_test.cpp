#include "frontend/cli/workspace.h"

namespace warpsim::cli {
namespace {

TEST_CASE_FIXTURE(Workspace, "--launch-skip and --launch-count choose among the launches of --kernel") {
  write("laps.cu", R"(
    __global__ void other() {}
    __global__ void lap(int* out, int number) { if (number == 2) *out = blockIdx.x; }
    int main() {
      int* out;
      cudaMalloc(&out, sizeof(int));
      for (int number = 0; number < 4; ++number) { other<<<1, 1>>>(); lap<<<2, 1>>>(out, number); }
    })");
  const auto run = [&](const std::string& options) { return shell("warpsim run laps.cu --compiler clang " + options); };
  CHECK(run("--kernel lap --launch-skip 2 --launch-count 1").status == 1);
  CHECK(run("--launch-skip 5 --launch-count 1").status == 1);
  CHECK(run("--kernel lap --launch-skip 3").status == 0);
  const Outcome early = run("--kernel lap --launch-count 2");
  CHECK(early.status == 0);
  CHECK(contains(early.err, "checked only for faults that stop them"));
  const Outcome late = run("--kernel lap --launch-skip 4");
  CHECK(late.status == 2);
  CHECK(contains(late.err, "nothing was checked"));
  CHECK(shell("warpsim run scale.ptx --launch-skip 1").status == 2);
}

}  // namespace
}  // namespace warpsim::cli
