#include <functional>

#include "shader_support.h"

namespace warpsim::test {
namespace {

constexpr int invocations = 70;

/// The invocations of the subgroup of `me` for which `takes_part` holds.
Ints lanes_with(int me, int size, const std::function<bool(int)>& takes_part) {
  Ints lanes;
  for (int other = me / size * size; other < std::min((me / size + 1) * size, invocations); ++other) {
    if (takes_part(other)) lanes.push_back(other);
  }
  return lanes;
}

// `expected` gives an invocation's result at a subgroup size.
void check_everywhere(const std::string& code, const std::function<int(int, int)>& expected) {
  const lang::LaunchFactory factory = Project().load("flow.comp", glsl(invocations, code), {"results=i32[70]:zeros"});
  for (const sim::Model model : {sim::Model::stack, sim::Model::independent}) {
    for (const int size : {1, 2, 4, 8, 16, 32, 64}) {
      CAPTURE(size);
      Ints wanted(invocations);
      for (int me = 0; me < invocations; ++me) wanted[me] = expected(me, size);
      const Outcome outcome = run(factory, model, size);
      CHECK(outcome.findings() == "");
      CHECK(outcome.buffer() == wanted);
    }
  }
}

TEST_CASE("lanes that break from a loop act with those that broke in the same lap") {
  check_everywhere(R"(void main() {
    for (int lap = 0; ; ++lap) {
      if (lap == me % 3) { results[me] = subgroupAdd(1); break; }
    }
    results[me] += 100 * subgroupAdd(1);
  })",
                   [](int me, int size) {
                     return lanes_with(me, size, [&](int other) { return other % 3 == me % 3; }).size() +
                            100 * lanes_with(me, size, [](int) { return true; }).size();
                   });
}

TEST_CASE("lanes rejoin after a branch from which others continue or return") {
  check_everywhere(R"(
    int count() {
      int total = 0;
      for (int lap = 0; lap < 3; ++lap) {
        if (me % 2 == 0) {
          if (me % 4 == lap) continue;
          if (me % 5 == lap) return total;
        }
        total += subgroupAdd(1);
      }
      return total;
    }
    void main() { int total = count(); results[me] = total + 1000 * subgroupAdd(1); })",
                   [](int me, int size) {
                     const auto counts_in = [](int lane, int lap) {
                       const bool has_returned = lane % 5 <= lap && lane % 4 != lane % 5;
                       return lane % 2 == 1 || (lane % 4 != lap && !has_returned);
                     };
                     std::size_t total = 1000 * lanes_with(me, size, [](int) { return true; }).size();
                     for (int lap = 0; lap < 3; ++lap) {
                       const Ints lanes = lanes_with(me, size, [&](int other) { return counts_in(other, lap); });
                       if (counts_in(me, lap)) total += lanes.size();
                     }
                     return total;
                   });
}

TEST_CASE("scans, clusters and ballots skip the lanes that take no part") {
  check_everywhere(R"(void main() {
    if (me % 3 == 1) return;
    uvec4 ballot = subgroupBallot(true);
    int rank = int(subgroupBallotBitCount(ballot & gl_SubgroupLtMask));
    bool agree = rank == subgroupBallotExclusiveBitCount(ballot) && subgroupElect() == (rank == 0) &&
                 subgroupAllEqual(vec2(2)) && subgroupInverseBallot(ballot) && subgroupInclusiveAdd(1.0) == rank + 1 &&
                 subgroupBroadcastFirst(int64_t(me) << 32) == int64_t(subgroupMin(me)) << 32;
    results[me] = subgroupExclusiveAdd(me) + 10000 * subgroupClusteredMax(me, 4) + (agree ? 0 : 1000000);
  })",
                   [](int me, int size) {
                     const auto takes_part = [](int lane) { return lane % 3 != 1; };
                     if (!takes_part(me)) return 0;
                     int result = 10000 * lanes_with(me, std::min(size, 4), takes_part).back();
                     for (const int lane : lanes_with(me, size, takes_part)) result += lane < me ? lane : 0;
                     return result;
                   });
}

TEST_CASE("shuffles stay within a subgroup") {
  check_everywhere(R"(void main() {
    int up = subgroupShuffleUp(me, 1), down = subgroupShuffleDown(me, 1);
    bool is_last = gl_SubgroupInvocationID == gl_SubgroupSize - 1 || me == 69;
    results[me] = (gl_SubgroupInvocationID == 0 ? 0 : up) + 100 * (is_last ? 0 : down) + 10000 * subgroupShuffle(me, 0);
  })",
                   [](int me, int size) {
                     const bool is_last = me % size == size - 1 || me == invocations - 1;
                     return (me % size == 0 ? 0 : me - 1) + 100 * (is_last ? 0 : me + 1) + 10000 * (me / size * size);
                   });
}

TEST_CASE("variables keep their values through swaps, fall-through and indexing at run time") {
  check_everywhere(R"(
    const int steps[3] = int[](5, 7, 11);
    void bump(inout int list[4], int at) { list[at] += steps[at % 3]; }
    void main() {
      int a = 1, b = 2, list[4] = int[](0, 0, 0, 0);
      ivec3 vector = ivec3(0);
      for (int lap = 0; lap < me % 4; ++lap) { int old = a; a = b; b = old; bump(list, lap); }
      switch (me % 4) { case 1: vector[me % 3] = 1; default: a += 10; break; case 2: a += 20; case 3: a += 40; }
      results[me] = a + 100 * (list[0] + list[1] + list[2]) + 10000 * vector.y;
    })",
                   [](int me, int) {
                     return Ints{11, 512, 1261, 2342}[me % 4] + (me % 12 == 1 ? 10000 : 0);
                   });
}

TEST_CASE("a lock that is released inside its loop does not deadlock") {
  check_everywhere(R"(
    shared int lock, total;
    void main() {
      if (me == 0) { lock = 0; total = 0; }
      barrier();
      while (true) {
        if (atomicCompSwap(lock, 0, 1) == 0) {
          memoryBarrierShared(); total += me; memoryBarrierShared(); atomicExchange(lock, 0); break;
        }
      }
      barrier();
      results[me] = total;
    })",
                   [](int, int) { return invocations * (invocations - 1) / 2; });
}

}  // namespace
}  // namespace warpsim::test
