#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "isa/ptx/parser.h"
#include "isa/ptx/printer.h"
#include "sim/harness.h"
#include "sim/observer.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

/// Kernels of nested branches, loops, breaks, gotos and early exits, in which no thread depends on another.
class FlowGenerator {
 public:
  explicit FlowGenerator(unsigned seed) : random_(seed) {}

  std::string kernel() {
    text_ = "mul.lo.u32 %r0, %i, 2654435761; xor.b32 %r1, %i, 5; shr.u32 %r2, %i, 3; mov.u32 %r3, %b;\n";
    statements(0, {});
    text_ += "END: xor.b32 %r0, %r0, %r1; mad.lo.u32 %r0, %r2, %r3, %r0; st.global.u32 [%mine], %r0;";
    return kernel_around(text_,
                         ".func (.reg .b32 %y) twist(.reg .b32 %x) { .reg .pred %odd; and.b32 %y, %x, 1;"
                         "setp.ne.u32 %odd, %y, 0; @%odd ret; shr.u32 %y, %x, 1; ret; }");
  }

 private:
  unsigned below(unsigned count) { return random_() % count; }
  std::string reg() { return fmt::format("%r{}", below(4)); }
  std::string label() { return fmt::format("L{}", labels_++); }
  std::string guard() {
    const std::string tested = reg();
    const unsigned bits = 1 + below(15);
    text_ += fmt::format("and.b32 %r4, {}, {}; setp.eq.u32 %p0, %r4, 0;\n", tested, bits);
    return below(2) == 0 ? "@%p0" : "@!%p0";
  }

  void arithmetic(const std::string& prefix) {
    constexpr std::array operations{"add.u32", "xor.b32", "mul.lo.u32", "sub.u32", "max.u32"};
    const char* operation = operations[below(operations.size())];
    const std::array operands{reg(), reg(), below(2) == 0 ? reg() : std::to_string(below(99))};
    text_ += below(6) == 0
                 ? fmt::format("{} mov.u32 {}, {};\n", prefix, operands[0], operands[2])
                 : fmt::format("{} {} {}, {}, {};\n", prefix, operation, operands[0], operands[1], operands[2]);
  }

  void branch(unsigned depth, const std::vector<std::string>& ways_out) {
    const std::string other = label(), join = label();
    const bool has_else = below(2) == 0;
    text_ += guard() + " bra " + other + ";\n";
    statements(depth + 1, ways_out);
    text_ += (has_else ? "bra " + join + ";\n" : "") + other + ":\n";
    if (has_else) statements(depth + 1, ways_out);
    text_ += join + ":\n";
  }

  void loop(unsigned depth, std::vector<std::string> ways_out) {
    const std::string head = label(), middle = label(), latch = label(), after = label();
    const std::string laps = fmt::format("%r{}", 8 + depth);
    ways_out.insert(ways_out.end(), {latch, after});
    text_ += fmt::format("and.b32 {}, {}, 3;\n", laps, reg());
    if (below(4) == 0) text_ += guard() + " bra " + middle + ";\n";  // Makes the loop irreducible.
    text_ += head + ":\n";
    statements(depth + 1, ways_out);
    text_ += middle + ":\n";
    arithmetic("");
    text_ += fmt::format("{0}: sub.s32 {1}, {1}, 1; setp.ge.s32 %p1, {1}, 0; @%p1 bra {2}; {3}:\n", latch, laps, head,
                         after);
  }

  void statements(unsigned depth, const std::vector<std::string>& ways_out) {
    for (unsigned left = 1 + below(4); left > 0; --left) {
      const unsigned choice = below(depth < 4 ? 13 : 8);
      if (choice < 3) arithmetic(choice == 0 ? guard() : "");
      if (choice == 3) text_ += guard() + " call (%r1), twist, (%r0);\n";
      if (choice == 4)
        text_ +=
            "mul.wide.u32 %rd0, %i, 4; add.u64 %rd0, %data, %rd0; ld.global.u32 %r5, [%rd0]; add.u32 %r2, %r2, %r5; "
            "st.global.u32 [%rd0], %r2;\n";
      if (choice == 5 && depth > 0) text_ += guard() + (below(2) == 0 ? " ret;\n" : " bra END;\n");
      if (choice >= 6 && choice < 8 && !ways_out.empty()) {
        const std::string& way_out = ways_out[below(ways_out.size())];
        text_ += guard() + " bra " + way_out + ";\n";
      }
      if (choice >= 8 && choice < 11) branch(depth, ways_out);
      if (choice >= 11) loop(depth, ways_out);
    }
  }

  std::mt19937 random_;
  std::string text_;
  unsigned labels_ = 0;
};

constexpr unsigned kernels = 150;

Run run_with(const std::string& ptx, const sim::Options& options) {
  return run_ptx(ptx, {.grid = {2}, .block = {100}, .options = options});
}

}  // namespace

TEST_CASE("random kernels give the results of warp size 1 at every warp size, under both models and any seed") {
  std::uint64_t divergent = 0;
  for (unsigned seed = 0; seed < kernels; ++seed) {
    const std::string ptx = FlowGenerator(seed).kernel();
    CAPTURE(ptx);
    const Run alone = run_with(ptx, {.warp_size = 1, .threads = 1});
    for (const unsigned size : {2, 4, 8, 16, 32, 64}) {
      const Run stack = run_with(ptx, {.warp_size = size, .threads = 1});
      const Run independent =
          run_with(ptx, {.model = sim::Model::independent, .warp_size = size, .threads = 2, .seed = seed});
      REQUIRE(stack.data == alone.data);
      REQUIRE(independent.data == alone.data);
      CHECK(stack.summary().empty());
      CHECK(stack.stats.flow.lane_instructions == alone.stats.flow.lane_instructions);
      divergent += stack.stats.flow.divergent_branches;
    }
  }
  CHECK(divergent > 100 * kernels);
}

TEST_CASE("the optimised decoding gives the results and counts of the literal one") {
  sim::Observer observer;
  for (unsigned seed = 0; seed < kernels; ++seed) {
    const std::string ptx = FlowGenerator(seed).kernel();
    CAPTURE(ptx);
    const Run fast = run_with(ptx, {.threads = 1}), literal = run_with(ptx, {.observers = {&observer}});
    REQUIRE(fast.data == literal.data);
    CHECK(fast.stats.flow.warp_instructions == literal.stats.flow.warp_instructions);
    CHECK(fast.stats.flow.lane_instructions == literal.stats.flow.lane_instructions);
    CHECK(fast.stats.flow.branches == literal.stats.flow.branches);
    CHECK(fast.stats.flow.divergent_branches == literal.stats.flow.divergent_branches);
    CHECK(fast.stats.max_stack_depth == literal.stats.max_stack_depth);
  }
}

TEST_CASE("print, parse, print is a fixed point on random kernels, and changes no result") {
  for (unsigned seed = 0; seed < kernels; ++seed) {
    const std::string ptx = FlowGenerator(seed).kernel();
    const std::string printed = isa::print_ptx(isa::parse_ptx(ptx, "a.ptx"));
    REQUIRE(isa::print_ptx(isa::parse_ptx(printed, "a.ptx")) == printed);
    CHECK(run_with(printed, {.threads = 1}).data == run_with(ptx, {.threads = 1}).data);
  }
}
