#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("a barrier holds every warp size, with a partial warp") {
  for (const unsigned size : {1, 8, 32, 64}) {
    const Run run = run_body(
        R"(.shared .align 4 .b8 tile[400]; mov.u32 %r0, tile; mad.lo.u32 %r1, %t, 4, %r0; st.shared.u32 [%r1], %t;
      setp.lt.u32 %p0, %t, 7; bar.red.popc.u32 %r3, 0, %p0;
      mad.lo.s32 %r1, %t, -4, %r0; ld.shared.u32 %r2, [%r1+396]; mad.lo.u32 %r2, %r3, 100, %r2; st.global.u32 [%mine], %r2;)",
        {.block = {100}, .options = {.warp_size = size, .seed = size}});
    CHECK(run.summary().empty());
    CHECK(run.data[0] == 799);
    CHECK(run.data[99] == 700);
  }
}

TEST_CASE("lanes meet at shuffles on different paths") {
  const Run run = run_body(R"(
    setp.lt.u32 %p0, %t, 16; @%p0 bra LOW;
    add.u32 %r1, %t, 100; shfl.sync.bfly.b32 %r2, %r1, 16, 31, -1; mov.u32 %r0, %r2; bra JOIN;
    LOW: shfl.sync.bfly.b32 %r0, %t, 16, 31, -1;
    JOIN: st.global.u32 [%mine], %r0;)");
  CHECK(run.summary().empty());
  CHECK(run.data[1] == 117);
  CHECK(run.data[17] == 1);
}

TEST_CASE("half a warp may synchronise alone before it joins the rest") {
  const Run run = run_body(R"(
    setp.lt.u32 %p0, %t, 16; @%p0 bra LOW; bar.warp.sync -1; bra JOIN;
    LOW: bar.warp.sync 0xffff; bar.warp.sync -1;
    JOIN: vote.sync.ballot.b32 %r0, %p0, -1; st.global.u32 [%mine], %r0;)");
  CHECK(run.summary().empty());
  CHECK(run.data[20] == 0xffff);
}

TEST_CASE("a warp of 64 shuffles and votes across all its lanes") {
  const Run run = run_body(R"(shfl.sync.bfly.b32 %r0, %t, 32, 0xffffe01f, -1; setp.ge.u32 %p0, %t, 20;
    vote.sync.ballot.b64 %rd0, %p0, -1; popc.b64 %r1, %rd0; mad.lo.u32 %r0, %r1, 100, %r0; st.global.u32 [%mine], %r0;)",
                           {.block = {64}, .options = {.warp_size = 64}});
  CHECK(run.data[1] == 4433);
  CHECK(run.data[40] == 4408);
}

TEST_CASE("blocks that wait for each other finish on one thread, under any seed") {
  const std::string body = R"(setp.ne.u32 %p0, %t, 0; @%p0 bra WAIT; red.global.add.u32 [%data], 1;
    SPIN: atom.global.add.u32 %r0, [%data], 0; setp.lt.u32 %p1, %r0, 50; @%p1 bra SPIN;
    WAIT: bar.sync 0; red.global.add.u32 [%data+4], 1;)";
  for (const sim::Options& options : {sim::Options{.threads = 1}, {.threads = 3}, {.threads = 1, .seed = 5}}) {
    const Run run = run_body(body, {.grid = {50}, .block = {64}, .options = options});
    CHECK(run.summary().empty());
    CHECK(run.data[1] == 3200);
  }
  const Run crowded = run_body(body, {.grid = {50}, .options = {.resident_blocks = 49}});
  REQUIRE(crowded.summary() == "error:deadlock 2,3");
  CHECK(crowded.findings[0].cause == sim::Cause::not_resident);
}

TEST_CASE("a spin lock starves its own warp on the stack alone") {
  const std::string body = R"(
    LOCK: atom.global.cas.b32 %r0, [%data], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra LOCK;
    membar.gl; ld.global.u32 %r1, [%data+4]; add.u32 %r1, %r1, 1; st.global.u32 [%data+4], %r1;
    membar.gl; atom.global.exch.b32 %r0, [%data], 0;
    bar.sync 0; activemask.b32 %r0; st.global.u32 [%mine+8], %r0;)";
  const Run stack = run_body(body, {.grid = {3}, .block = {64}});
  REQUIRE(stack.summary() == "error:deadlock 1,2");
  CHECK(stack.findings[0].cause == sim::Cause::starved_lanes);
  CHECK(stack.findings[0].other_model_finishes == true);
  CHECK(stack.data[1] == 0);
  const Run independent =
      run_body(body, {.grid = {3}, .block = {64}, .options = {.model = sim::Model::independent, .threads = 2}});
  CHECK(independent.summary().empty());
  CHECK(independent.data[1] == 192);
  CHECK(independent.data[7] == 0xffffffff);
}

TEST_CASE("an endless loop is proved so, whatever it counts or toggles, under a seed too") {
  for (const std::string lap :
       {"", "add.u32 %r1, %r1, 1;", "add.u32 %r2, %r2, 1; and.b32 %r2, %r2, 255; st.global.u32 [%mine+4], %r2;",
        "mov.u64 %rd0, %globaltimer; setp.eq.u64 %p1, %rd0, 0; @%p1 bra SPIN;"}) {
    for (const std::optional<std::uint64_t> seed : {std::optional<std::uint64_t>(), std::optional<std::uint64_t>(7)}) {
      CAPTURE(lap);
      const Run run = run_body(
          "SPIN: " + lap +
              " ld.global.u32 %r0, [%data]; setp.eq.u32 %p0, %r0, 0; @%p0 bra SPIN; st.global.u32 [%mine], %r1;",
          {.grid = {2}, .options = {.threads = 2, .seed = seed}});
      CHECK(run.summary() == "error:deadlock 1");
    }
  }
}

TEST_CASE("a long loop is no deadlock, wherever it keeps its count") {
  const Setup one{.block = {1}};
  CHECK(run_body("LOOP: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 1500000; @%p0 bra LOOP;", one).summary().empty());
  CHECK(run_body("LOOP: atom.global.add.u32 %r0, [%data], 1; setp.lt.u32 %p0, %r0, 50000; @%p0 bra LOOP;", one)
            .summary()
            .empty());
  CHECK(run_body("LOOP: mov.u64 %rd0, %clock64; setp.lt.u64 %p0, %rd0, 9000000000; @%p0 bra LOOP;", one)
            .summary()
            .empty());
}

TEST_CASE("warps that back off from each other's locks are not kept in step") {
  const Run run = run_body(R"(and.b32 %r0, %t, 31; setp.ne.u32 %p0, %r0, 0; @%p0 ret;
    shr.u32 %r0, %t, 5; mad.wide.u32 %rd0, %r0, 4, %data; xor.b32 %r0, %r0, 1; mad.wide.u32 %rd1, %r0, 4, %data;
    TRY: atom.global.cas.b32 %r1, [%rd0], 0, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra TRY;
    atom.global.cas.b32 %r1, [%rd1], 0, 1; setp.eq.u32 %p0, %r1, 0; @%p0 atom.global.exch.b32 %r1, [%rd1], 0;
    atom.global.exch.b32 %r1, [%rd0], 0; @!%p0 bra TRY;)",
                           {.block = {64}});
  CHECK(run.summary().empty());
}

TEST_CASE("a barrier that cannot fill is a deadlock, with who waits") {
  const Run run = run_body("bar.sync 1, 96;", {.block = {64}});
  REQUIRE(run.summary() == "error:deadlock 1");
  const sim::StackEntry& entry = run.findings[0].warps.at(1).stack.back();
  CHECK(entry.waiting == sim::Waiting::barrier);
  CHECK(entry.arrived == 64);
  CHECK(entry.expected == 96);
  CHECK(run_body("mov.u32 %r0, 16; bar.sync %r0;").summary() == "error:trap 1");
}
