#include <doctest/doctest.h>

#include "sim/harness.h"

using namespace warpsim::test;

namespace {

// On one line, so that the body starts at line 1.
const std::string declarations =
    ".extern .func (.param .b32 r) __nv_logf(.param .b32 a); "
    ".extern .func (.param .b32 r) __nv_ilogbf(.param .b32 a); "
    ".extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 arguments); "
    ".global .b8 as_float[3] = {37, 102};";

/// Every word of the buffer holds `word`.
Run run_checked(const std::string& body, std::uint32_t word = 0) {
  Setup setup{.data = Words(1024, word)};
  setup.options.checks.nan = true;
  setup.options.checks.race = false;
  return run_ptx(kernel_around(body, declarations), setup);
}

/// Line 1 makes a NaN in %f1, from the zero in %f0.
std::string after_making(const std::string& uses) {
  return run_checked("ld.global.f32 %f0, [%mine]; div.rn.f32 %f1, %f0, %f0;\n" + uses).summary();
}

std::vector<std::string> operands_in(const std::string& body) {
  const Run run = run_checked(body);
  REQUIRE(run.findings.size() == 1);
  return run.findings[0].operands;
}

using Texts = std::vector<std::string>;
const std::string flagged = "error:nan 1,2", store_f2 = " st.global.f32 [%mine], %f2;";
const std::string infinities = "mov.f32 %f0, 0f7F800000; mov.f32 %f1, 0fFF800000; ";
constexpr std::uint32_t nan_bits = 0x7fff'ffff;

}  // namespace

TEST_CASE("a NaN is reported when it leaves, with the operands that made it") {
  CHECK(after_making("").empty());
  CHECK(after_making("add.f32 %f2, %f1, 1.0;" + store_f2) == flagged);
  CHECK(operands_in(infinities + "add.rn.f32 %f0, %f0, %f1; st.global.f32 [%mine], %f0;") == Texts{"inf", "-inf"});
  CHECK(operands_in("sqrt.rn.f64 %fd0, -2.5; st.global.f64 [%data], %fd0;") == Texts{"-2.5"});
  CHECK(after_making(".local .align 8 .b8 list[8]; cvt.f64.f32 %fd0, %f1; st.local.f64 [list], %fd0; "
                     "cvta.local.u64 %rd0, list; cvta.global.u64 %rd1, as_float; call (%r0), vprintf, (%rd1, %rd0);") ==
        flagged);
  CHECK(run_body("div.rn.f32 %f2, 0.0, 0.0;" + store_f2).summary().empty());
}

TEST_CASE("a NaN that is dropped, or was never made, is silent") {
  CHECK(after_making("setp.num.f32 %p0, %f1, %f1; selp.f32 %f2, %f1, 0.0, %p0;" + store_f2).empty());
  CHECK(after_making("setp.nan.f32 %p0, %f1, %f1; selp.f32 %f2, %f1, 0.0, %p0;" + store_f2) == flagged);
  CHECK(after_making("max.f32 %f2, %f1, %f0;" + store_f2).empty());
  CHECK(after_making("cvt.sat.f32.f32 %f2, %f1;" + store_f2).empty());
  CHECK(after_making("cvt.rzi.s32.f32 %r0, %f1; st.global.u32 [%mine], %r0;").empty());
  CHECK(after_making("mov.b32 %r0, %f1; and.b32 %r0, %r0, 0x7f800000; st.global.u32 [%mine], %r0;").empty());
  CHECK(after_making("mov.f32 %f2, 0f7FFFFFFF;" + store_f2).empty());
  CHECK(after_making("sub.s32 %r0, %t, 40; st.global.u32 [%mine], %r0;").empty());
  CHECK(
      run_checked("ld.global.f32 %f0, [%mine]; fma.rn.f32 %f2, %f0, 2.0, 1.0;" + store_f2, nan_bits).summary().empty());
}

TEST_CASE("a NaN is reported once, where it first reaches global memory") {
  CHECK(after_making("st.global.f32 [%mine], %f1;\nld.global.f32 %f2, [%mine]; neg.f32 %f2, %f2;" + store_f2) ==
        flagged);
}

TEST_CASE("a NaN is followed through memory, lanes and other types") {
  const std::string shared = ".shared .align 8 .b8 cell[8]; ";
  CHECK(after_making(shared + "st.shared.f32 [cell], %f1; ld.shared.f32 %f2, [cell];" + store_f2) == flagged);
  CHECK(after_making(shared + "st.shared.f32 [cell], %f1; st.shared.u32 [cell], -1; ld.shared.f32 %f2, [cell];" +
                     store_f2)
            .empty());
  CHECK(after_making(".local .align 4 .b8 own[4]; st.local.f32 [own], %f1; ld.local.u8 %r0, [own+2]; "
                     "ld.local.u8 %r1, [own+3]; st.global.u8 [%mine+2], %r0; st.global.u8 [%mine+3], %r1;") == flagged);
  const std::string in_lane_3 = "setp.eq.u32 %p0, %t, 3; selp.f32 %f1, %f1, 0.0, %p0; ";
  CHECK(after_making(in_lane_3 + "shfl.sync.idx.b32 %f2, %f1, 3, 31, -1;" + store_f2) == flagged);
  CHECK(after_making(in_lane_3 + "shfl.sync.idx.b32 %f2, %f1, 4, 31, -1;" + store_f2).empty());
  CHECK(after_making("cvt.f64.f32 %fd0, %f1; mov.b64 {%r0, %r1}, %fd0; shfl.sync.bfly.b32 %r1, %r1, 1, 31, -1; "
                     "mov.b64 %fd1, {%r0, %r1}; add.f64 %fd1, %fd1, 1.0; st.global.f64 [%data], %fd1;") == flagged);
  CHECK(after_making("cvt.rn.bf16.f32 %h0, %f1; mov.b32 %f2, {0, %h0};" + store_f2) == flagged);
  CHECK(after_making("mov.b32 %r0, %f1; xor.b32 %r0, %r0, 0x80000000; st.global.u32 [%mine], %r0;") == flagged);
  const std::string pair = "cvt.rn.f16x2.f32 %r0, %f1, %f0; add.f16x2 %r0, %r0, %r0; mov.b32 {%h0, %h1}, %r0; ";
  CHECK(after_making(pair + "st.global.b16 [%mine], %h0;").empty());
  CHECK(after_making(pair + "st.global.b16 [%mine], %h1;") == flagged);
}

TEST_CASE("a product that is fused into a sum keeps the blame") {
  CHECK(run_checked(infinities + "mul.f32 %f3, %f0, 0.0;\nadd.f32 %f2, %f3, 1.0;\n" + store_f2).summary() ==
        "error:nan 1,3");
  CHECK(run_checked(infinities + "mul.f32 %f3, %f0, 2.0;\nadd.f32 %f2, %f3, %f1;\n" + store_f2).summary() ==
        "error:nan 2,3");
}

TEST_CASE("the math library makes NaNs, but not of its integers") {
  CHECK(operands_in("mov.f32 %f0, -3.0; call (%f2), __nv_logf, (%f0);" + store_f2) == Texts{"-3"});
  CHECK(run_checked("mov.f32 %f0, 0.5; call (%f2), __nv_ilogbf, (%f0);" + store_f2).summary().empty());
}

TEST_CASE("the constant NaN of an inlined math function is made there, unless its argument was one") {
  std::string function = "ld.global.f32 %f0, [%mine]; abs.f32 %f1, %f0; setp.neu.f32 %p0, %f1, 0f7F800000; ";
  for (int term = 0; term < 32; ++term) function += "add.f32 %f1, %f1, %f1; ";
  function += "selp.f32 %f2, 0f7FFFFFFF, %f1, %p0;\n" + store_f2;
  CHECK(run_checked(function).summary() == flagged);
  CHECK(run_checked(function, nan_bits).summary().empty());
}

TEST_CASE("atomics store NaNs, and make them") {
  CHECK(after_making("red.global.add.f32 [%data], %f1;") == flagged);
  CHECK(after_making("mov.b32 %r0, %f1; atom.global.cas.b32 %r0, [%data], 0, %r0;") == flagged);
  CHECK(after_making("mov.b32 %r0, %f1; atom.global.cas.b32 %r0, [%data], 1, %r0;").empty());
  CHECK(after_making(".shared .f32 sum; st.shared.f32 [sum], 0.0; red.shared.add.f32 [sum], %f1; "
                     "ld.shared.f32 %f2, [sum];" +
                     store_f2) == flagged);
  const std::string add_both = infinities + "red.global.add.f32 [%mine], %f0;\nred.global.add.f32 [%mine], %f1;";
  CHECK(run_checked(add_both).summary() == "error:nan 2,2");
  CHECK(run_checked(add_both, nan_bits).summary().empty());
}

TEST_CASE("a product of matrices spreads NaNs along their rows, and makes them") {
  // %r0 has rows 0 to 7 of A, which give the sums %f2 and %f3. %r1 has the other rows, which give %f4 and %f5.
  const std::string product =
      " mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%f2, %f3, %f4, %f5}, {%r0, %r1}, {%r2}, {%f0, %f0, %f0, "
      "%f0};";
  const std::string made = "cvt.rn.f16x2.f32 %r0, %f1, %f1; mov.b32 %r1, 0x7fff7fff; mov.b32 %r2, 0;" + product;
  CHECK(after_making(made + store_f2) == flagged);
  CHECK(after_making(made + "st.global.f32 [%mine], %f4;").empty());
  CHECK(operands_in("mov.f32 %f0, 0.0; mov.b32 %r0, 0x7c00; mov.b32 %r1, 0; mov.b32 %r2, 0;" + product + store_f2) ==
        Texts{"inf"});
}
