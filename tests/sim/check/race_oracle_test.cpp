#include "sim/check/race_oracle.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "sim/check/oracle_trial.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

constexpr unsigned block_size = RaceOracle::block_size, threads = RaceOracle::threads;

/// Groups of threads take turns at a few bytes, with synchronisation of every kind between them, often too weak.
/// The bytes are in shared memory, or behind the pointers `%a` and `%b`, which may be one buffer. `%c` is `%b` too, but
/// made from `%a` and their distance.
class RaceGenerator {
 public:
  explicit RaceGenerator(unsigned seed)
      : random_(seed), is_shared_(below(3) == 0), one_block_(is_shared_ || below(2) == 0) {}

  std::string kernel() {
    Group last = group();
    for (turn_ = 2 + below(3); turn_ > 0; --turn_) {
      access(last);
      const Group next = group();
      order(last, next);
      last = next;
    }
    access(last);
    return R"(.entry test(.param .u64 a, .param .u64 b, .param .u64 distance, .param .u64 flags) {
      .reg .pred %p<3>; .reg .b32 %r<3>, %t, %i; .reg .b64 %rd<3>, %a, %b, %c, %flags, %tile;
      .shared .align 16 .b8 tile[2048]; .shared .align 8 .b8 gates[40]; cvta.shared.u64 %tile, tile;
      ld.param.u64 %a, [a]; ld.param.u64 %b, [b]; ld.param.u64 %c, [distance]; add.u64 %c, %c, %a;
      ld.param.u64 %flags, [flags]; mov.u32 %t, %tid.x; mov.u32 %i, %ctaid.x; mad.lo.u32 %i, %i, 64, %t;
      setp.eq.u32 %p0, %t, 0; )" +
           setup_ + "bar.sync 0;\n" + text_ + "ret; }";
  }

 private:
  struct Group {
    unsigned first, count;
  };

  unsigned below(unsigned count) { return random_() % count; }
  const char* pick(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }
  Group group() {
    const unsigned count = std::array{1, 1, 1, 2, 32, 64}[below(6)];
    return {below((one_block_ ? block_size : threads) / count) * count, count};
  }
  void select(Group group) {
    text_ += fmt::format("sub.u32 %r0, %i, {}; setp.lt.u32 %p0, %r0, {}; ", group.first, group.count);
  }

  void access(Group group) {
    const char* base = is_shared_ ? "%tile" : pick({"%a", "%b", "%b", "%c"});
    const unsigned kind = below(9), bytes = kind >= 6 ? 4 : 1U << below(4);
    const bool stores = kind >= 3 && kind < 6, copies = kind == 8 && one_block_ && !std::exchange(has_copy_, true);
    const unsigned stride = stores || copies ? bytes : bytes * below(2), offset = bytes * below(3);
    select(group);
    text_ += fmt::format("mad.wide.u32 %rd0, %r0, {}, {}; ", stride, base);
    if (copies) return copy(offset);
    const std::string address = fmt::format("[%rd0+{}]", offset);
    if (kind < 3) {
      const char* form = pick({"", "", ".volatile", is_shared_ ? "" : ".global.nc"});
      text_ += fmt::format("@%p0 ld{}.u{} %rd2, {};\n", form, 8 * bytes, address);
    } else if (stores) {
      text_ += fmt::format("@%p0 st{}.u{} {}, %rd1;\n", pick({"", "", ".volatile"}), 8 * bytes, address);
    } else {
      text_ += fmt::format("@%p0 atom{}.add.u32 %r2, {}, 1;\n", pick({"", "", ".cta"}), address);
    }
  }

  void copy(unsigned offset) {
    text_ += fmt::format(
        "mov.u32 %r1, tile; mad.lo.u32 %r1, %r0, 4, %r1; mad.wide.u32 %rd0, %r0, 4, %b; "
        "@%p0 cp.async.ca.shared.global [%r1+{0}], [%rd0+{0}], 4;\n{1}",
        offset, pick({"", "cp.async.wait_all;"}));
  }

  void gather() { text_ += pick({"", "bar.warp.sync -1;", "bar.sync 0;", "bar.sync 0;"}); }
  void fence(Group group) {
    select(group);
    text_ += pick({"", "@%p0 membar.cta;", "@%p0 membar.gl;", "@%p0 membar.gl;", "@%p0 fence.release.gpu;",
                   "@%p0 fence.acquire.gpu;"});
  }
  void spin(Group group, const std::string& test) {
    select(group);
    text_ += fmt::format("@!%p0 bra D{0}; W{0}: {1} @!%p1 bra W{0}; D{0}:\n", ++labels_, test);
  }

  void order(Group from, Group to) {
    const unsigned way = below(9);
    if (way < 2) {
      text_ += "setp.lt.u32 %p2, %t, 16; @%p2 bar.warp.sync 0xffff;";
      gather();
    } else if (way == 2) {
      text_ += fmt::format("setp.lt.u32 %p2, %t, 32; @{0}%p2 bar.arrive {2}, 64; @{1}%p2 bar.sync {2}, 64;",
                           from.first % block_size < 32 ? "" : "!", from.first % block_size < 32 ? "!" : "", turn_);
    } else if (way < 5 && one_block_) {
      order_by_mbarrier(from, to);
    } else {
      order_by_flag(from, to);
    }
  }

  void order_by_mbarrier(Group from, Group to) {
    const std::string gate = fmt::format("[gates+{}]", 8 * turn_);
    setup_ += fmt::format("@%p0 mbarrier.init.shared.b64 {}, {}; ", gate, from.count);
    select(from);
    if (below(2) == 0) text_ += fmt::format("@%p0 cp.async.mbarrier.arrive.shared.b64 {}; ", gate);
    text_ += fmt::format("@%p0 mbarrier.arrive.shared.b64 _, {}; ", gate);
    spin(to, fmt::format("mbarrier.test_wait.parity.shared.b64 %p1, {}, 0;", gate));
  }

  /// The flags of all turns are neighbouring bytes, or words. A third thread may pass the flag on, or overwrite it.
  void order_by_flag(Group from, Group to) {
    const bool is_byte = below(3) == 0;
    const std::string flag = fmt::format("[%flags+{}]", is_byte ? turn_ - 1 : 4 * turn_), type = is_byte ? "u8" : "u32";
    const auto wait = [&](Group group, unsigned value) {
      spin({group.first, 1}, fmt::format("ld.relaxed.gpu.{} %r1, {}; setp.ge.u32 %p1, %r1, {};", type, flag, value));
    };
    const auto signal = [&](Group group, unsigned value) {
      select({group.first, 1});
      const char* store = pick({"st.relaxed.gpu", "st.relaxed.gpu", "st.release.gpu"});
      text_ += !is_byte && below(2) == 0 ? fmt::format("@%p0 atom.exch.b32 %r1, {}, {};\n", flag, value)
                                         : fmt::format("@%p0 {}.{} {}, {};\n", store, type, flag, value);
    };
    if (below(2) == 0) fence(from);
    gather();
    if (below(4) != 0) fence({from.first, 1});
    signal(from, 1);
    const bool is_relayed = below(4) == 0;
    if (is_relayed) {
      const Group relay = group();
      wait(relay, 1);
      signal(relay, 2);
    }
    wait(to, is_relayed ? 2 : 1);
    gather();
  }

  std::mt19937 random_;
  bool is_shared_, one_block_, has_copy_ = false;
  unsigned turn_ = 0, labels_ = 0;
  std::string setup_, text_;
};

}  // namespace

TEST_CASE("the race checker finds the oracle's pairs of sites, with its shortcuts and without") {
  CHECK(hold_to_oracle([](unsigned seed) { return RaceGenerator(seed).kernel(); }) > 0);
}
