#include "frontend/cli/workspace.h"
#include "frontend/support/process.h"

namespace warpsim::cli {
namespace {

Outcome run_program(const std::string& words) {
  static const Workspace workspace;
  static const Outcome copied =
      workspace.shell("cp -R " + support::shell_word(PROJECT_FOLDER "/tests/frontend/cuda/programs") + "/. .");
  return workspace.shell("warpsim run " + words);
}

Outcome run_textures(const std::string& words) { return run_program("--compiler clang textures.cu " + words); }

TEST_CASE("textures and surfaces work on every kind of resource, with no nvcc") {
  const Outcome outcome = run_textures("");
  INFO(outcome.err);
  CHECK(outcome.out == "done\n");
  CHECK(contains(outcome.err, "cudaErrorInvalidChannelDescriptor: "));
  CHECK(contains(outcome.err, "warpsim: no findings in 2 launches\n"));
}

TEST_CASE("the driver API's textures have the toolkit's layouts" * doctest::skip(!support::find_on_path("nvcc"))) {
  const Outcome outcome = run_program("driver_textures.cu --compiler-option=-lcuda");
  INFO(outcome.err);
  CHECK(outcome.out == "done\n");
  CHECK(outcome.status == 0);
}

TEST_CASE("mistakes with textures and surfaces are findings that say what is wrong") {
  const auto told = [](const std::string& mistake, const std::string& text) {
    const Outcome outcome = run_textures("-- " + mistake);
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
