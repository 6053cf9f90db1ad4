#include <doctest/doctest.h>

#include "examples.h"

namespace warpsim::test {
namespace {

// x = 1 + 2^-23, and y is x * x rounded. So x * x - y is 2^-46 if it is fused, and 0 if not.
constexpr std::uint64_t fused = 0x28800000, minus = 0x80000000;

std::uint64_t evaluate(const std::string& statements) {
  return run_statements(
      ".reg .f32 x, y, t, u; .reg .pred p; mov.f32 x, 0f3F800001; mov.f32 y, 0f3F800002;" + statements, 32)[0];
}

TEST_CASE("a product is fused into the sums that use it") {
  CHECK(evaluate("mul.f32 t, x, x; sub.f32 %d, t, y;") == fused);
  CHECK(evaluate("mul.f32 t, x, x; sub.f32 %d, y, t;") == (minus | fused));
  CHECK(evaluate("mul.f32 t, x, x; neg.f32 u, t; mov.f32 t, u; add.f32 %d, y, t;") == (minus | fused));
  CHECK(evaluate("mul.f32 x, x, x; sub.f32 %d, x, y;") == fused);
  CHECK(evaluate("mul.f32 t, x, x; add.f32 u, t, t; mul.f32 t, x, x; sub.f32 %d, t, y;") == fused);
}

TEST_CASE("of two products, the first is fused unless it has more uses") {
  CHECK(evaluate("mul.f32 t, x, x; mul.f32 u, x, x; sub.f32 %d, t, u;") == fused);
  CHECK(evaluate("mul.f32 t, x, x; mul.f32 u, x, x; sub.f32 %d, t, u; add.f32 y, t, y;") == (minus | fused));
}

TEST_CASE("a product is rounded if anything needs it so") {
  CHECK(evaluate("mul.rn.f32 t, x, x; sub.f32 %d, t, y;") == 0);
  CHECK(evaluate("mul.f32 t, x, x; sub.rn.f32 %d, t, y;") == 0);
  CHECK(evaluate("mul.ftz.f32 t, x, x; sub.f32 %d, t, y;") == 0);
  CHECK(evaluate("mul.f32 t, x, x; sub.f32 %d, t, y; abs.f32 u, t;") == 0);
  CHECK(evaluate("mul.f32 t, x, x; setp.eq.u32 p, %lane, 9; @p mov.f32 t, x; sub.f32 %d, t, y;") == 0);
  CHECK(evaluate("mul.f32 t, x, x; sub.f32 %d, t, y; setp.eq.u32 p, %lane, 0; @p bra END; mov.f32 %d, t; END:") == 0);
}

}  // namespace
}  // namespace warpsim::test
