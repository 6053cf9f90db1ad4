#include "frontend/cuda/programs.h"
#include "frontend/support/process.h"

namespace warpsim::cli {
namespace {

TEST_CASE("textures and surfaces work on every kind of resource, with no nvcc") {
  const Outcome outcome = run("textures.cu");
  INFO(outcome.err);
  CHECK(outcome.out == "done\n");
  CHECK(contains(outcome.err, "cudaErrorInvalidChannelDescriptor: "));
  CHECK(contains(outcome.err, "warpsim: no findings in 2 launches\n"));
}

TEST_CASE("the driver API's textures have the toolkit's layouts" * doctest::skip(!support::find_on_path("nvcc"))) {
  check_is_done(workspace().shell("warpsim run driver_textures.cu --compiler-option=-lcuda"));
}

TEST_CASE("mistakes with textures and surfaces are findings that say what is wrong") {
  const auto told = [](const std::string& mistake, const std::string& text) {
    const Outcome outcome = run("textures.cu -- " + mistake);
    CHECK_MESSAGE(contains(outcome.err, text), outcome.err);
  };
  told("destroyed", "is not a live texture object");
  told("freed", "is read after it was freed");
  told("unfilled", "error[uninitialized]");
  told("shape", "does not suit a 3D object");
  told("outside", "is written at x = 16, which is outside it");
  told("columns", "a surface's x counts bytes");
}

}  // namespace
}  // namespace warpsim::cli
