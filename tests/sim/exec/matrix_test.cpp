#include <doctest/doctest.h>
#include <fmt/core.h>

#include "examples.h"

namespace warpsim::test {
namespace {

std::string fragment(const char* name, unsigned count) {
  std::string text;
  for (unsigned index = 0; index < count; ++index) text += fmt::format("{}{}{}", index == 0 ? "{" : ", ", name, index);
  return text + "}";
}

/// Lane 0's first element of D, where every lane holds the same registers.
std::uint64_t uniform_product(const std::string& form, const std::string& a, const std::string& b, const char* c) {
  return run_statements(fmt::format(".reg .b32 d<4>, c; mov.b32 c, {}; "
                                    "mma.sync.aligned.{} {{%d, d1, d2, d3}}, {{{}}}, {{{}}}, {{c, c, c, c}};",
                                    c, form, a, b),
                        32)[0];
}

TEST_CASE("tensor cores cut off each term 25 bits below the largest, and then cut the sum") {
  const std::string form = "m16n8k8.row.col.f32.bf16.bf16.f32";
  CHECK(uniform_product(form, "0x3F803F80, 0", "0x33003300", "0x3F800000") == 0x3F800002);  // 1 + 8 * 2^-25
  CHECK(uniform_product(form, "0x3F803F80, 0", "0x32FF32FF", "0x3F800000") == 0x3F800000);  // Each a little less.
  CHECK(uniform_product(form, "0x3F803F80, 0", "0x00003300", "0x40000000") == 0x40000000);
  CHECK(uniform_product(form, "0x7F803F80, 0", "0x00003F80", "0") == 0x7FFFFFFF);
  CHECK(uniform_product("m16n8k4.row.col.f32.tf32.tf32.f32", "0x3F801FFF, 0", "0x3F800000", "0") == 0x40800000);
}

TEST_CASE("integer products wrap around or saturate") {
  CHECK(uniform_product("m16n8k16.row.col.s32.s8.u8.s32", "-1, 0", "-1", "0") == static_cast<std::uint32_t>(-255 * 16));
  CHECK(uniform_product("m16n8k32.row.col.s32.u4.u4.s32", "1, 0", "1", "0x7FFFFFFF") == 0x80000003);
  CHECK(uniform_product("m16n8k32.row.col.satfinite.s32.u4.u4.s32", "1, 0", "1", "0x7FFFFFFF") == 0x7FFFFFFF);
  CHECK(uniform_product("m16n8k128.row.col.s32.b1.b1.s32.xor.popc", "3, 0", "6", "0") == 8);
  CHECK(uniform_product("m16n8k128.row.col.s32.b1.b1.s32.and.popc", "3, 0", "6", "0") == 4);
}

TEST_CASE("ldmatrix reads a row from each of the first lanes, and ignores the others' addresses") {
  // Element (row, column) of the matrix is 8 * row + column.
  const std::string fill = R"(.reg .b32 at, v; .reg .pred p; mov.u32 at, tile; mad.lo.u32 v, %lane, 0x20002, 0x10000;
      mad.lo.u32 at, %lane, 4, at; st.shared.b32 [at], v; bar.warp.sync -1;
      mad.lo.u32 at, %lane, 12, at; setp.ge.u32 p, %lane, 8; @p mov.u32 at, -3;)";
  CHECK(run_statements(fill + "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%d}, [at];", 32)[13] == (27 << 16 | 26));
  CHECK(run_statements(fill + "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%d}, [at];", 32)[13] == (27 << 16 | 19));
  CHECK(run_statements(fill + "movmatrix.sync.aligned.m8n8.trans.b16 %d, v;", 32)[13] == (27 << 16 | 19));
}

TEST_CASE("wmma multiplies matrices in memory, in every shape and layout") {
  struct Shape {
    unsigned m, n, a_registers, b_registers;
  };
  constexpr unsigned k = 16;
  // Byte i of memory is i % 251. A lies at 0, B at 512, and D goes to shared memory with rows of 32.
  const std::string fill = R"(.reg .b32 a<4>, b<4>, d<8>, i, v; .reg .b64 at; .reg .pred p; mov.u32 i, %lane;
      FILL: rem.u32 v, i, 251; mad.wide.u32 at, i, 1, %memory; st.u8 [at], v;
      add.u32 i, i, 32; setp.lt.u32 p, i, 1024; @p bra FILL; bar.warp.sync -1;)";
  for (const auto [m, n, a_registers, b_registers] : {Shape{16, 16, 2, 2}, Shape{8, 32, 1, 4}, Shape{32, 8, 4, 1}}) {
    for (const bool by_row : {true, false}) {
      const std::string statements = fmt::format(
          "wmma.load.a.sync.aligned.{0}.{1}.u8 {2}, [%memory]; wmma.load.b.sync.aligned.{0}.{1}.u8 {3}, [%memory+512];"
          "wmma.load.c.sync.aligned.{0}.{1}.s32 {4}, [%memory+2048];"
          "wmma.mma.sync.aligned.{0}.{0}.{1}.s32.u8.u8.s32 {4}, {2}, {3}, {4};"
          "wmma.store.d.sync.aligned.row.{1}.shared.s32 [tile], {4}, 32;"
          "mov.u32 i, tile; rem.u32 v, %lane, {5}; mad.lo.u32 i, v, 128, i; rem.u32 v, %lane, {6};"
          "xor.b32 v, v, 5; mad.lo.u32 i, v, 4, i; ld.shared.b32 %d, [i];",
          by_row ? "row" : "col", fmt::format("m{}n{}k16", m, n), fragment("a", a_registers),
          fragment("b", b_registers), fragment("d", 8), m, n);
      const std::vector<std::uint64_t> got = run_statements(fill + statements, 32);
      for (unsigned lane = 0; lane < 32; ++lane) {
        const unsigned row = lane % m, column = lane % n ^ 5;
        std::uint64_t sum = 0;
        for (unsigned term = 0; term < k; ++term) {
          sum += (by_row ? row * k + term : term * m + row) % 251 *
                 ((512 + (by_row ? term * n + column : column * k + term)) % 251);
        }
        CHECK(got[lane] == sum);
      }
    }
  }
}

}  // namespace
}  // namespace warpsim::test
