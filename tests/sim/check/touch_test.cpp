#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "sim/harness.h"

namespace warpsim::test {
namespace {

TEST_CASE("a launch's touches are exactly the bytes that its threads have read") {
  constexpr unsigned buffer_bytes = 1 << 18;
  std::mt19937 random(1);
  const auto pick = [&](std::initializer_list<unsigned> choices) { return choices.begin()[random() % choices.size()]; };
  for (int trial = 0; trial < 300; ++trial) {
    // Each block reads a tile, which moves with the block and with each lap of a loop.
    const unsigned bytes = pick({1, 4, 8}), width = pick({8, 16, 32, 64}), column_step = pick({0, 1, 1, 1, 3}),
                   row_step = pick({width, width, 100, 1024}), block_step = pick({0, 5, width, width + 1, 64}),
                   lap_step = pick({0, width, 2048}), active = pick({64, 64, 41}), laps = pick({1, 3}),
                   blocks = pick({2, 9, 600}), wrap = pick({1023, buffer_bytes / 8 - 1});
    const std::string body = fmt::format(
        "mov.u32 %r0, 0; rem.u32 %r1, %t, {0}; div.u32 %r2, %t, {0}; mul.lo.u32 %r1, %r1, {1};"
        "mad.lo.u32 %r1, %r2, {2}, %r1; mad.lo.u32 %r1, %b, {3}, %r1; setp.lt.u32 %p0, %t, {4};"
        "LAP: mad.lo.u32 %r3, %r0, {5}, %r1; and.b32 %r3, %r3, {6}; mad.wide.u32 %rd0, %r3, {7}, %data;"
        "@%p0 ld.global.u{8} %rd1, [%rd0]; add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, {9}; @%p1 bra LAP;",
        width, column_step, row_step, block_step, active, lap_step, wrap, bytes, 8 * bytes, laps);
    CAPTURE(body);

    std::vector<bool> wanted(buffer_bytes), got(buffer_bytes);
    for (unsigned index = 0; index < blocks * laps * active; ++index) {
      const unsigned thread = index % active, lap = index / active % laps, block = index / active / laps;
      const unsigned element =
          thread % width * column_step + thread / width * row_step + block * block_step + lap * lap_step;
      std::fill_n(wanted.begin() + std::ptrdiff_t{element & wrap} * bytes, bytes, true);
    }
    const Run run = run_body(body, {.grid{blocks}, .block{64}, .data = Words(buffer_bytes / 4), .wants_touches = true});
    REQUIRE(run.touches.size() == 1);
    for (const auto& [page, bits] : run.touches[0].bytes) {
      for (unsigned byte = 0; byte < sim::PageBits::bytes; ++byte)
        got[page * sim::PageBits::bytes + byte] = !bits || bits->contains(byte);
    }
    REQUIRE((got == wanted));
  }
}

}  // namespace
}  // namespace warpsim::test
