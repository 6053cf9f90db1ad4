#include "sim/check/race/clock_search.h"

#include <doctest/doctest.h>

#include <random>

namespace warpsim::sim {
namespace {

TEST_CASE("a lazy vector clock answers as an array of times does") {
  constexpr unsigned blocks = 24;
  using Times = std::array<std::uint64_t, blocks>;
  std::mt19937 random(1);
  Births births;
  ClockSearch search(births);
  std::array<VectorClock, blocks> lazy;
  std::array<Times, blocks> eager{};
  Times now{};
  unsigned covered = 0;
  constexpr unsigned rounds = 100'000;
  for (unsigned round = 0; round < rounds; ++round) {
    // News goes only to neighbours, so that it comes through long chains.
    const unsigned block = random() % blocks, from = (block + 1 + random() % 2) % blocks, asked = random() % blocks;
    eager[block][block] = ++now[block];
    lazy[block] = VectorClock({block, now[block]}, births.next(block, now[block]), lazy[block]) | lazy[from];
    for (unsigned other = 0; other < blocks; ++other)
      eager[block][other] = std::max(eager[block][other], eager[from][other]);

    const std::uint64_t time = std::max<std::uint64_t>(eager[block][asked] + random() % 2, 1);
    ClockQuery query{asked, time, 1, {{asked}}};
    search.run(std::array{&lazy[block]}, query);
    if ((query.lanes == 0) != (time <= eager[block][asked])) FAIL("round ", round);
    covered += query.lanes == 0 ? 1 : 0;
  }
  CHECK((covered > rounds / 3 && covered < 2 * rounds / 3));
}

}  // namespace
}  // namespace warpsim::sim
