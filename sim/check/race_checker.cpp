#include "sim/check/race_checker.h"

#include "sim/check/copies_in_flight.h"
#include "sim/check/private_accesses.h"

namespace warpsim::sim {
namespace {

using isa::Space;
using Uses = Footprint::Uses;

/// With fences, a late access may be ordered after some earlier ones and not others, so more of them are kept.
constexpr unsigned warps_kept_with_fine_ordering = 32;

class RaceChecker final : public Monitor {
 public:
  RaceChecker(Block& block, RaceDetection& launch)
      : block_(block),
        launch_(launch),
        order_(block, launch.releases, launch.layout.last_time()),
        judge_(block, launch.layout, order_),
        recorder_(block, launch.layout, order_, judge_,
                  launch.footprint.has_fine_ordering() ? warps_kept_with_fine_ordering : 1),
        private_(block),
        copies_(block, launch.layout),
        shared_shadow_(block.memory.shared_bytes()) {}

  void on_block_start() override {
    id_ = launch_.layout.block_id(block_.index);
    order_.start_block(id_);
    judge_.start_block();
    forget_shared();
    copies_.clear();
    shared_uses_ = &launch_.footprint.after(nullptr);
  }

  void on_gang(const ThreadSet& threads) override { judge_.note_gang(threads); }

  void before_access(const Access& access) override {
    const Space space = access.region.space;
    const AccessForm& form = access.form();
    if (access.is_first) has_ticked_ = false;
    if ((space != Space::shared && space != Space::global) || form.role > AccessForm::Role::async_copy) return;
    const Uses use = Footprint::use_of(form, space);
    if (space == Space::shared) {
      if (Footprint::conflicts(use, (*shared_uses_)[access.region.index])) check_shared(access);
    } else if (Known& known = known_of(*access.region.allocation); Footprint::conflicts(use, known.uses)) {
      check_global(access, known);
    }
    if (form.strength != AccessForm::Strength::plain) order_.before_strong_access(access);
  }

  void after_access(const Access& access) override { order_.after_strong_access(access); }

  void on_release(const Allocation& allocation) override { launch_.drop_shadow(allocation); }

  void on_block_barrier(unsigned /*barrier*/, std::span<const Stand> places) override {
    order_.pass_block_barrier();
    judge_.pass_block_barrier();
    forget_shared();
    shared_uses_ = &launch_.footprint.after(places[0].step);
    if (places.size() == 1) return;
    all_uses_.assign(shared_uses_->size(), Footprint::anything);
    shared_uses_ = &all_uses_;
  }

  void on_barrier_arrival(unsigned barrier, const ThreadSet& threads) override { order_.arrive(barrier, threads); }

  void on_barrier_release(unsigned barrier, const ThreadSet& waiters) override {
    if (waiters.size() != block_.thread_count) return order_.depart(barrier, waiters);
    order_.depart(barrier, {});
    order_.pass_block_barrier();
    forget_shared();
  }

  void on_lanes_ordered(const ThreadSet& threads) override { order_.order_lanes(threads); }
  void on_fence(const Step& step, const ThreadSet& threads) override { order_.fence(threads, step.access.block_scope); }
  void on_copies_committed(const ThreadSet& threads) override { copies_.commit(threads); }

  // A copy counts as written when it is issued and again when it is waited for, so that readers need a barrier after
  // that.
  void on_copies_awaited(const ThreadSet& threads, unsigned groups_left) override {
    if (copies_.empty()) return;
    has_ticked_ = false;
    std::array<std::int32_t, hardware::threads_per_block> offsets;
    threads.for_each([&](unsigned thread) {
      ThreadSet own;
      own.insert(thread);
      while (const auto copy = copies_.take_finished(thread, groups_left)) {
        offsets[thread] = copy->offset;
        record_shared(Access(*copy->step, *copy->region, own, 0, offsets.data()),
                      stamp_of(*copy->step, copy->user_call));
      }
    });
  }

 private:
  struct Known {
    const Allocation* allocation = nullptr;
    const Shadow* shadow = nullptr;
    Uses uses = 0;
  };

  Known& known_of(const Allocation& allocation) {
    const Address base = allocation.region.base;
    Known& known = known_[(base >> address::global_window_bits ^ base >> 12) % known_.size()];
    if (known.allocation != &allocation) known = {&allocation, nullptr, launch_.footprint.of(allocation)};
    return known;
  }

  Stamp stamp_of(const Step& step, std::uint32_t user_call) {
    if (!std::exchange(has_ticked_, true)) order_.tick();
    return launch_.layout.stamp(order_.now(), id_, block_.program.sites[step.site].in_user_code ? 0 : user_call, step);
  }

  ShadowView shared_view(const Region& region) const {
    return {&shared_shadow_, static_cast<std::uint64_t>(region.bytes - block_.memory.shared()[0].bytes)};
  }

  void forget_shared() {
    private_.forget();
    recorder_.forget_shared();
  }

  void record_shared(const Access& access, Stamp stamp) {
    private_.release([&](const Access& held, Stamp then) { recorder_.record(held, shared_view(held.region), then); });
    recorder_.record(access, shared_view(access.region), stamp);
  }

  [[gnu::noinline]] void check_global(const Access& access, Known& known) {
    if (known.shadow == nullptr) known.shadow = &launch_.shadow_of(*known.allocation);
    recorder_.record(access, {known.shadow, access.region.base % Line::bytes}, stamp_of(access.step, block_.user_call));
  }

  [[gnu::noinline]] void check_shared(const Access& access) {
    const ShadowView view = shared_view(access.region);
    const Stamp stamp = stamp_of(access.step, block_.user_call);
    if (!copies_.empty()) copies_.check(access, view.skew, stamp, judge_);
    if (!private_.hold(access, view.skew, stamp)) record_shared(access, stamp);
    if (access.form().role == AccessForm::Role::async_copy) copies_.add(access, view.skew, stamp);
  }

  Block& block_;
  RaceDetection& launch_;
  HappensBefore order_;
  RaceJudge judge_;
  AccessRecorder recorder_;
  PrivateAccesses private_;
  CopiesInFlight copies_;
  Shadow shared_shadow_;
  std::uint64_t id_ = 0;
  bool has_ticked_ = false;  // All the accesses of one run of a step have one time.
  const std::vector<Uses>* shared_uses_ = nullptr;
  std::vector<Uses> all_uses_;
  std::array<Known, 64> known_;
};

}  // namespace

std::unique_ptr<Monitor> RaceDetection::make_checker(Block& block) {
  return std::make_unique<RaceChecker>(block, *this);
}

const Shadow& RaceDetection::shadow_of(const Allocation& allocation) {
  const std::scoped_lock lock(mutex_);
  return shadows_.try_emplace(&allocation, allocation.region.base % Line::bytes + allocation.region.size).first->second;
}

void RaceDetection::drop_shadow(const Allocation& allocation) {
  const std::scoped_lock lock(mutex_);
  shadows_.erase(&allocation);
}

}  // namespace warpsim::sim
