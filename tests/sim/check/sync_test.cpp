#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim::test;

TEST_CASE("threads must meet at one aligned barrier") {
  const auto at_two = [](const std::string& barrier) {
    return run_body("setp.lt.u32 %p0, %t, 40; @%p0 bra LOW;\n" + barrier + " bra JOIN;\nLOW: " + barrier + "\nJOIN:",
                    {.block = {64}})
        .summary();
  };
  CHECK(at_two("bar.sync 0;") == "error:barrier-divergence 2,3");
  CHECK(at_two("barrier.sync 0;").empty());
  CHECK(at_two("barrier.sync 1, 64;").empty());
}

TEST_CASE("a barrier that exiting threads complete draws a warning") {
  const std::string body = "setp.ge.u32 %p0, %t, 40; @%p0 ret;\nbar.sync 0;";
  CHECK(run_body(body, {.block = {96}}).summary() == "warning:barrier-divergence 2");
  CHECK(run_body(body, {.block = {40}}).summary().empty());
  CHECK(run_body(body, {.block = {96}, .options = {.checks = {.sync = false}}}).summary().empty());
}

TEST_CASE("masks must name the lane itself, and agree") {
  CHECK(run_body("bar.warp.sync 0xffff;").summary() == "error:warp-sync 1");
  CHECK(run_body("and.b32 %r0, %t, 16; shl.b32 %r0, -1, %r0; bar.warp.sync %r0;").summary() == "error:warp-sync 1,1");
  CHECK(run_body("and.b32 %r0, %t, 16; shl.b32 %r0, 0xffff, %r0; bar.warp.sync %r0;").summary().empty());
  CHECK(run_body("setp.ge.u32 %p0, %t, 9; @%p0 ret; bar.warp.sync -1;").summary().empty());
}
