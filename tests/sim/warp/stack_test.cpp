#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>

#include "sim/warp/warp.h"

using namespace warpsim::sim;

namespace {

/// From the bottom up, each as `mask@pc>rejoin`.
template <class Stack>
std::string picture(const Stack& stack) {
  std::string text;
  for (const Path& path : stack.paths()) {
    text += fmt::format("{}{:04b}@{}", text.empty() ? "" : " ", path.mask, path.pc);
    if (path.rejoin != no_pc) text += fmt::format(">{}", path.rejoin);
  }
  return text;
}

template <class Stack = ReconvergenceStack>
Stack four_lanes() {
  Stack stack;
  stack.reset(0b1111, 0);
  return stack;
}

std::array<Side, 2> sides(Side first, Side second) { return {first, second}; }

}  // namespace

TEST_CASE("an if with an else runs one side, then the other, then both") {
  auto stack = four_lanes();
  stack.diverge(sides({0b0011, 1}, {0b1100, 2}), 3);
  CHECK(picture(stack) == "1111@3 1100@2>3 0011@1>3");
  stack.advance(3);
  CHECK(picture(stack) == "1111@3 1100@2>3");
  stack.advance(3);
  CHECK(picture(stack) == "1111@3");
  CHECK(stack.greatest_depth() == 3);
}

TEST_CASE("a side that jumps to the reconvergence point gets no entry") {
  auto stack = four_lanes();
  stack.diverge(sides({0b0001, 1}, {0b1110, 2}), 2);
  CHECK(picture(stack) == "1111@2 0001@1>2");
}

TEST_CASE("a loop that loses a lane at each lap does not grow the stack") {
  auto stack = four_lanes();
  for (const LaneMask looping : {0b1110, 0b1100, 0b1000}) {
    stack.diverge(sides({stack.top().mask & ~looping, 5}, {looping, 1}), 5);
    CHECK(picture(stack) == fmt::format("1111@5 {:04b}@1>5", looping));
  }
  stack.advance(5);
  CHECK(picture(stack) == "1111@5");
  CHECK(stack.greatest_depth() == 2);
}

TEST_CASE("an inner branch rejoins before the outer one") {
  auto stack = four_lanes();
  stack.diverge(sides({0b0111, 1}, {0b1000, 9}), 9);
  stack.diverge(sides({0b0001, 2}, {0b0110, 4}), 4);
  CHECK(picture(stack) == "1111@9 0111@4>9 0001@2>4");
  stack.advance(4);
  CHECK(picture(stack) == "1111@9 0111@4>9");
}

TEST_CASE("lanes that exit leave every entry") {
  auto stack = four_lanes();
  stack.diverge(sides({0b0011, 1}, {0b1100, 2}), 3);
  stack.exit(0b0001, 3);
  CHECK(picture(stack) == "1110@3 1100@2>3");
  stack.exit(0b1100, no_pc);
  CHECK(picture(stack) == "0010@3");
  stack.exit(0b0010, no_pc);
  CHECK(stack.paths().empty());
}

TEST_CASE("lanes that return early wait for the other callers, and those for the lanes that did not call") {
  auto stack = four_lanes();
  stack.call(std::array{Side{0b0011, 10}}, {.call = 0, .depth = 1}, 1, 2);
  CHECK(picture(stack) == "1111@2 0011@1>2 0011@10");
  stack.return_from_call(0b0001, 11);
  CHECK(picture(stack) == "1111@2 0011@1>2 0010@11");
  stack.return_from_call(0b0010, no_pc);
  stack.advance(2);
  CHECK(picture(stack) == "1111@2");
}

TEST_CASE("while one side is blocked the other runs, and they still rejoin") {
  auto warp = four_lanes<Warp>();
  warp.diverge(sides({0b0011, 1}, {0b1100, 4}), 6);
  warp.block(0b0011, 1);
  warp.advance(2);
  CHECK(picture(warp) == "1111@6 0011@2>6 1100@4>6");
  warp.unblock(0b0011);
  warp.advance(6);
  warp.advance(6);
  CHECK(picture(warp) == "1111@6");
}

TEST_CASE("a warp whose lanes all wait cannot run") {
  auto warp = four_lanes<Warp>();
  warp.block(0b1111, 0);
  warp.advance(1);
  CHECK_FALSE(warp.can_run());
  warp.unblock(0b1111);
  warp.settle();
  CHECK(warp.can_run());
}

TEST_CASE("yielding lets parked lanes pass their reconvergence point, and they merge where they meet the others") {
  auto warp = four_lanes<Warp>();
  warp.diverge(sides({0b0001, 1}, {0b1110, 2}), 2);
  REQUIRE(warp.has_other_paths());
  warp.yield();
  CHECK(picture(warp) == "0001@2 0001@1>2 1110@2");
  warp.advance(3);
  warp.yield();
  warp.advance(2);
  CHECK(picture(warp) == "0001@2 1110@3");
  warp.yield();
  warp.advance(3);
  CHECK(picture(warp) == "1111@3");
}
