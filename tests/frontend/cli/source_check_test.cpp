#include "frontend/cli/workspace.h"

namespace warpsim::cli {
namespace {

TEST_CASE_FIXTURE(Workspace, "--check source finds overflow, and an index past its own array") {
  write("rows.cu", R"(
    typedef int Row[4];
    __global__ void fill(int* out, int column, int factor) {
      __shared__ Row rows[2];
      rows[0][column] = 1;
      out[0] = -factor * factor;
    })");
  const auto run = [&](const std::string& column, const std::string& factor, const std::string& options) {
    return shell("warpsim run rows.cu --block 1 --arg 'out=i32[1]' --arg column=" + column + " --arg factor=" + factor +
                 " " + options);
  };
  // The build without the checks is in the cache when the one with them is wanted, and the other way round.
  CHECK(run("4", "50000", "--compiler clang").status == 0);
  CHECK(run("3", "40000", "--check source").status == 0);
  const Outcome index = run("4", "1", "--check source");
  CHECK(
      contains(index.err, "error[out-of-bounds]: index 4 is outside an array of type `int[4]`, which has 4 elements"));
  CHECK(contains(index.err, "rows.cu:5"));
  const Outcome product = run("3", "50000", "--check source --sarif found.sarif");
  CHECK(contains(product.err, "error[overflow]: -50000 * 50000 does not fit in `int`"));
  CHECK(contains(product.err, "rows.cu:6"));
  CHECK(contains(read("found.sarif"), R"("ruleId": "overflow")"));
  CHECK(run("3", "50000", "--check source --suppress overflow:rows.cu:6").status == 0);
  CHECK(run("4", "50000", "--compiler clang").status == 0);
}

TEST_CASE_FIXTURE(Workspace, "--check source is refused where the checks cannot be had") {
  for (const std::string command : {"run overflow.cu --kernel faulty --compiler nvcc --check source",
                                    "run scale.ptx --arg 'data=f32[32]:iota' --arg factor=2 --check source",
                                    "run lessons/3-barrier/after.comp --check source", "exec --check source -- true"}) {
    const Outcome refused = shell("warpsim " + command);
    CHECK_MESSAGE(refused.status == 2, command);
    CHECK_MESSAGE(contains(refused.err, "`--check source`"), refused.err);
  }
}

TEST_CASE_FIXTURE(Workspace, "a NaN's finding shows the operands and the element") {
  const std::string run =
      "warpsim run nan.cu --kernel faulty --block 2 --arg 'sums=f32[]:6,0' --arg 'counts=i32[]:3,0' --check nan";
  const Outcome found = shell(run);
  CHECK(contains(found.err, "error[nan]: a NaN is made, and stored to global `sums[1]`"));
  CHECK(contains(found.err, "made by 0 / 0, in thread (1,0,0)"));
  CHECK(shell(run + " --suppress nan:nan.cu:10").status == 0);
}

}  // namespace
}  // namespace warpsim::cli
