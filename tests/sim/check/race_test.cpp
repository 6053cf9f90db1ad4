#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

const std::string tile = ".shared .align 16 .b8 tile[1024]; mov.u32 %r14, tile; mad.lo.u32 %r15, %t, 4, %r14; ";
const sim::Options races_only{.threads = 1, .checks = {.init = false}};

/// Line 1 writes a thread's word, and line 3 reads that of thread `%t ^ distance`.
std::string swap_words(const std::string& between, unsigned distance, sim::Model model = sim::Model::stack) {
  sim::Options options = races_only;
  options.model = model;
  return run_body(tile + "st.shared.u32 [%r15], %t;\n" + between + "\nxor.b32 %r0, %t, " + std::to_string(distance) +
                      "; mad.lo.u32 %r0, %r0, 4, %r14; ld.shared.u32 %r1, [%r0];",
                  {.block = {64}, .options = options})
      .summary();
}

/// Block 0 writes word 1 on line 2 and raises a flag; block 1 waits for it and reads the word on line 5.
std::string hand_over(const std::string& announce, const std::string& poll = "atom.global.add.u32 %r0, [%data], 0;") {
  return run_body("setp.ne.u32 %p0, %b, 0; @%p0 bra WAIT;\nst.global.u32 [%data+4], 7;\n" + announce + " ret;\nWAIT: " +
                      poll + " setp.eq.u32 %p1, %r0, 0; @%p1 bra WAIT;\nld.global.u32 %r1, [%data+4];",
                  {.grid = {2}, .block = {1}, .options = {.threads = 2}})
      .summary();
}

}  // namespace

TEST_CASE("what orders the threads of a block") {
  CHECK(swap_words("", 32) == "error:race 1,3");
  CHECK(swap_words("bar.warp.sync -1;", 32) == "error:race 1,3");
  CHECK(swap_words("bar.sync 0;", 32).empty());
  CHECK(swap_words("bar.sync 3, 64;", 32).empty());
  CHECK(swap_words("", 1) == "warning:lockstep-race 1,3");
  CHECK(swap_words("", 1, sim::Model::independent) == "error:lockstep-race 1,3");
  CHECK(swap_words("vote.sync.all.pred %p0, %p1, -1;", 1) == "warning:lockstep-race 1,3");
  CHECK(swap_words("bar.warp.sync -1;", 1).empty());
  const std::string halves = "and.b32 %r2, %t, 16; shl.b32 %r2, 0xffff, %r2; bar.warp.sync %r2;";
  CHECK(swap_words(halves, 1).empty());
  CHECK(swap_words(halves, 16) == "warning:lockstep-race 1,3");
}

TEST_CASE("lanes on the two sides of a branch race, unless they have rejoined in between") {
  const std::string start = "setp.eq.u32 %p0, %t, 0; setp.eq.u32 %p1, %t, 1; @!%p0 bra A;\nst.global.u32 [%data], 1; ";
  const std::string read = "A: @!%p1 bra B;\nld.global.u32 %r0, [%data]; B:";
  CHECK(run_body(start + "bra B; " + read).summary() == "error:race 2,3");
  CHECK(run_body(start + read + " mov.u32 %r0, 0;").summary() == "warning:lockstep-race 2,3");
}

TEST_CASE("races are exact to the byte") {
  CHECK(run_body("mad.wide.u32 %rd0, %i, 1, %data; st.global.u8 [%rd0], %t;", {.grid = {3}, .block = {33}})
            .summary()
            .empty());
  CHECK(run_body("st.global.u8 [%mine+7], %t;\nld.global.u16 %h0, [%mine];", {.block = {64}}).summary().empty());
  CHECK(run_body("st.global.u8 [%mine+7], %t;\nld.global.u16 %h0, [%mine+2];", {.block = {64}}).summary() ==
        "error:race 1,2");
}

TEST_CASE("writes of one value draw a warning, on any number of CPU threads") {
  for (unsigned repeat = 0; repeat < 20; ++repeat) {
    const Setup setup{.grid = {64}, .block = {128}, .options = {.threads = 1 + repeat % 4}};
    CHECK(run_body("st.global.u32 [%data], 1;", setup).summary() == "warning:race 1,1");
    CHECK(run_body("mad.wide.u32 %rd0, %t, 4, %data; st.global.u32 [%rd0], %t;", setup).summary() ==
          "warning:race 1,1");
    CHECK(run_body("st.global.u32 [%data], %b;", setup).summary() == "error:race 1,1");
  }
}

TEST_CASE("what orders blocks") {
  const std::string raise = "atom.global.exch.b32 %r0, [%data], 1;";
  CHECK(hand_over(raise) == "error:race 2,5");
  CHECK(hand_over("membar.cta; " + raise) == "error:race 2,5");
  CHECK(hand_over(raise + " membar.gl;") == "error:race 2,5");
  CHECK(hand_over("membar.gl; " + raise).empty());
  CHECK(hand_over("st.release.gpu.global.u32 [%data], 1;", "ld.acquire.gpu.global.u32 %r0, [%data];").empty());
  CHECK(hand_over("membar.gl; st.volatile.global.u32 [%data], 1;", "ld.volatile.global.u32 %r0, [%data];") ==
        "warning:race 3,4");
  CHECK(run_body("atom.cta.global.add.u32 %r0, [%data], 1;", {.grid = {2}}).summary() == "error:race 1,1");
}

TEST_CASE("the last block may read what all have fenced, and reset the counter") {
  const Run run = run_body(R"(st.global.u32 [%mine+4], %i; membar.gl; bar.sync 0; setp.ne.u32 %p0, %t, 0; @%p0 ret;
    atom.global.add.u32 %r0, [%data], 1; setp.ne.u32 %p0, %r0, 9; @%p0 ret;
    ld.global.u32 %r1, [%data+200]; ld.global.u32 %r1, [%data+2000]; st.global.u32 [%data], 0;)",
                           {.grid = {10}, .block = {64}, .options = {.threads = 2}});
  CHECK(run.summary().empty());
}

TEST_CASE("the pairs of lines do not depend on which block runs first") {
  const std::string body =
      "setp.eq.u32 %p0, %b, 0;\n@%p0 ld.global.u32 %r0, [%data];\n@%p0 st.global.u32 [%data], 1;\n@!%p0 st.global.u32 "
      "[%data], 2;";
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    CHECK(run_body(body, {.grid = {2}, .block = {1}, .options = {.threads = 1, .seed = seed}}).summary() ==
          "error:race 2,4; error:race 3,4");
  }
}

TEST_CASE("a word that many lines touch still races") {
  std::string body;
  for (unsigned line = 0; line < 2000; ++line) body += "ld.global.u32 %r0, [%mine]; st.global.u32 [%mine], %r0;\n";
  CHECK(run_body(body, {.block = {64}}).summary().empty());
  const Run run = run_body(body + "ld.global.u32 %r0, [%mine+128];", {.block = {64}});
  CHECK(run.summary().ends_with("error:race 2000,2001"));
  CHECK(run.findings.size() <= 8);
}

TEST_CASE("a buffer that is written through a pointer from memory is still checked") {
  const std::string body =
      ".local .align 8 .b8 held[8]; st.local.u64 [held], %mine; ld.local.u64 %rd0, [held];\n"
      "ld.global.u32 %r0, [%mine+128];\nst.u32 [%rd0], 1;";
  CHECK(run_body(body, {.block = {64}}).summary() == "error:race 2,3");
}

TEST_CASE("a cp.async target is off limits until its wait, and to others until a barrier after that") {
  const auto copying = [](const std::string& between, const std::string& offset) {
    return run_body(tile + "cp.async.ca.shared.global [%r15], [%mine], 4; cp.async.commit_group;\n" + between +
                        "\nld.shared.u32 %r0, [%r15+" + offset + "];",
                    {.block = {64}, .options = races_only})
        .summary();
  };
  CHECK(copying("bar.sync 0;", "0") == "error:race 1,3");
  CHECK(copying("cp.async.wait_group 1;", "0") == "error:race 1,3");
  CHECK(copying("cp.async.wait_group 0;", "0").empty());
  CHECK(copying("bar.sync 0; cp.async.wait_all;", "128") == "error:race 1,3");
  CHECK(copying("cp.async.wait_all; bar.sync 0;", "128").empty());
}

TEST_CASE("an mbarrier orders those that wait for its phase") {
  const std::string setup =
      ".shared .align 8 .b64 gate; setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [gate], 64; bar.sync 0;";
  const std::string arrive = setup + " st.shared.u32 [%r15+512], 0; mbarrier.arrive.shared.b64 %rd0, [gate];";
  const std::string wait = " W: mbarrier.test_wait.shared.b64 %p1, [gate], %rd0; @!%p1 bra W;";
  const std::string read = "\nld.shared.u32 %r0, [%r15+640];";
  CHECK(run_body(tile + arrive + wait + read, {.block = {64}, .options = races_only}).summary().empty());
  CHECK(run_body(tile + arrive + read, {.block = {64}, .options = races_only}).summary() == "error:race 1,2");
}

TEST_CASE("a race is found after any number of accesses that each thread makes to its own word") {
  // Only the last block races, when the others have shown that nothing is shared.
  const std::string across =
      "setp.lt.u32 %p0, %b, 2; @%p0 ret;\n"
      "xor.b32 %r0, %t, 32; mad.lo.u32 %r0, %r0, 4, %r14; ld.shared.u32 %r1, [%r0];";
  std::string own = tile + "st.shared.u32 [%r15], %t;\n";
  for (unsigned count = 0; count < 20; ++count, own += "ld.shared.u32 %r1, [%r15];") {
    const std::string body = own + across;
    CHECK(run_body(body, {.grid = {3}, .block = {64}, .options = races_only}).summary() == "error:race 1,3");
  }
}

TEST_CASE("lanes that ran together before a barrier are not in lockstep on the two sides of a later branch") {
  const std::string sides =
      "\n@%p0 bra ODD; st.shared.u32 [%r15], %t; bra END;\nODD: ld.shared.u32 %r1, [%r15+-4]; END:";
  const std::string body = tile + "and.b32 %r0, %t, 1; setp.eq.u32 %p0, %r0, 1; bar.sync 0;" + sides + " ret;";
  CHECK(run_body(body, {.options = races_only}).summary() == "error:race 2,3");
}
