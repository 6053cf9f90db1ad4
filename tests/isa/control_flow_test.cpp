#include "isa/analysis/control_flow.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "isa/analysis/graph.h"
#include "isa/ptx/parser.h"

using namespace warpsim::isa;

namespace {

ControlFlowGraph graph_of(const std::string& body) {
  const Module module = parse_ptx(".entry k() { .reg .pred %p; .reg .b32 %r; " + body + " }", "k.ptx");
  return ControlFlowGraph(module.functions[0]);
}

bool reaches(Graph graph, std::uint32_t to, std::uint32_t without) {
  graph[without].clear();
  return std::ranges::count(post_order(graph, 0), to) != 0;
}

}  // namespace

TEST_CASE("the sides of a branch rejoin at its post-dominator") {
  const auto graph = graph_of("@%p bra ELSE; mov.b32 %r, 1; bra JOIN; ELSE: mov.b32 %r, 2; JOIN: mov.b32 %r, 3; ret;");
  REQUIRE(graph.blocks.size() == 4);
  CHECK(graph.blocks[0].successors == std::vector<std::uint32_t>{1, 2});
  CHECK(graph.blocks[0].reconvergence == 3);
  CHECK(!graph.blocks[0].early_return);
}

TEST_CASE("an early return does not postpone reconvergence, even if it does some work first") {
  for (const std::string work : {"", "mov.b32 %r, 9;"}) {
    const auto graph =
        graph_of("@%p bra JOIN; @%p bra OUT; mov.b32 %r, 1; JOIN: mov.b32 %r, 2; ret; OUT: " + work + " ret;");
    CHECK(!graph.blocks[0].post_dominator);
    CHECK(graph.blocks[0].reconvergence == 3);
    CHECK(graph.blocks[1].early_return == 4);
  }
}

TEST_CASE("a loop keeps its only way out") {
  const auto graph = graph_of("LOOP: mov.b32 %r, 1; @%p bra LOOP; ret;");
  CHECK(graph.blocks[0].cycle);
  CHECK(graph.blocks[0].reconvergence == 1);
  CHECK(!graph.blocks[0].early_return);
}

TEST_CASE("branches rejoin in an irreducible loop and in an endless one") {
  const auto irreducible = graph_of("@%p bra B; A: @%p bra END; B: @%p bra A; END: mov.b32 %r, 1; ret;");
  CHECK(irreducible.blocks[0].reconvergence == 3);
  CHECK(irreducible.blocks[1].cycle == irreducible.blocks[2].cycle);
  CHECK(graph_of("LOOP: @%p bra JOIN; mov.b32 %r, 1; JOIN: bra LOOP;").blocks[0].reconvergence == 2);
}

TEST_CASE("dominators of random graphs are those of the definition") {
  constexpr std::uint32_t size = 10;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Graph graph(size + 1);
    for (unsigned edge = 0; edge < 16; ++edge) graph[random() % size].push_back(random() % size);
    const auto parents = immediate_dominators(graph, 0);
    for (std::uint32_t node = 1; node < size; ++node) {
      if (!reaches(graph, node, size)) continue;
      std::vector<bool> by_tree(size);
      for (auto at = parents[node]; at; at = parents[*at]) by_tree[*at] = true;
      for (std::uint32_t other = 0; other < size; ++other)
        CHECK(by_tree[other] == (other != node && !reaches(graph, node, other)));
    }
  }
}
