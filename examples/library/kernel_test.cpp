// Unit tests for a kernel: its result, that it has no bugs, and what it costs.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#include <warpsim/warpsim.h>

TEST_CASE("sum") {
  warpsim::Gpu gpu;
  const warpsim::Kernel sum = gpu.load_file("sum.ptx").kernel("sum");
  const warpsim::Buffer<int> values = gpu.upload("values", std::vector<int>(128, 3));
  const warpsim::Buffer<int> total = gpu.allocate<int>("total", 1);
  warpsim::LaunchConfig config{.block = {128}};

  SUBCASE("adds up its values, whether or not warps run in lockstep") {
    for (const auto model : {warpsim::sim::Model::stack, warpsim::sim::Model::independent}) {
      config.options.model = model;
      CHECK(sum.launch(config, values, total).report == "");
      CHECK(total.read()[0] == 384);
    }
  }

  SUBCASE("has no bank conflicts") {
    config.options.profile = true;
    const auto memory = sum.launch(config, values, total).stats.memory;
    CHECK((memory && memory->bank_conflicts == 0));
  }

  SUBCASE("needs a value for every thread") {
    const warpsim::Result result = sum.launch({.block = {256}}, values, total);
    CHECK_FALSE(result.passed());
    CHECK(result.findings.at(0).kind == warpsim::sim::FindingKind::out_of_bounds);
  }
}
