// The rarer things that ptxas takes for sm_80.
#include <doctest/doctest.h>

#include <bit>

#include "examples.h"
#include "sim/harness.h"

namespace warpsim::test {
namespace {

std::uint64_t last_lane(const std::string& statements, unsigned bits = 32) {
  return run_statements(statements, bits).back();
}

std::string help_for_refusal(const std::string& target, const std::string& body) {
  try {
    run_ptx(kernel_around(body, ".target " + target));
  } catch (const isa::InputError& error) {
    return error.help();
  }
  return "not refused";
}

TEST_CASE("a constant is added to a register in the width of its use") {
  CHECK(last_lane("add.u32 %d, %lane+2, %laneid+-1;") == 63);
  CHECK(last_lane("mov.u32 %r0, -1; cvt.u64.u32 %d, %r0+3;", 64) == 2);
  CHECK(last_lane("mov.u64 %rd1, 0xffffffff; mov.u64 %d, %rd1+1;", 64) == 0x100000000);
}

TEST_CASE("an array's index may be a register, and counts elements") {
  CHECK(last_lane(".shared .u32 a[40]; st.shared.u32 a[%lane+1], %lane; bar.sync 0; ld.shared.u32 %d, a[32];") == 31);
  CHECK(last_lane(".shared .u16 a[40]; mov.u64 %d, a[%lane+1]; mov.u64 %rd1, a; sub.u64 %d, %d, %rd1;", 64) == 64);
}

TEST_CASE("WARP_SZ in an expression is 32, and no other warp size runs it") {
  CHECK(last_lane(".shared .u32 a[WARP_SZ]; mov.u32 %r0, WARP_SZ-1; add.u32 %d, %r0, 2*WARP_SZ;") == 95);
  const Setup narrow{.options = {.warp_size = 8}};
  CHECK(run_body("st.u32 [%mine], WARP_SZ;", narrow).data[0] == 8);
  CHECK_THROWS_WITH(run_body("st.u32 [%mine], WARP_SZ/2;", narrow), doctest::Contains("warps of 32"));
}

TEST_CASE("128 bits move as halves, as quarters and through memory") {
  CHECK(last_lane(".reg .b128 q; mov.b128 q, {1, 2, 3, %lane}; mov.b128 {_, %d}, q;", 64) == 0x1f00000003);
  CHECK(last_lane(".reg .b128 q; mov.b128 q, -2; mov.b128 {%r0, %r1, %r2, _}, q; add.u32 %d, %r1, %r2;") == 0xffffffff);
  CHECK(last_lane(".reg .b128 q, r; mad.wide.u32 %rd1, %lane, 16, %memory; mov.b128 q, {5, 6};"
                  "st.relaxed.gpu.b128 [%rd1], q; ld.global.b128 r, [%rd1]; mov.b128 q, r; mov.b128 {_, %d}, q;",
                  64) == 6);
  CHECK(run_body(".reg .b128 q; ld.b128 q, [%data+8];").summary() == "error:misaligned 1");
  const std::string initialised =
      kernel_around("ld.global.u32 %r0, [a+16]; st.u32 [%mine], %r0;", ".global .b128 a[2] = {1, 2};");
  CHECK(run_ptx(initialised).data[0] == 2);
}

TEST_CASE("a function takes and returns vector registers") {
  const Run run = run_ptx(kernel_around(
      ".reg .v2 .u32 v; mov.v2.u32 v, {%t, 7}; call (v), swap, (v, 100); sub.u32 %r0, v.x, v.y; st.u32 [%mine], %r0;",
      ".func (.reg .v2 .u32 y) swap(.reg .v2 .u32 x, .reg .u32 n) { add.u32 y.x, x.y, n; mov.u32 y.y, x.x; ret; }"));
  CHECK(run.data[3] == 104);
}

TEST_CASE("the reserved shared memory is one block's own, starts defined and is not the kernel's") {
  const Run run = run_body(
      "mov.u32 %r0, %reserved_smem_offset_1; red.shared.add.u32 [%r0+284], 1; st.shared.u32 [%r0], %t; bar.sync 0;"
      "ld.shared.u32 %r1, [%r0+284]; mov.u32 %r2, %reserved_smem_offset_end; sub.u32 %r2, %r2, %r0;"
      "add.u32 %r1, %r1, %r2; add.u32 %r1, %r1, %total_smem_size; st.u32 [%mine], %r1;",
      {.grid = {2}});
  CHECK(run.summary().empty());
  CHECK(run.data[63] == 32 + 288);
  CHECK(last_lane("add.u32 %d, %envreg31, %pm7; add.u32 %d, %d, %tid.w; add.u32 %d, %d, %tid.r;") == 31);
}

TEST_CASE("alloca's memory lasts until the function returns or the stack is restored") {
  const std::string sum_down =
      ".func (.reg .u32 y) sum(.reg .u32 n) { .reg .u64 at; .reg .u32 x; .reg .pred last;"
      "alloca.u64 at, 4000, 16; st.local.u32 [at+3996], n; mov.u32 y, 0; setp.eq.u32 last, n, 0; @last ret;"
      "sub.u32 x, n, 1; call (y), sum, (x); ld.local.u32 x, [at+3996]; add.u32 y, y, x; ret; }";
  const Run twice =
      run_ptx(kernel_around("call (%r0), sum, (10); call (%r0), sum, (10); st.u32 [%mine], %r0;", sum_down));
  CHECK(twice.summary().empty());
  CHECK(twice.data[0] == 55);
  CHECK(run_ptx(kernel_around("call (%r0), sum, (20);", sum_down)).findings.at(0).cause == sim::Cause::stack_overflow);
  CHECK(last_lane("stacksave.u64 %rd1; alloca.u64 %rd2, 5; stackrestore.u64 %rd1; alloca.u64 %rd3, 5;"
                  "alloca.u64 %d, 5, 32; sub.u64 %d, %d, %rd2;",
                  64) == 32);
}

TEST_CASE("video instructions select, saturate, combine and merge") {
  const auto video = [](const std::string& statement) {
    return last_lane("mov.b32 %r1, 0x80FF0203; mov.b32 %r2, 0x7F010405; mov.b32 %r3, 0x11223344;" + statement + ";");
  };
  CHECK(video("vadd.s32.s32.u32 %d, %r1.b3, %r2.h0") == 0x405 - 128);
  CHECK(video("vabsdiff.u32.u32.u32.add %d, %r1.b0, %r2.b1, %r3") == 0x11223345);
  CHECK(video("vadd.u32.u32.u32.sat %d, %r1, %r1") == 0xFFFFFFFF);
  CHECK(video("vshl.u32.u32.u32.wrap %d, %r1.b0, %r2.b0") == 96);
  CHECK(video("vset.s32.s32.lt %d, %r1, %r2") == 1);
  CHECK(video("vmad.u32.u32.u32.po %d, %r1.b0, %r2.b0, %r3") == 0x11223354);
  CHECK(video("vadd4.u32.u32.u32 %d.b20, %r1.b0123, %r2, %r3") == 0x11033385);
  CHECK(video("vmax2.u32.u32.u32.add %d.h1, %r1.h00, %r2.h22, %r3") == 0x11223749);
}

TEST_CASE("a sparse product takes the rows of B that its metadata names") {
  // A is all ones, and row k of B holds k + 1 in the first four rows and zero below.
  const auto product = [](const std::string& metadata) {
    return last_lane(
        "and.b32 %r0, %lane, 3; setp.eq.u32 %p0, %r0, 0; selp.b32 %r1, 0x04030201, 0, %p0; mov.b32 %r2, 0x01010101;"
        "setp.ge.u32 %p0, %r0, 2; selp.b32 %r3, " +
        metadata +
        ", 0x44444444, %p0;"
        "mma.sp.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%d, _, _, _}, {%r2, %r2}, {%r1, 0}, {0, 0, 0, 0}, %r3, "
        "1;");
  };
  CHECK(product("0x44444444") == 1 + 2);
  CHECK(product("0x4444444D") == 2 + 4);
}

TEST_CASE("a sparse product takes 8-bit floats") {
  // A is all ones, and the rows of B hold 1, 2, 4 and 8 in turn.
  const auto product = [](const std::string& metadata) {
    return last_lane(
        "mov.b32 %r1, 0x4844403C; mov.b32 %r2, 0x38383838; mov.b32 %r0, 0;"
        "mma.sp.sync.aligned.m16n8k64.row.col.f32.e4m3.e5m2.f32 {%d, _, _, _}, {%r2, %r2, %r2, %r2},"
        "{%r1, %r1, %r1, %r1}, {%r0, %r0, %r0, %r0}, " +
        metadata + ", 0;");
  };
  CHECK(product("0x44444444") == std::bit_cast<std::uint32_t>(16.0F * (1 + 2)));
  CHECK(product("0xDDDDDDDD") == std::bit_cast<std::uint32_t>(16.0F * (2 + 8)));
}

TEST_CASE("a refusal advises sm_90a only for code that was compiled for something later") {
  const std::string later = "mov.u32 %r0, %aggr_smem_size;";
  CHECK(help_for_refusal("sm_100", later).ends_with("compile for sm_90a to avoid later ones"));
  CHECK(help_for_refusal("sm_90a", later) == "`warpsim isa` lists the instructions that are");
  CHECK(help_for_refusal("sm_90", "txq.filter_mode.b32 %r0, [%rd0];").starts_with("`warpsim isa txq` lists"));
}

}  // namespace
}  // namespace warpsim::test
