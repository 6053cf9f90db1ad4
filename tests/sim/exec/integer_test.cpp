#include <doctest/doctest.h>

#include "examples.h"

namespace warpsim::test {
namespace {

constexpr std::uint64_t ones = ~0ULL, top = 1ULL << 63;

TEST_CASE("integer arithmetic wraps around or saturates") {
  check_examples({
      {"add.s32", {0x7FFFFFFF, 1}, 0x80000000},
      {"add.sat.s32", {0x7FFFFFFF, 1}, 0x7FFFFFFF},
      {"sub.sat.s32", {0x80000000, 1}, 0x80000000},
      {"sub.u16", {0, 1}, 0xFFFF},
      {"abs.s64", {top}, top},
      {"neg.s16", {2}, 0xFFFE},
      {"min.s16", {0x8000, 1}, 0x8000},
      {"min.u16", {0x8000, 1}, 1},
      {"sad.s32", {0xFFFFFFFE, 3, 10}, 15},
      {"mul.lo.u16", {0xFFFF, 0xFFFF}, 1},
      {"mul.hi.u64", {ones, ones}, ones - 1},
      {"mul.hi.s32", {0xFFFFFFFF, 1}, 0xFFFFFFFF},
      {"mad.wide.s32", {0xFFFFFFFF, 4, 1}, ones - 2},
      {"mad.hi.sat.s32", {0x7FFFFFFF, 0x7FFFFFFF, 0x7FFFFFFF}, 0x7FFFFFFF},
      {"mul24.lo.s32", {0x12FFFFFF, 2}, 0xFFFFFFFE},
      {"mul24.hi.u32", {0x800000, 0x800000}, 0x40000000},
      {"dp4a.s32.u32", {0xFF010203, 0xFF010101, 1000}, 1000 - 255 + 6},
      {"dp2a.hi.u32.s32", {0x00020003, 0xFF050000, 0}, 13},
  });
}

TEST_CASE("every division is defined") {
  check_examples({
      {"div.s32", {0xFFFFFFF9, 2}, 0xFFFFFFFD},
      {"rem.s32", {0xFFFFFFF9, 2}, 0xFFFFFFFF},
      {"div.u32", {0xFFFFFFFF, 1}, 0xFFFFFFFF},
      {"div.u32", {0xFFFFFFFE, 0xFFFFFFFF}, 0},
      {"div.s32", {0x80000000, 0xFFFFFFFF}, 0x80000000},
      {"rem.s64", {top, ones}, 0},
      {"div.s16", {5, 0}, 0xFFFF},
      {"rem.u64", {5, 0}, ones},
  });
}

TEST_CASE("the carry flag links additions, and is clear after a borrow") {
  CHECK(run_statements("add.cc.u32 %d, 0xFFFFFFFF, %lane; addc.u32 %d, 0, 0;", 32)[0] == 0);
  CHECK(run_statements("add.cc.u32 %d, 0xFFFFFFFF, %lane; addc.u32 %d, 0, 0;", 32)[1] == 1);
  CHECK(run_statements("sub.cc.u64 %d, 0, 1; subc.u64 %d, 5, 0;", 64)[0] == 4);
  CHECK(run_statements("sub.cc.u32 %d, 0, %lane; addc.u32 %d, 0, 0;", 32)[0] == 1);
  CHECK(run_statements("mad.lo.cc.u32 %d, -1, -1, -1; madc.hi.u32 %d, -1, -1, 0;", 32)[0] == 0xFFFFFFFF);
}

TEST_CASE("logic, shifts and bit fields") {
  check_examples({
      {"xor.pred", {1, 1}, 0},
      {"not.pred", {0}, 1},
      {"cnot.b16", {0}, 1},
      {"lop3.b32", {0xF0, 0xCC, 0xAA, 0x1A}, 0x1A},
      {"shl.b32", {1, 32}, 0},
      {"shr.s16", {0x8000, 200}, 0xFFFF},
      {"shr.u64", {top, 63}, 1},
      {"shf.l.wrap.b32", {0x80000000, 1, 33}, 3},
      {"shf.r.clamp.b32", {1, 2, 40}, 2},
      {"popc.b64", {ones}, 64},
      {"clz.b32", {0}, 32},
      {"brev.b64", {6}, 0x6000000000000000},
      {"bfind.s32", {0xFFFFFFFF}, 0xFFFFFFFF},
      {"bfind.shiftamt.u64", {1}, 63},
      {"bfe.s32", {0x80000000, 28, 8}, 0xFFFFFFF8},
      {"bfe.s32", {0xFFFFFFFF, 4, 0}, 0},
      {"bfe.u32", {0xAB, 0x104, 4}, 0xA},
      {"bfe.u64", {0xAB, 0x104, 4}, 0},
      {"bfi.b32", {0xFF, 0, 28, 8}, 0xF0000000},
      {"szext.wrap.s32", {0x80, 40}, 0xFFFFFF80},
      {"bmsk.clamp.b32", {4, 99}, 0xFFFFFFF0},
      {"fns.b32", {0xAA, 7, 0xFFFFFFFE}, 5},
      {"fns.b32", {0xAA, 3, 0x80000000}, 0},
      {"prmt.b32", {0x44332281, 0x88776655, 0x8740}, 0xFF885581},
      {"prmt.b32.b4e", {0x44332211, 0x88776655, 1}, 0x77881122},
  });
}

TEST_CASE("video instructions work on halves and bytes") {
  check_examples({
      {"vabsdiff4.u32.u32.u32", {0x01FF0005, 0x02000003, 0}, 0x01FF0002},
      {"vabsdiff4.u32.u32.u32.add", {0x01FF0005, 0x02000003, 2}, 260},
      {"vadd2.s32.s32.s32.sat", {0x7FFF8000, 0x0001FFFF, 0}, 0x7FFF8000},
      {"vset4.s32.s32.lt", {0x80000100, 0, 0}, 0x01000000},
  });
}

TEST_CASE("mov packs and unpacks, lowest part first") {
  CHECK(run_statements("mov.b64 %d, {%lane, 7};", 64)[3] == 0x700000003);
  CHECK(run_statements(".reg .b64 %w; mov.b64 %w, 0x4444333322221111; mov.b64 {_, _, %d, _}, %w;", 16)[0] == 0x3333);
}

}  // namespace
}  // namespace warpsim::test
