#include "frontend/cuda/programs.h"
#include "frontend/support/process.h"

namespace warpsim::cli {
namespace {

const bool lacks_nvcc = !support::find_on_path("nvcc");

TEST_CASE("graphs are built, captured, updated and launched, and pools count their memory") {
  check_is_done(run("graphs.cu"));
  check_is_done(run("graphs.cu --seed 3"));
}

TEST_CASE("a kernel reaches another device's memory only with peer access") {
  check_is_done(run("devices.cu --devices 2"));
  const Outcome refused = run("devices.cu --devices 2 -- no-access");
  CHECK_MESSAGE(contains(refused.err, "error[out-of-bounds]"), refused.err);
}

TEST_CASE("--arch gives one real GPU") {
  CHECK(run("devices.cu -- describe").out == "8.0 132\n");
  CHECK(run("devices.cu --arch sm_75 -- describe").out == "7.5 40\n");
  CHECK(run("devices.cu --arch sm_12 -- describe").status == 2);
}

TEST_CASE("--arch refuses a launch whose registers do not fit" * doctest::skip(lacks_nvcc)) {
  CHECK(run("devices.cu -- registers").out == "cudaSuccess\n");
  CHECK(run("devices.cu --arch sm_80 -- registers").out == "cudaErrorLaunchOutOfResources\n");
}

TEST_CASE("the driver API links, loads, maps and launches, beside the runtime" * doctest::skip(lacks_nvcc)) {
  check_is_done(workspace().shell("warpsim run driver.cu --compiler-option=-lcuda"));
}

TEST_CASE("launches from device code keep their order" * doctest::skip(lacks_nvcc)) {
  check_is_done(workspace().shell("warpsim run nested.cu --compiler-option=-rdc=true"));
}

}  // namespace
}  // namespace warpsim::cli
