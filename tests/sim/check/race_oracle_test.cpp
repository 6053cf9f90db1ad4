#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>

#include "sim/harness.h"
#include "sim/observer.h"

using namespace warpsim;
using namespace warpsim::test;

namespace {

constexpr unsigned blocks = 2, block_size = 64, threads = blocks * block_size;

/// Happens-before by the book: a full vector clock per thread, and every access compared with every earlier one.
class Oracle : public sim::Observer {
 public:
  bool found_race = false;

  void on_instruction(const sim::WarpEvent& event) override {
    const unsigned first = event.block.index().x * block_size + event.warp * 32;
    std::vector<unsigned> lanes;
    for (unsigned lane = 0; lane < 32; ++lane) {
      if ((event.executed >> lane & 1) != 0) lanes.push_back(first + lane);
    }
    if (event.instruction.is("bar.warp.sync")) synchronise(lanes);
    for (const unsigned thread : lanes) {
      Thread& own = threads_[thread];
      if (event.instruction.is("membar")) own.fenced_for_block = own.known;
      if (event.instruction.is("membar") && !event.instruction.has("cta")) own.fenced_for_device = own.known;
      for (const sim::LaneAccesses& made : event.accesses)
        access(thread, event.instruction, made, made.addresses[thread - first]);
    }
  }

  void on_barrier_release(const sim::BlockView& block, unsigned /*barrier*/,
                          std::span<const sim::LaneMask> /*lanes*/) override {
    std::vector<unsigned> all(block_size);
    for (unsigned thread = 0; thread < block_size; ++thread) all[thread] = block.index().x * block_size + thread;
    synchronise(all);
  }

 private:
  // The second half holds the atomics that were seen, which come before their readers even though the fence came first.
  using Clock = std::array<unsigned, std::size_t{2} * threads>;
  struct Thread {
    Clock known{}, fenced_for_block{}, fenced_for_device{};
  };
  struct Access {
    unsigned thread, time;
    bool writes, is_atomic, block_scope;
  };
  using Place = std::pair<unsigned, sim::Address>;  // The block, or `blocks` for the device.

  static void join(Clock& into, const Clock& other) {
    for (std::size_t index = 0; index < into.size(); ++index) into[index] = std::max(into[index], other[index]);
  }

  void synchronise(const std::vector<unsigned>& group) {
    Thread common;
    for (const unsigned thread : group) {
      join(common.known, threads_[thread].known);
      join(common.fenced_for_block, threads_[thread].fenced_for_block);
      join(common.fenced_for_device, threads_[thread].fenced_for_device);
    }
    for (const unsigned thread : group) threads_[thread] = common;
  }

  void access(unsigned thread, const isa::Instruction& instruction, const sim::LaneAccesses& made,
              sim::Address address) {
    Thread& own = threads_[thread];
    const unsigned block = thread / block_size;
    const bool is_shared = sim::space_of(address) == isa::Space::shared;
    const Access now{thread, own.known[thread] = ++time_, made.action != sim::Action::reads, instruction.is("atom"),
                     instruction.has("cta")};
    for (sim::Address byte = address; byte < address + made.bytes; ++byte) {
      std::vector<Access>& history = history_[{is_shared ? block : blocks, byte}];
      for (const Access& earlier : history) {
        const bool in_scope = earlier.thread / block_size == block || !(earlier.block_scope || now.block_scope);
        const bool is_ordered = earlier.time <= own.known[earlier.thread] ||
                                (earlier.is_atomic && earlier.time <= own.known[threads + earlier.thread]);
        found_race |=
            (earlier.writes || now.writes) && !(earlier.is_atomic && now.is_atomic && in_scope) && !is_ordered;
      }
      history.push_back(now);
    }
    if (!now.is_atomic) return;
    const auto pass_on = [&](unsigned scope, const Clock& fenced) {
      Clock& flag = released_[{scope, address}];
      join(own.known, flag);
      join(flag, fenced);
      if (fenced != Clock{}) flag[threads + thread] = now.time;
    };
    pass_on(block, own.fenced_for_block);
    if (!is_shared && !now.block_scope) pass_on(blocks, own.fenced_for_device);
  }

  std::vector<Thread> threads_{threads};
  std::map<Place, std::vector<Access>> history_;
  std::map<Place, Clock> released_;
  unsigned time_ = 0;
};

/// Groups of threads take turns at a few bytes, with synchronisation of every kind between them, often too weak.
class RaceGenerator {
 public:
  explicit RaceGenerator(unsigned seed)
      : random_(seed), is_shared_(below(3) == 0), one_block_(is_shared_ || below(2) == 0) {}

  std::string kernel() {
    text_ = ".shared .align 16 .b8 tile[1024]; cvta.shared.u64 %rd1, tile;\n";
    Group last = group();
    for (unsigned turn = 2 + below(3); turn > 0; --turn) {
      access(last);
      const Group next = group();
      order(last, next, 2048 + 4 * turn);
      last = next;
    }
    access(last);
    return kernel_around(text_);
  }

 private:
  struct Group {
    unsigned first, count;
  };

  unsigned below(unsigned count) { return random_() % count; }
  Group group() {
    const unsigned count = std::array{1, 1, 1, 2, 32, 64}[below(6)];
    return {below((one_block_ ? block_size : threads) / count) * count, count};
  }
  void select(Group group) {
    text_ += fmt::format("sub.u32 %r0, %i, {}; setp.lt.u32 %p0, %r0, {}; ", group.first, group.count);
  }

  void access(Group group) {
    const unsigned kind = below(8), bytes = kind >= 6 ? 4 : 1U << below(4);
    const unsigned stride = kind >= 3 && kind < 6 ? bytes : bytes * below(2), offset = bytes * below(3);
    select(group);
    text_ += fmt::format("mad.wide.u32 %rd0, %r0, {}, {}; @%p0 ", stride, is_shared_ ? "%rd1" : "%data");
    if (kind < 3) text_ += fmt::format("ld.u{} %rd2, [%rd0+{}];\n", 8 * bytes, offset);
    if (kind >= 3 && kind < 6) text_ += fmt::format("st.u{} [%rd0+{}], %rd3;\n", 8 * bytes, offset);
    if (kind >= 6) text_ += fmt::format("atom{}.add.u32 %r1, [%rd0+{}], 1;\n", below(3) == 0 ? ".cta" : "", offset);
  }

  void gather() { text_ += std::array{"", "bar.warp.sync -1;", "bar.sync 0;", "bar.sync 0;"}[below(4)]; }
  void fence(Group group) {
    select(group);
    text_ += std::array{"", "@%p0 membar.cta;", "@%p0 membar.gl;", "@%p0 membar.gl;", "@%p0 membar.gl;"}[below(5)];
  }

  void order(Group from, Group to, unsigned flag) {
    if (below(3) == 0) {
      text_ += "setp.lt.u32 %p2, %t, 16; @%p2 bar.warp.sync 0xffff;";
      return gather();
    }
    if (below(2) == 0) fence(from);
    gather();
    if (below(4) != 0) fence({from.first, 1});
    select({from.first, 1});
    text_ += fmt::format("@%p0 atom.global.exch.b32 %r1, [%data+{}], 1;\n", flag);
    select({to.first, 1});
    text_ += fmt::format(
        "@!%p0 bra D{0}; W{0}: atom.global.or.b32 %r1, [%data+{0}], 0; setp.eq.u32 %p1, %r1, 0; @%p1 bra W{0}; D{0}:",
        flag);
    gather();
  }

  std::mt19937 random_;
  bool is_shared_, one_block_;
  std::string text_;
};

}  // namespace

TEST_CASE("the race checker and a vector-clock oracle agree on random kernels") {
  constexpr unsigned kernels = 600;
  unsigned racy = 0;
  for (unsigned seed = 0; seed < kernels; ++seed) {
    const std::string ptx = RaceGenerator(seed).kernel();
    CAPTURE(ptx);
    Oracle oracle;
    Setup setup{.grid = {blocks}, .block = {block_size}, .options = {.threads = 1, .checks = {.init = false}}};
    setup.options.model = seed % 2 == 0 ? sim::Model::stack : sim::Model::independent;
    const Run unobserved = run_ptx(ptx, setup);
    setup.options.observers = {&oracle};
    const Run observed = run_ptx(ptx, setup);
    REQUIRE(observed.end == sim::LaunchResult::End::finished);
    REQUIRE(observed.findings.empty() != oracle.found_race);
    REQUIRE(unobserved.summary() == observed.summary());
    racy += oracle.found_race ? 1 : 0;
  }
  MESSAGE(racy, " of ", kernels, " kernels race");
  CHECK(racy > kernels / 5);
  CHECK(racy < kernels * 4 / 5);
}
