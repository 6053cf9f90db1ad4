#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim::test;

namespace {

/// Line 1 fetches %r0, of which only the low byte was written, and %r1, of which nothing was.
std::string after_fetch(const std::string& uses) {
  return run_body(".local .align 8 .b8 own[16]; st.local.u8 [own], 5; ld.local.v2.u32 {%r0, %r1}, [own];\n" + uses)
      .summary();
}

const std::string flagged = "error:uninitialized 1,2";
const std::string branch_on_r2 = " setp.lt.u32 %p0, %r2, 3; @%p0 bra END; mov.u32 %r3, 0; END:";

}  // namespace

TEST_CASE("an unwritten value is reported where it matters") {
  CHECK(after_fetch("add.u32 %r2, %r1, 1;").empty());
  CHECK(after_fetch("add.u32 %r2, %r1, 1;" + branch_on_r2) == flagged);
  CHECK(after_fetch("st.global.u32 [%mine], %r1;") == flagged);
  CHECK(after_fetch("and.b32 %r2, %r1, 3; mad.wide.u32 %rd0, %r2, 4, %data; ld.global.u32 %r3, [%rd0];") == flagged);
  CHECK(after_fetch("red.global.add.u32 [%data], %r1;") == flagged);
  CHECK(after_fetch("setp.eq.u32 %p0, %r1, 0; @%p0 st.global.u32 [%mine], 0;") == flagged);
}

TEST_CASE("defined operands and masks decide") {
  CHECK(after_fetch("and.b32 %r2, %r0, 255;" + branch_on_r2).empty());
  CHECK(after_fetch("and.b32 %r2, %r0, 256;" + branch_on_r2) == flagged);
  CHECK(after_fetch("or.b32 %r2, %r1, 1; and.b32 %r2, %r2, 1;" + branch_on_r2).empty());
  CHECK(after_fetch("add.u32 %r2, %r0, 1; shl.b32 %r2, %r2, 24;" + branch_on_r2).empty());
  CHECK(after_fetch("cvt.u32.u8 %r2, %r0;" + branch_on_r2).empty());
  CHECK(after_fetch("setp.lt.u32 %p1, %t, 99; selp.b32 %r2, %t, %r1, %p1;" + branch_on_r2).empty());
  CHECK(after_fetch("setp.lt.u32 %p1, %t, 31; selp.b32 %r2, %t, %r1, %p1;" + branch_on_r2) == flagged);
  CHECK(after_fetch("setp.gt.u32 %p1, %t, 99; setp.gt.u32 %p2, %r1, 0; and.pred %p0, %p1, %p2; @%p0 ret;").empty());
  CHECK(after_fetch("mov.u32 %r2, %r9;" + branch_on_r2).empty());
}

TEST_CASE("padding moves silently, and stays unwritten") {
  CHECK(after_fetch("st.global.u32 [%mine], %r0;").empty());
  CHECK(after_fetch("shl.b32 %r2, %t, 3; cvt.u64.u32 %rd0, %r2; add.u64 %rd0, %rd0, %data; st.global.u32 [%rd0], %r0; "
                    "st.global.u8 [%rd0+4], %r1;")
            .empty());
  CHECK(after_fetch("st.global.u32 [%mine], %r0; ld.global.u8 %r2, [%mine+1];" + branch_on_r2) ==
        "error:uninitialized 2,2");
  CHECK(after_fetch("ld.local.u8 %r2, [own+9]; st.global.u32 [%mine], %r2;") == "error:uninitialized 2,2");
}

TEST_CASE("unoptimised code copies a struct word by word, padding too") {
  const auto copying = [](const std::string& written) {
    return run_ptx(kernel_around(".local .align 8 .b8 own[8];" + written + R"(.loc 1 4 1
      ld.local.u32 %r0, [own]; ld.local.u32 %r1, [own+4]; add.u64 %rd0, %data, 4; st.u32 [%rd0], %r1; st.u32 [%data], %r0;)",
                                 ".version 7.8 .target sm_80, debug .file 1 \"a.cu\"\n"),
                   {.block = {1}})
        .summary();
  };
  CHECK(copying("st.local.u32 [own], 1;").empty());
  CHECK(copying("") == "error:uninitialized 4,4");
}

TEST_CASE("the first fetch is remembered through memory, shuffles and calls") {
  CHECK(after_fetch("st.local.u32 [own+8], %r1;\nld.local.u32 %r2, [own+8];" + branch_on_r2) ==
        "error:uninitialized 1,3");
  CHECK(after_fetch("shfl.sync.up.b32 %r2, %r1, 1, 0, -1;" + branch_on_r2) == flagged);
  const std::string stale =
      ".func (.reg .b32 %y) f(.reg .b32 %x) { .local .b32 v; .reg .pred %set; setp.ne.u32 %set, %x, 0;"
      "@%set st.local.u32 [v], 1; ld.local.u32 %y, [v]; ret; }";
  CHECK(run_ptx(kernel_around("call (%r2), f, (1);\n" + branch_on_r2, stale)).summary().empty());
  CHECK(run_ptx(kernel_around("call (%r2), f, (1); call (%r2), f, (0);\n" + branch_on_r2, stale)).summary() == flagged);
}

TEST_CASE("shared memory starts unwritten in every block, and a fresh buffer too") {
  const std::string body =
      ".shared .b32 word; setp.eq.u32 %p1, %i, 0; @%p1 st.shared.u32 [word], 1; bar.sync 0; ld.shared.u32 %r2, "
      "[word];\n" +
      branch_on_r2;
  CHECK(run_body(body).summary().empty());
  CHECK(run_body(body, {.grid = {2}}).summary() == flagged);
  CHECK(run_body("red.global.add.u32 [%data+4096], 1;", {.uninitialised_words = 1}).summary() ==
        "error:uninitialized 1,1");
  CHECK(run_body("st.global.u32 [%mine+4096], 1; ld.global.u32 %r2, [%mine+4096];" + branch_on_r2,
                 {.uninitialised_words = 99})
            .summary()
            .empty());
}

TEST_CASE("a value shuffled from an absent lane is undefined") {
  CHECK(run_body("shfl.sync.down.b32 %r2, %t, 1, 31, -1;\n" + branch_on_r2, {.block = {20}}).summary() == flagged);
}
