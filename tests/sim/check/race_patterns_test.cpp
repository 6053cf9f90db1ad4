// Kernels in which whole warps and blocks work in step, as real ones do. They reach the checker's ways of taking many
// lanes at once, which the single threads of race_oracle_test.cpp mostly pass by.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "sim/check/oracle_trial.h"

namespace warpsim::test {
namespace {

class PatternGenerator {
 public:
  explicit PatternGenerator(unsigned seed) : random_(seed), is_shared_(below(2) == 0) {}

  std::string kernel() {
    for (unsigned accesses = 2 + below(4); accesses > 0; --accesses) {
      access();
      synchronise();
    }
    return fmt::format(R"(.entry test(.param .u64 a, .param .u64 b, .param .u64 distance, .param .u64 flags) {{
        .reg .pred %p<2>; .reg .b32 %r<3>, %t, %i, %lap, %rounds; .reg .b64 %rd<3>, %a, %b, %flags, %tile;
        .shared .align 16 .b8 tile[2048]; .shared .align 8 .b8 gate[8]; cvta.shared.u64 %tile, tile;
        ld.param.u64 %a, [a]; ld.param.u64 %b, [b]; ld.param.u64 %flags, [flags]; mov.u32 %lap, 0; mov.u32 %rounds, 0;
        mov.u32 %t, %tid.x; mov.u32 %i, %ctaid.x; mad.lo.u32 %i, %i, 64, %t;
        setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [gate], 64; bar.sync 0;
        LAP: {} add.u32 %lap, %lap, 1; setp.lt.u32 %p0, %lap, {}; @%p0 bra LAP; ret; }})",
                       text_, 1 + below(3));
  }

 private:
  unsigned below(unsigned count) { return random_() % count; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Each thread has a record of up to eight bytes, and touches a field of its own or of a neighbour's.
  void access() {
    const unsigned kind = below(is_shared_ && !has_copy_ ? 9 : 8),
                   bytes = kind >= 7 ? 4 : std::min(1U << below(4), record_);
    const unsigned stride = std::max(record_, bytes), offset = bytes * below(stride / bytes);
    text_ += fmt::format("xor.b32 %r0, {}, {}; ", is_shared_ ? "%t" : "%i",
                         pick({0, 0, 0, 1, 16, 32, is_shared_ ? 63 : 64}));
    if (below(4) == 0) text_ += "add.u32 %r0, %r0, %lap; ";
    if ((kind < 4 || kind == 7) && below(3) == 0) text_ += fmt::format("and.b32 %r0, %r0, {}; ", pick({0, 3, 48}));
    text_ += fmt::format("setp.lt.u32 %p0, %t, {}; mad.wide.u32 %rd0, %r0, {}, {}; ", pick({64, 64, 64, 41, 32, 5}),
                         stride, is_shared_ ? "%tile" : "%a");
    if (kind < 4) {
      text_ += fmt::format("@%p0 ld.u{} %rd2, [%rd0+{}];\n", 8 * bytes, offset);
    } else if (kind < 7) {
      text_ += fmt::format("@%p0 st.u{} [%rd0+{}], %rd1;\n", 8 * bytes, offset);
    } else if (kind == 7) {
      text_ += fmt::format("@%p0 red.add.u32 [%rd0+{}], 0;\n", offset);
    } else {
      has_copy_ = true;
      text_ += fmt::format(
          "mov.u32 %r1, tile; mad.lo.u32 %r1, %r0, {}, %r1; @%p0 cp.async.ca.shared.global [%r1+{}], [%b], 4;\n{}",
          stride, offset, pick({"cp.async.wait_all;", "cp.async.mbarrier.arrive.shared.b64 [gate];"}));
    }
  }

  void synchronise() {
    const unsigned way = below(8), label = ++labels_;
    if (way == 0) return;
    if (way == 1) {
      text_ += "bar.warp.sync -1;";
    } else if (way == 2) {
      text_ += "bar.sync 0;";
    } else if (is_shared_) {
      text_ += "mbarrier.arrive.shared.b64 %rd2, [gate]; mov.b64 %rd1, %rd2;";
      if (way == 3)
        text_ += "ld.shared.u8 %r2, [tile+1];\n";  // This is after the arrival, so the phase does not order it.
      text_ += fmt::format("W{0}: mbarrier.test_wait.shared.b64 %p1, [gate], %rd1; @!%p1 bra W{0}; mov.b64 %rd1, 0;\n",
                           label);
    } else {
      text_ += fmt::format(
          R"({1} add.u32 %rounds, %rounds, 2; setp.ne.u32 %p0, %t, 0; @%p0 bra D{0}; {2} red.add.u32 [%flags], 1;
          W{0}: ld.relaxed.gpu.u32 %r1, [%flags]; setp.lt.u32 %p1, %r1, %rounds; @%p1 bra W{0}; D{0}: bar.sync 0;
          )",
          label, way == 3 ? "" : "bar.sync 0;", way == 4 ? "membar.cta;" : "membar.gl;");
    }
  }

  std::mt19937 random_;
  const bool is_shared_;
  bool has_copy_ = false;  // Of two that race for a word, the checker follows only the later.
  const unsigned record_ = 1U << below(4);
  unsigned labels_ = 0;
  std::string text_;
};

TEST_CASE("tiles, strides, bins, mbarriers and grid barriers give the oracle's pairs of sites") {
  CHECK(hold_to_oracle([](unsigned seed) { return PatternGenerator(seed).kernel(); }) == 0);
}

}  // namespace
}  // namespace warpsim::test
