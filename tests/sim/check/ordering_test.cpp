// The rules of order that the oracle leaves out, since they rest on the code around an access.
#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

const sim::Options races_only{.threads = 1, .checks = {.init = false}};
const Setup two_warps{.block = {64}, .options = races_only};
const Setup two_blocks{.grid = {2}, .block = {1}, .options = races_only};

/// Word 0 is the lock. `entry` and `exit` are its fences, and line 2 is what it guards.
std::string locked(const std::string& entry, const std::string& work, const std::string& exit = "membar.gl;",
                   const std::string& swap = "atom.cas.b32") {
  return "L: " + swap + " %r0, [%data], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L; " + entry + "\n" + work + "\n" +
         exit + " atom.exch.b32 %r0, [%data], 0;";
}

const std::string increment = "ld.u32 %r1, [%data+4]; add.u32 %r1, %r1, 1; st.u32 [%data+4], %r1;";

}  // namespace

TEST_CASE("a lock needs a fence of wide enough scope on each side") {
  CHECK(run_body(locked("membar.gl;", increment), two_blocks).summary().empty());
  CHECK(run_body(locked("fence.acquire.gpu;", increment, "fence.release.gpu;"), two_blocks).summary().empty());
  CHECK(run_body(locked("", increment, "membar.gl;", "atom.acquire.gpu.cas.b32"), two_blocks).summary().empty());
  for (const char* entry : {"", "membar.cta;", "fence.release.gpu;"})
    CHECK(run_body(locked(entry, increment), two_blocks).summary() == "warning:stale-read 2,2");
  CHECK(run_body(locked("membar.gl;", increment, ""), two_blocks).summary() == "error:race 2,2");
  CHECK(run_body(locked("membar.gl;", "st.volatile.u32 [%data+4], %b;", ""), two_blocks).summary() ==
        "warning:race 2,2");
}

TEST_CASE("a holder's missing fence is found whoever locks first") {
  for (const char* fenced : {"0", "1"}) {
    const std::string entry = std::string("setp.eq.u32 %p1, %b, ") + fenced + "; @%p1 membar.gl;";
    CHECK(run_body(locked(entry, increment), two_blocks).summary() == "warning:stale-read 2,2");
  }
}

TEST_CASE("a slot that is claimed for good is no lock") {
  const std::string claim =
      "atom.cas.b32 %r2, [%mine+64], 0, 1; setp.ne.u32 %p2, %r2, 0; @%p2 ret; st.u32 [%mine+128], 5; ";
  const std::string read_last =
      "ld.u32 %r1, [%data+4]; st.u32 [%data+4], 1; setp.ne.u32 %p1, %r1, 0; "
      "@%p1 ld.u32 %r1, [%data+128];";
  CHECK(run_body(claim + locked("membar.gl;", read_last), two_blocks).summary().empty());
}

TEST_CASE("a flag needs an acquiring fence only when that is asked for") {
  const auto hand_over = [](const std::string& fence, bool asks) {
    Setup setup = two_blocks;
    setup.options.checks.acquire = asks;
    return run_body(
               "setp.ne.u32 %p0, %b, 0; @%p0 bra WAIT;\nst.u32 [%data+4], 7; membar.gl;\n"
               "st.volatile.u32 [%data], 1; ret;\n"
               "WAIT: ld.volatile.u32 %r0, [%data]; setp.eq.u32 %p1, %r0, 0; @%p1 bra WAIT; " +
                   fence + "\nld.u32 %r1, [%data+4];",
               setup)
        .summary();
  };
  CHECK(hand_over("membar.gl;", true).empty());
  CHECK(hand_over("", false) == "warning:race 3,4");
  CHECK(hand_over("membar.cta;", false).empty());
  CHECK(hand_over("membar.cta;", true) == "warning:stale-read 2,5");
}

TEST_CASE("a compare-and-swap loop does not race with itself") {
  const auto loop = [](const std::string& first, const std::string& last = "") {
    return run_body("ld.u32 %r0, [%data]; " + first +
                        "\nL: add.u32 %r1, %r0, 1; atom.cas.b32 %r2, [%data], %r0, %r1; setp.ne.u32 %p0, %r2, %r0;"
                        "mov.u32 %r0, %r2; @%p0 bra L;\n" +
                        last,
                    two_warps)
        .summary();
  };
  CHECK(loop("").empty());
  CHECK(loop("", "st.u32 [%mine+4], %r0;").empty());
  CHECK(loop("setp.gt.u32 %p1, %r0, 99; @%p1 ret;") == "warning:race 1,2");
  CHECK(loop("st.u32 [%mine+4], %r0;") == "error:race 1,2");
  // The count stays in the first byte, and the swaps put the others back as they were.
  CHECK(loop("", "setp.eq.u32 %p1, %t, 0; @%p1 st.u8 [%data+3], 0;").empty());
  CHECK(loop("", "setp.eq.u32 %p1, %t, 0; @%p1 st.u8 [%data], 0;") == "error:race 2,3");
}

TEST_CASE("a load that feeds a swap of another address races") {
  CHECK(run_body("ld.u32 %r0, [%data]; atom.cas.b32 %r2, [%data+4], %r0, 1;\natom.add.u32 %r1, [%data], 1;", two_warps)
            .summary() == "error:race 1,2");
}

TEST_CASE("a probe of a hash table draws a warning, however the slot's address is computed") {
  const auto insert = [](const std::string& between) {
    return run_body(
               "ld.v2.u32 {%r0, %r1}, [%data]; setp.ne.u32 %p0, %r0, 0; selp.u32 %r2, 4, 0, %p0;"
               "setp.ne.and.u32 %p1, %r1, 0, %p0; @%p1 ret; mad.wide.u32 %rd0, %r2, 1, %data;" +
                   between + "\natom.cas.b32 %r3, [%rd0], 0, 7;",
               two_warps)
        .summary();
  };
  CHECK(insert("") == "warning:race 1,2");
  CHECK(insert("st.u32 [%mine+8], %r0;") == "error:race 1,2");
}

TEST_CASE("a swap loop is known through the calls of unoptimised code") {
  const std::string swap =
      ".func (.reg .b32 %old) swap(.reg .b64 %at, .reg .b32 %a, .reg .b32 %c) {"
      " atom.cas.b32 %old, [%at], %a, %c; ret; }";
  const std::string body =
      "and.b32 %r5, %t, 1; mad.wide.u32 %rd0, %r5, 4, %data; ld.u32 %r0, [%rd0];"
      "L: and.b32 %r6, %t, 1; mad.wide.u32 %rd1, %r6, 4, %data; add.u32 %r1, %r0, 1; call (%r2), swap, (%rd1, %r0, "
      "%r1);"
      "setp.ne.u32 %p0, %r2, %r0; mov.u32 %r0, %r2; @%p0 bra L;";
  const Run run = run_ptx(kernel_around(body, swap), two_warps);
  CHECK(run.summary().empty());
  CHECK(run.data[1] == 32);
}

TEST_CASE("an exchange that stores the same value as a plain store draws a warning") {
  const auto both = [](const std::string& value) {
    return run_body("setp.eq.u32 %p0, %b, 0; @%p0 atom.exch.b32 %r0, [%data], 1;\n@!%p0 st.u32 [%data], " + value + ";",
                    two_blocks)
        .summary();
  };
  CHECK(both("1") == "warning:race 1,2");
  CHECK(both("2") == "error:race 1,2");
}

TEST_CASE("an mbarrier's first use must come after its initialisation") {
  const auto meet = [](const std::string& between) {
    return run_body(".shared .align 8 .b64 gate; setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [gate], 64;" +
                        between + "\nmbarrier.arrive.shared.b64 _, [gate];",
                    two_warps)
        .summary();
  };
  CHECK(meet("bar.sync 0;").empty());
  CHECK(meet("") == "error:race 1,2");
}

TEST_CASE("a wait for its group ends a copy that an mbarrier tracks") {
  const auto copying = [](const std::string& wait) {
    return run_body(
               ".shared .align 8 .b64 gate; .shared .align 16 .b8 tile[256]; mov.u32 %r0, tile; "
               "mad.lo.u32 %r0, %t, 4, %r0; setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [gate], 64; "
               "bar.sync 0; cp.async.ca.shared.global [%r0], [%mine], 4; "
               "cp.async.mbarrier.arrive.shared.b64 [gate];" +
                   wait + "\nld.shared.u32 %r1, [%r0];",
               two_warps)
        .summary();
  };
  CHECK(copying("cp.async.wait_all;").empty());
  CHECK(copying("cp.async.wait_group 0;") == "error:race 1,2");
}

TEST_CASE("a barrier orders only the writes that it, or a fence before it, names") {
  const auto across = [](const std::string& first, const std::string& barrier, const std::string& second) {
    return run_body(first + " .pragma \"orders shared\"; " + barrier + "\n" + second, two_warps).summary();
  };
  const std::string write = "st.global.u32 [%mine], 1;", read = "ld.global.u32 %r0, [%mine+128];";
  CHECK(across(write, "bar.sync 0;", read) == "error:race 1,2");
  CHECK(across(write, "membar.cta; .pragma \"orders shared\"; bar.sync 0;", read) == "error:race 1,2");
  CHECK(across(write + "membar.cta;", "bar.sync 0;", read).empty());
  CHECK(across(read, "bar.sync 0;", write).empty());
}

TEST_CASE("a race is found after a block has outlasted the time that a stamp holds") {
  // The last block cannot be reached, but makes the number of a block so wide that 4,095 times are left.
  const std::string body =
      "setp.eq.u32 %p0, %t, 32; @%p0 ld.u32 %r1, [%data+2048]; mov.u32 %r0, 10000;"
      "L: st.u32 [%mine], %r0; sub.u32 %r0, %r0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;\n"
      "setp.eq.u32 %p0, %t, 0; @%p0 st.u32 [%data+2048], 1;\ntrap;";
  CHECK(run_body(body, {.grid = {0x7fffffff, 65535}, .block = {64}, .options = races_only}).summary() ==
        "error:race 1,2; error:trap 3");
}

TEST_CASE("an address that leaves its buffer unforeseen ends the check aloud") {
  // Global variables lie 2^36 bytes apart, and this one lies right after the buffer.
  const std::string ptx = kernel_around(
      "ld.global.u32 %r0, [table];\nadd.u64 %rd0, %data, 0x1000000000; setp.eq.u32 %p0, %t, 32; @%p0 st.u32 [%rd0], 1;",
      ".global .u32 table;");
  CHECK_THROWS_WITH(run_ptx(ptx, two_warps), doctest::Contains("the race check cannot go on"));
  Setup plain = two_warps;
  plain.options.shortcuts = false;
  CHECK(run_ptx(ptx, plain).summary() == "error:race 1,2");
}
