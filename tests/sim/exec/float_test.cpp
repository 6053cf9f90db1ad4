#include <doctest/doctest.h>

#include <cfenv>

#include "examples.h"

namespace warpsim::test {
namespace {

constexpr std::uint64_t one = 0x3F800000, minus = 0x80000000, inf = 0x7F800000, nan = 0x7FFFFFFF, least = 0x800000;
constexpr std::uint64_t one64 = 0x3FF0000000000000, inf64 = 0x7FF0000000000000, nan64 = 0xFFF8000000000000;

TEST_CASE("each rounding of f32 and f64, and the caller's is left alone") {
  check_examples({
      {"add.rn.f32", {one, 0x33800000}, one},
      {"add.rp.f32", {one, 1}, one + 1},
      {"sub.rz.f32", {one, 1}, one - 1},
      {"sub.rm.f32", {one, one}, minus},
      {"mul.rz.f32", {inf - 1, inf - 1}, inf - 1},
      {"fma.rn.f32", {one + 1, one + 1, minus | (one + 2)}, 0x28800000},
      {"div.rz.f32", {one, 0x40400000}, 0x3EAAAAAA},
      {"rcp.rp.f64", {0x4008000000000000}, 0x3FD5555555555556},
      {"sqrt.rm.f64", {0x4000000000000000}, 0x3FF6A09E667F3BCC},
      {"fma.rp.f64", {1, 1, one64}, one64 + 1},
  });
  CHECK(std::fegetround() == FE_TONEAREST);
}

TEST_CASE("NaNs, zeros and saturation") {
  check_examples({
      {"sub.f32", {inf, inf}, nan},
      {"neg.f32", {0xFFC00005}, nan},
      {"copysign.f32", {minus, 0x7FC00005}, 0xFFC00005},
      {"sub.f64", {inf64, inf64}, nan64},
      {"mul.f64", {inf64 + 1, one64}, 0x7FF8000000000001},
      {"min.f32", {nan, one}, one},
      {"min.NaN.f32", {nan, one}, nan},
      {"min.f32", {0, minus}, minus},
      {"max.f64", {1ULL << 63, 0}, 0},
      {"max.xorsign.abs.f32", {minus | one, 1}, minus | one},
      {"add.sat.f32", {one, one}, one},
      {"mul.sat.f32", {inf, 0}, 0},
  });
}

TEST_CASE("ftz judges a result as if it were rounded at full precision") {
  check_examples({
      {"add.ftz.f32", {minus | 1, minus}, minus},
      {"mul.rn.f32", {least, one - 1}, least},
      {"mul.rn.ftz.f32", {least, one - 1}, 0},
      {"mul.rn.ftz.f32", {least + 1, one - 2}, least},
      {"cvt.rn.ftz.f32.f64", {0x380FFFFFF0000000}, least},
      {"cvt.rn.ftz.f32.f64", {0x380FFFFFE8000000}, 0},
  });
}

TEST_CASE("approximate instructions meet the manual's fixed points") {
  check_examples({
      {"ex2.approx.f32", {0x40400000}, 0x41000000},
      {"lg2.approx.ftz.f32", {1}, minus | inf},
      {"sin.approx.f32", {inf}, nan},
      {"cos.approx.f32", {0}, one},
      {"tanh.approx.f32", {inf}, one},
      {"rsqrt.approx.f32", {0x40800000}, 0x3F000000},
      {"div.approx.f32", {inf - 1, inf - 1}, 0},
      {"div.full.f32", {inf - 1, inf - 1}, one},
      {"rcp.approx.ftz.f64", {one64 + 1}, one64},
      {"ex2.approx.f16x2", {0xFC004000}, 0x00004400},
  });
}

TEST_CASE("f16 and bf16 round once") {
  check_examples({
      {"add.f16x2", {0x7BFF0001, 0x7BFF0001}, 0x7C000002},
      {"sub.bf16", {0x7F80, 0x7F80}, 0x7FFF},
      {"mul.ftz.f16", {0x8400, 0x3800}, 0x8000},
      {"add.sat.f16", {0x3C00, 0x3C00}, 0x3C00},
      {"fma.rn.relu.f16", {0xBC00, 0x3C00, 0}, 0},
      // 1.5 * (1 + 2^-7) is a tie, which the smallest addend breaks.
      {"fma.rn.bf16", {0x3FC0, 0x3F81, 0}, 0x3FC2},
      {"fma.rn.bf16", {0x3FC0, 0x3F81, 0x8001}, 0x3FC1},
      {"max.NaN.bf16x2", {0x7FC03F80, 0x3F804000}, 0x7FFF4000},
      {"abs.f16", {0xFE85}, 0x7FFF},
  });
}

TEST_CASE("comparison and selection") {
  check_examples({
      {"setp.ge.s16", {0x8000, 0}, 0},
      {"setp.hs.u16", {0x8000, 0}, 1},
      {"setp.le.s64", {3, 3}, 1},
      {"setp.ne.f32", {nan, one}, 0},
      {"setp.neu.f32", {nan, one}, 1},
      {"setp.gtu.f64", {one64, 0}, 1},
      {"setp.nan.f64", {one64, inf64}, 0},
      {"setp.eq.ftz.f32", {1, minus}, 1},
      {"setp.lt.xor.bf16", {0xBF80, 0, 1}, 0},
      {"set.lt.f32.s32", {0xFFFFFFFF, 0}, one},
      {"set.gt.and.u32.f64", {one64, 0, 1}, 0xFFFFFFFF},
      {"set.eq.f16x2.f16x2", {0x80007FFF, 0x00007FFF}, 0x3C000000},
      {"selp.b64", {1, 2, 0}, 2},
      {"slct.ftz.u32.f32", {1, 2, minus | 1}, 1},
      {"testp.normal.f32", {0}, 1},
      {"testp.subnormal.f64", {1}, 1},
  });
  CHECK(run_statements(".reg .pred %p; setp.lt.u32 %p|%d, %lane, 1;", 1)[0] == 0);
  CHECK(run_statements(".reg .pred %p; setp.lt.u32 %p|%d, %lane, 1;", 1)[1] == 1);
}

TEST_CASE("conversions") {
  check_examples({
      {"cvt.u16.s8", {0x1280}, 0xFF80},
      {"cvt.s64.s32", {minus}, 0xFFFFFFFF80000000},
      {"cvt.sat.u16.s64", {~0ULL}, 0},
      {"cvt.pack.sat.s16.s32", {100000, minus}, 0x7FFF8000},
      {"cvt.pack.sat.u4.s32.b32", {16, 3, 0xAB}, 0xABF3},
      {"cvt.rz.f32.u32", {0xFFFFFFFF}, 0x4F7FFFFF},
      {"cvt.rm.f64.u32", {0}, 0},
      {"cvt.rn.f32.s64", {(1ULL << 62) + (1ULL << 38) + 1}, 0x5E800001},
      {"cvt.rz.f16.u32", {70000}, 0x7BFF},
      {"cvt.rni.s32.f32", {0x40200000}, 2},
      {"cvt.rzi.u32.f32", {inf}, 0xFFFFFFFF},
      {"cvt.rzi.s32.f32", {nan}, 0},
      {"cvt.rzi.s32.f64", {nan64}, minus},
      {"cvt.rmi.f32.f32", {minus | 1}, minus | one},
      {"cvt.rmi.f16.f16", {0x3800}, 0},
      {"cvt.rp.ftz.f16.f32", {1}, 1},
      {"cvt.f32.f32", {inf + 1}, inf + 1},
      {"cvt.ftz.f64.f32", {inf + 1}, 0x7FFFFFFFE0000000},
      {"cvt.rpi.ftz.s16.f32", {1}, 0},
      {"cvt.rn.f16.f64", {0x3FF0020000001000}, 0x3C01},
      {"cvt.rm.bf16.f32", {minus | 1}, 0x8001},
      {"cvt.f64.f32", {inf + 1}, 0x7FF8000020000000},
      {"cvt.f32.f16", {1}, 0x33800000},
      {"cvt.rn.relu.f16x2.f32", {one, minus | one}, 0x3C000000},
      {"cvt.rn.satfinite.f16.f32", {minus | inf}, 0xFBFF},
      {"cvt.rna.tf32.f32", {one + 0x1000}, one + 0x2000},
  });
}

}  // namespace
}  // namespace warpsim::test
