// The optimised decoding must give what the literal one gives, for careless kernels too.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "sim/harness.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

/// Kernels in which most registers are written once, as a compiler's are, but anywhere: under a guard, on one side of a
/// branch, late in a loop or never. Their functions are as careless, and call themselves.
class CarelessGenerator {
 public:
  explicit CarelessGenerator(unsigned seed) : random_(seed) {}

  std::string module() {
    std::string functions;
    for (; function_ < function_count; ++function_) {
      functions += fmt::format(
          ".func (.reg .b32 %result) f{0}(.reg .b32 %depth, .reg .b32 %argument) {{ .reg .b32 %v<{1}>; {2}\n"
          "add.u32 %result, %result, %argument; setp.eq.u32 %q0, %depth, 0; @%q0 ret; sub.u32 %x, %depth, 1;\n"
          "call (%x), f{0}, (%x, %v1); xor.b32 %result, %result, %x; add.u32 %result, %result, %v2; ret; }}\n",
          function_, registers, body());
    }
    const std::string kernel = fmt::format(".reg .b32 %v<{}>, %result; {}", registers, body());
    return kernel_around(kernel + "st.global.u32 [%mine], %result;", functions);
  }

 private:
  static constexpr unsigned registers = 12, function_count = 2;

  unsigned below(unsigned count) { return random_() % count; }
  std::string label() { return fmt::format("L{}", labels_++); }
  std::string target() { return fmt::format("%v{}", below(4) == 0 ? below(registers) : written_++ % registers); }
  std::string source() {
    constexpr std::array fixed{"%tid.x", "%ctaid.x", "%ntid.x", "%laneid+3", "5", "77"};
    return below(2) == 0 ? fixed[below(fixed.size())] : fmt::format("%v{}", below(registers));
  }
  /// Sometimes on a predicate that was set elsewhere, or not at all.
  std::string guard() {
    const unsigned predicate = below(3), bits = 1 + below(7);
    if (below(4) != 0)
      text_ += fmt::format("and.b32 %x, {}, {}; setp.eq.u32 %q{}, %x, 0;\n", source(), bits, predicate);
    return fmt::format("@{}%q{} ", below(2) == 0 ? "!" : "", predicate);
  }

  std::string body() {
    text_ = ".reg .pred %q<4>; .reg .b32 %x, %laps<3>; .reg .b64 %wide, %at; .local .b32 table[8];\n";
    written_ = 0;
    statements(0);
    for (unsigned index = 0; index < registers; ++index) {
      if (below(3) != 0) text_ += fmt::format("mad.lo.u32 %result, %result, 31, %v{};\n", index);
    }
    return text_;
  }

  std::string instruction() {
    const std::array operands{target(), source(), source()};
    switch (below(7)) {
      case 0:
        return fmt::format("add.u32 {}, {}, {};\n", operands[0], operands[1], operands[2]);
      case 1:
        return fmt::format("selp.u32 {}, {}, {}, %q1;\n", operands[0], operands[1], operands[2]);
      case 2:
        return fmt::format("mad.lo.u32 %result, %result, 7, {};\n", operands[1]);
      case 3:
        if (function_ == 0) return fmt::format("add.cc.u32 %x, {}, -6;\n", operands[1]);
        return fmt::format("call ({}), f{}, (1, %v3);\n", operands[0], function_ - 1);
      case 4:
        return fmt::format("addc.u32 {}, {}, 1;\n", operands[0], operands[1]);
      default:
        return fmt::format("mov.u32 {}, {};\n", operands[0], operands[1]);
    }
  }

  void access_table() {
    const std::array operands{target(), source(), source()};
    text_ += fmt::format("and.b32 %x, {}, 7; mul.wide.u32 %wide, %x, 4; mov.u64 %at, table; add.u64 %at, %at, %wide;\n",
                         operands[1]);
    text_ += below(2) == 0 ? fmt::format("ld.local.u32 {}, [%at];\n", operands[0])
                           : fmt::format("st.local.u32 [%at], {};\n", operands[2]);
  }

  void statements(unsigned depth) {
    for (unsigned left = 2 + below(4); left > 0; --left) {
      const unsigned choice = below(depth < 2 ? 9 : 6);
      if (choice < 5) {
        const std::string prefix = choice == 0 ? guard() : "";
        text_ += prefix + instruction();
      } else if (choice == 5) {
        access_table();
      } else if (choice < 8) {
        const std::string after = label(), prefix = guard();
        text_ += fmt::format("{}bra {};\n", prefix, after);
        statements(depth + 1);
        text_ += after + ":\n";
      } else {
        const std::string head = label();
        text_ += fmt::format("and.b32 %laps{}, {}, 1; {}:\n", depth, source(), head);
        statements(depth + 1);
        text_ +=
            fmt::format("sub.s32 %laps{0}, %laps{0}, 1; setp.ge.s32 %q3, %laps{0}, 0; @%q3 bra {1};\n", depth, head);
      }
    }
  }

  std::mt19937 random_;
  std::string text_;
  unsigned labels_ = 0, written_ = 0, function_ = 0;
};

Run run_with(const std::string& ptx, bool shortcuts) {
  Setup setup{.grid = {2}, .block = {40}};
  setup.options.shortcuts = shortcuts;
  setup.options.checks = {.race = false, .sync = false, .init = false};
  return run_ptx(ptx, setup);
}

}  // namespace

TEST_CASE("a register reads as zero until it is written, however the kernel is decoded") {
  for (const bool shortcuts : {true, false}) {
    CAPTURE(shortcuts);
    const Words skipped = run_with(kernel_around("setp.ge.u32 %p0, %t, 2; @%p0 bra SKIP; mov.u32 %r0, 5;"
                                                 "SKIP: st.u32 [%mine], %r0;"),
                                   shortcuts)
                              .data;
    CHECK(Words(skipped.begin(), skipped.begin() + 4) == Words{5, 5, 0, 0});

    const std::string late_in_loop =
        "mov.u32 %r1, 0; LAP: add.u32 %r1, %r1, %r0+1; mov.u32 %r0, 100; setp.lt.u32 %p0, %r1, 50; @%p0 bra LAP;"
        "st.u32 [%mine], %r1;";
    CHECK(run_with(kernel_around(late_in_loop), shortcuts).data[0] == 102);

    const std::string called_twice =
        kernel_around("call (%r0), count, (); call (%r0), count, (); st.u32 [%mine], %r0;",
                      ".func (.reg .b32 %y) count() { .reg .b32 %n; add.u32 %n, %n, 1; mov.u32 %y, %n; ret; }");
    CHECK(run_with(called_twice, shortcuts).data[0] == 1);
  }
}

TEST_CASE("careless random kernels give the same results with and without shortcuts") {
  constexpr unsigned kernels = 150;
  unsigned varied = 0;
  for (unsigned seed = 0; seed < kernels; ++seed) {
    const std::string ptx = CarelessGenerator(seed).module();
    CAPTURE(ptx);
    const Run fast = run_with(ptx, true), literal = run_with(ptx, false);
    REQUIRE(fast.end == sim::LaunchResult::End::finished);
    REQUIRE(fast.data == literal.data);
    CHECK(fast.stats.flow.lane_instructions == literal.stats.flow.lane_instructions);
    varied += fast.data[0] != fast.data[41] ? 1 : 0;
  }
  CHECK(varied > kernels / 3);
}
