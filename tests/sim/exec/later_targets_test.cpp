// The plain instructions of sm_90 and later.
#include <doctest/doctest.h>

#include "examples.h"
#include "sim/harness.h"

namespace warpsim::test {
namespace {

TEST_CASE("pairs of floats, three-way extremes and a mad with no rounding") {
  check_examples({
      {"add.f32x2", {0x3f800000'40000000, 0x40000000'40400000}, 0x40400000'40a00000},
      {"fma.rn.f32x2", {0x3f800000'40000000, 0x40000000'40400000, 0x3f800000'3f800000}, 0x40400000'40e00000},
      {"add.rp.f32x2", {0x3f800000'3f800000, 0x00000001'00000000}, 0x3f800001'3f800000},
      {"max.f32", {0x3f800000, 0x7fc00000, 0x40000000}, 0x40000000},
      {"max.NaN.f32", {0x3f800000, 0x7fc00000, 0x40000000}, 0x7fffffff},
      {"min.abs.f32", {0xc0400000, 0xbf800000, 0x40000000}, 0x3f800000},
      {"mad.f32", {0x3f800001, 0x3f800001, 0xbf800002}, 0x28800000},
  });
}

TEST_CASE("DPX works on each half, and .relu stops at zero") {
  check_examples({
      {"add.u16x2", {0x0001'ffff, 0x0001'0002}, 0x0002'0001},
      {"min.s16x2", {0x8000'0005, 0x0001'ffff}, 0x8000'ffff},
      {"min.u16x2", {0x8000'0005, 0x0001'ffff}, 0x0001'0005},
      {"max.s16x2.relu", {0x8000'0005, 0xffff'ffff}, 0x0000'0005},
      {"min.relu.s32", {0xffffffff, 7}, 0},
  });
}

TEST_CASE("8-bit floats and tf32 round to even and saturate") {
  check_examples({
      {"cvt.rn.satfinite.e4m3x2.f32", {0x7f800000, 0x3f880000}, 0x7e38},
      {"cvt.rn.satfinite.e5m2x2.f32", {0xff800000, 0x7fc00000}, 0xfb7f},
      {"cvt.rn.satfinite.relu.e4m3x2.f16x2", {0xbc00'1800}, 0x0001},
      {"cvt.rn.f16x2.e4m3x2", {0x7e01}, 0x5f00'1800},
      {"cvt.rn.tf32.f32", {0x3f801000}, 0x3f800000},
      {"cvt.rn.tf32.f32", {0x3f803000}, 0x3f804000},
  });
}

TEST_CASE("a vector of eight words moves as one access of 32 bytes") {
  const std::string move = R"(
    st.global.v8.u32 [%rd1], {1, 2, 3, 4, 5, 6, 7, 8}; griddepcontrol.wait;
    ld.global.v8.u32 {%r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7}, [%rd1]; st.u32 [%data+64], %r7;)";
  CHECK(run_body("mov.u64 %rd1, %data;" + move, {.block = {1}}).data[16] == 8);
  CHECK(run_body("add.u64 %rd1, %data, 16;" + move, {.block = {1}}).summary() == "error:misaligned 2");
}

TEST_CASE("a vector atomic updates each element, and must be aligned as a whole") {
  const Run run = run_body("atom.global.add.v2.f32 {%f0, %f1}, [%data], {1.0, 2.0};");
  CHECK(run.summary().empty());
  CHECK((run.data[0] == 0x42000000 && run.data[1] == 0x42800000));
  CHECK(run_body("red.global.add.v2.f32 [%data+4], {1.0, 2.0};").summary() == "error:misaligned 1");
}

TEST_CASE("elect picks the lowest lane, and stmatrix undoes ldmatrix") {
  const auto elected = run_statements("elect.sync _|%d, -1;", 1);
  CHECK((elected[0] == 1 && std::ranges::count(elected, 1) == 1));
  const auto back = run_statements(R"(mov.u32 %r0, tile; mad.lo.u32 %r0, %lane, 16, %r0; mul.lo.u32 %r1, %lane, 65539;
    stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%r0], {%lane, %r1};
    ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%r2, %d}, [%r0];)",
                                   32);
  for (unsigned lane = 0; lane < 32; ++lane) CHECK(back[lane] == lane * 65539);
}

}  // namespace
}  // namespace warpsim::test
