// Finds data races by happens-before, as FastTrack does (Flanagan and Freund, 2009): the shadow of each word remembers
// earlier accesses with their times, and a new access races with those that its thread's clocks do not cover.

#include <fmt/core.h>

#include <limits>

#include <mutex>
#include "sim/block/checker.h"
#include "sim/check/race/access_recorder.h"
#include "sim/check/race/async_checks.h"
#include "sim/check/race/atomic_batch.h"
#include "sim/check/race/copies_in_flight.h"
#include "sim/check/race/footprint.h"
#include "sim/check/race/held_accesses.h"
#include "sim/check/race/private_accesses.h"

namespace warpsim::sim {
namespace {

using isa::Space;
using Role = AccessForm::Role;
using Uses = Footprint::Uses;

/// How many warps' unordered accesses to a word are kept, besides the last.
unsigned other_warps_kept(const Options& options, const Footprint& footprint) {
  // With fences, a late access may be ordered after some earlier ones and not others.
  constexpr unsigned with_fine_ordering = 32;
  if (!options.shortcuts) return std::numeric_limits<unsigned>::max();
  return footprint.has_fine_ordering() ? with_fine_ordering : 1;
}

/// What the monitors of one launch share.
class RaceChecker final : public Checker {
 public:
  explicit RaceChecker(const LaunchContext& context) : stamps(context), footprint(context), flags(context.program) {}

  std::unique_ptr<Monitor> make_monitor(const Block& block, Findings& findings) override;
  void warm(Allocation& allocation, PageWarming& pages) override {
    pages.add(reinterpret_cast<std::byte*>(&shadow_of(allocation).line(0)),
              allocation.region.size / Line::bytes * sizeof(Line));
  }

  /// Made when first asked for.
  const Shadow& shadow_of(const Allocation& allocation) {
    const std::scoped_lock lock(mutex_);
    return shadows_.try_emplace(&allocation, allocation.region.base % Line::bytes + allocation.region.size)
        .first->second;
  }
  void drop_shadow(const Allocation& allocation) {
    const std::scoped_lock lock(mutex_);
    shadows_.erase(&allocation);
  }

  Stamps stamps;
  const Footprint footprint;
  Births births;
  DeviceFlags flags;
  PerCluster<ClusterState> clusters;

 private:
  std::mutex mutex_;
  std::unordered_map<const Allocation*, Shadow> shadows_;
};

/// Hands each event of a block to the part that keeps track of it.
class RaceMonitor final : public Monitor {
 public:
  RaceMonitor(const Block& block, Findings& findings, RaceChecker& launch)
      : block_(block),
        launch_(launch),
        stamps_(launch.stamps),
        cluster_(launch.clusters.of(block)),
        order_(block, launch.births),
        flags_(block, order_, launch.flags),
        judge_(block, findings, stamps_, order_, flags_),
        recorder_(block, stamps_, order_, judge_, other_warps_kept(block.context.options, launch.footprint)),
        private_(block),
        held_(block, order_),
        atomics_(block, recorder_),
        copies_(block, stamps_, order_, judge_),
        shared_shadow_(block.memory.shared_bytes()),
        all_uses_(block.program.shared.size(), Footprint::anything) {
    cluster_.members[block.rank].order = &order_;
    if (block.program.has_async_work || block.program.reaches_peers)
      async_ = std::make_unique<AsyncChecks>(block, findings, stamps_, order_, judge_, cluster_);
  }

  void on_block_start() override {
    lease_end_ = 0;
    order_.start_block();
    flags_.start_block();
    judge_.start_block();
    forget_shared();
    copies_.clear();
    shared_uses_ = &launch_.footprint.after(nullptr);
    if (!async_) return;
    own_barrier_setups().clear();
    async_->start_block();
  }

  void on_block_end() override {
    atomics_.flush();
    if (!async_) return;
    republish_copies(block_.all_threads, /*only_ended=*/false);
    async_->peers.end_block();
  }
  void on_launch_end(Stats& /*stats*/) override { atomics_.flush(); }

  void on_gang(const ThreadSet& threads) override {
    atomics_.flush();
    judge_.note_gang(threads);
  }

  void before_access(const Access& access) override {
    const Space space = access.region.space;
    const AccessForm& form = access.form();
    if (access.is_first) has_ticked_ = false;
    is_recorded_ = false;
    if (space != Space::shared && space != Space::global) return;
    if (form.is_on_barrier()) [[unlikely]]
      return check_memory_barrier(access);
    if (space == Space::shared) {
      if (needs_record(access, (*shared_uses_)[access.region.index])) check_shared(access);
    } else if (Known& known = known_of(*access.region.allocation); needs_record(access, known.uses)) {
      check_global(access, known);
    }
    if (form.strength != AccessForm::Strength::plain && form.role != Role::async_store) flags_.before_access(access);
  }

  void after_access(const Access& access) override {
    if (access.form().is_on_barrier())
      return synchronise().operate_memory_barrier(access, *home_of(access.region).order);
    if (access.region.space != Space::shared && access.region.space != Space::global) return;
    if (access.form().role == Role::async_store || !flags_.has_work(access)) return;
    synchronise();
    flags_.after_access(access, is_recorded_);
  }

  void on_release(const Allocation& allocation) override { launch_.drop_shadow(allocation); }

  void on_block_barrier(unsigned /*barrier*/, std::span<const ThreadPosition> places) override {
    const isa::OrderedMemory memory = places[0].step->instruction->orders;
    synchronise().pass_block_barrier(memory);
    judge_.pass_block_barrier();
    if (memory.shared) forget_shared();
    shared_uses_ = memory.shared && places.size() == 1 ? &launch_.footprint.after(places[0].step) : &all_uses_;
  }

  void on_barrier_arrival(unsigned barrier, const ThreadSet& threads) override {
    synchronise().arrive(barrier, threads);
  }

  void on_barrier_release(unsigned barrier, const ThreadSet& waiters) override {
    if (waiters.size() != block_.thread_count) return synchronise().depart(barrier, waiters);
    synchronise().depart(barrier, {});
    order_.pass_block_barrier({});
    forget_shared();
  }

  void on_lanes_ordered(const ThreadSet& threads) override { synchronise().order_lanes(threads); }

  void on_fence(const Step& step, const ThreadSet& threads) override {
    synchronise().fence(step, threads);
    if (step.access.acquires) flags_.locks().note_fence(threads, step.access.has_block_scope());
  }

  void on_copies_committed(const ThreadSet& threads) override { copies_.commit(threads); }

  // A copy is recorded when it is issued and again when it is waited for, so that others need a barrier after that.
  void on_copies_awaited(const ThreadSet& threads, unsigned groups_left) override {
    if (copies_.empty()) return;
    has_ticked_ = false;
    synchronise();
    copies_.await(threads, groups_left, [&](const Access& again, Stamp issued) {
      const Stamp stamp = stamp_of(again, stamps_.user_call(issued));
      if (again.region.space == Space::shared && async_) async_->units.record(again, stamp);
      if (again.region.space == Space::shared) return record_shared(again, stamp);
      recorder_.record(again, global_view(known_of(*again.region.allocation)), stamp);
    });
  }

  void before_bulk_access(const BulkAccess& access) override {
    const Stamp stamp = stamp_alone(access.step, access.thread, block_.user_call);
    if (access.region.space == Space::shared) {
      if (!copies_.empty() && block_.rank_of(access.region) == block_.rank) copies_.check(access, stamp);
      return async_->units.record(access, stamp);
    }
    const Access first = Access::of_one(access.step, access.step.access, access.region, block_.all_threads, 0);
    if (!needs_record(first, known_of(*access.region.allocation).uses)) return;
    async_->ranges.check_and_add(access, stamp);
    record_pieces(access, stamp);
  }

  void on_async_event(AsyncEvent event, const Step& step, const ThreadSet& threads) override {
    if (!async_) return;
    synchronise();
    if (event == AsyncEvent::proxy_fence) {
      tick();
      order_.note_access(threads, /*is_copy=*/false);
    }
    async_->follow(event, step, threads);
    if (event == AsyncEvent::bulk_wait) republish_copies(threads, /*only_ended=*/true);
  }

  void on_cluster_release(const ThreadSet& waiters) override {
    synchronise();
    async_->peers.depart(waiters);
  }

 private:
  struct Known {
    const Allocation* allocation = nullptr;
    const Shadow* shadow = nullptr;
    Uses uses = 0;
  };

  /// Must come before any change to the order.
  HappensBefore& synchronise() {
    atomics_.flush();
    return order_;
  }

  /// `expected` is what the footprint says of that memory. Each access tests it, so a wrong one cannot hide a race.
  bool needs_record(const Access& access, Uses expected) const {
    const Uses use = Footprint::use_of(access.form(), access.region.space);
    if (!Footprint::cannot_race(expected)) return use != 0;
    if ((use & ~expected) != 0) [[unlikely]]
      give_up(access);
    return false;
  }

  [[noreturn, gnu::noinline]] void give_up(const Access& access) const {
    throw isa::InputError(
        fmt::format("the race check cannot go on: an address has moved from another buffer into `{}`, whose earlier "
                    "accesses were not recorded",
                    access.region.name),
        "run it again with `--no-shortcuts`, which records every access",
        block_.program.module->position(access.step.instruction->line));
  }

  Known& known_of(const Allocation& allocation) {
    const Address base = allocation.region.base;
    Known& known = known_[(base >> address::global_window_bits ^ base >> 12) % known_.size()];
    if (known.allocation != &allocation) known = {&allocation, nullptr, launch_.footprint.of(allocation)};
    return known;
  }

  void tick() {
    if (order_.now() == lease_end_) {
      lease_ = stamps_.take_lease(block_.index, order_.now());
      lease_end_ = lease_.start + stamps_.lease_length();
    }
    order_.tick();
  }

  Stamp stamp_of(const Access& access, std::uint32_t user_call) {
    return stamp_of(access.step, access.threads, user_call);
  }

  Stamp stamp_of(const Step& step, const ThreadSet& threads, std::uint32_t user_call) {
    if (!std::exchange(has_ticked_, true)) tick();
    order_.note_access(threads, step.access.role == Role::async_source || step.access.role == Role::async_copy);
    return stamps_.make(lease_, order_.now(), user_call == 0 ? step.site : site_through(step.site, user_call),
                        step.access.writes());
  }

  /// With a time of its own.
  Stamp stamp_alone(const Step& step, unsigned thread, std::uint32_t user_call) {
    synchronise();
    has_ticked_ = false;
    return stamp_of(step, block_.threads_of(block_.warp_of(thread), LaneMask{1} << block_.lane_of(thread)), user_call);
  }

  /// Enters the global side of a bulk copy in the cells, as its thread's accesses of up to 16 bytes.
  void record_pieces(const BulkAccess& access, Stamp stamp) {
    ThreadSet alone;
    alone.insert(access.thread);
    AccessForm form = access.step.access;
    const ShadowView view = global_view(known_of(*access.region.allocation));
    for (const Piece& piece : access.pieces) {
      for (std::uint64_t at = piece.offset, end = at + piece.bytes; at < end; at += form.element_bytes) {
        // The widest access that fits and is aligned.
        form.element_bytes = 1U << std::countr_zero(std::bit_floor(end - at) | at | ClusterState::unit_bytes);
        recorder_.record(Access::of_one(access.step, form, access.region, alone, at), view, stamp);
      }
    }
  }

  /// Another block that learns of a bulk store's start has not learnt of its end. So where blocks synchronise, the
  /// store is recorded again when its thread has waited for it, or else when the block ends.
  void republish_copies(const ThreadSet& threads, bool only_ended) {
    if (!launch_.flags.is_in_use && block_.cluster.size() == 1) return;
    async_->ranges.republish(threads, only_ended, [&](const RangesInFlight::Copy& copy, unsigned thread) {
      const Step& step = stamps_.step(copy.use.visit.stamp);
      record_pieces({step, thread, *copy.region, copy.pieces},
                    stamp_alone(step, thread, stamps_.user_call(copy.use.visit.stamp)));
    });
  }

  ClusterState::Member& home_of(const Region& region) {
    return cluster_.members[region.space == Space::shared ? block_.rank_of(region) : block_.rank];
  }
  std::unordered_map<Address, Visit>& own_barrier_setups() { return cluster_.members[block_.rank].barrier_setups; }

  [[gnu::noinline]] std::uint32_t site_through(std::uint32_t site, std::uint32_t user_call) {
    const auto [known, is_new] = called_sites_.try_emplace(std::uint64_t{site} << 32 | user_call);
    if (is_new) known->second = stamps_.site_through(site, user_call);
    return known->second;
  }

  ShadowView shared_view(const Region& region) const {
    return {&shared_shadow_, static_cast<std::uint64_t>(region.bytes - block_.memory.shared()[0].bytes)};
  }

  ShadowView global_view(Known& known) {
    if (known.shadow == nullptr) known.shadow = &launch_.shadow_of(*known.allocation);
    return {known.shadow, known.allocation->region.base % Line::bytes};
  }

  void forget_shared() {
    private_.forget();
    held_.forget();
    recorder_.forget_shared();
    // A block's own barrier tells its peers nothing.
    if (!own_barrier_setups().empty() && !(async_ && block_.cluster.size() > 1)) own_barrier_setups().clear();
  }

  /// Each stage takes over all that the one before has held, once that cannot show that nothing races.
  void record_shared(const Access& access, Stamp stamp) {
    if (private_.hold(access, shared_view(access.region).skew, stamp)) return;
    private_.release([&](const Access& held, Stamp then) { hold_or_record(held, then, /*is_late=*/true); });
    hold_or_record(access, stamp, /*is_late=*/false);
  }

  void hold_or_record(const Access& access, Stamp stamp, bool is_late) {
    const ShadowView view = shared_view(access.region);
    // What is done under a lock is judged even where it is ordered.
    if (flags_.locks().empty() && held_.hold(access, view.skew, stamp, stamps_.time(stamp))) return;
    held_.release([&](const Access& held, Stamp then) {
      recorder_.record(held, shared_view(held.region), then, /*is_late=*/true);
    });
    recorder_.record(access, view, stamp, is_late);
  }

  /// What is common to both spaces. Gives the access's stamp.
  Stamp note_access(const Access& access) {
    is_recorded_ = true;
    const Stamp stamp = stamp_of(access, block_.user_call);
    if (!copies_.empty()) copies_.check(access, stamp);
    if (access.form().role != Role::data) copies_.add(access, stamp);
    if (!flags_.locks().empty()) flags_.locks().note_access(access.threads, order_.now());
    return stamp;
  }

  [[gnu::noinline]] void check_global(const Access& access, Known& known) {
    const Stamp stamp = note_access(access);
    if (async_) async_->ranges.check(access, stamp);
    if (!atomics_.add(access, global_view(known), stamp)) recorder_.record(access, global_view(known), stamp);
  }

  [[gnu::noinline]] void check_shared(const Access& access) {
    if (!async_) return record_shared(access, note_access(access));
    if (access.form().role == Role::async_store || block_.rank_of(access.region) != block_.rank) {
      is_recorded_ = true;
      return async_->units.record(access, stamp_of(access, block_.user_call));
    }
    const Stamp stamp = note_access(access);
    async_->units.record(access, stamp);
    record_shared(access, stamp);
  }

  /// All that is done to an mbarrier is atomic, apart from its initialisation.
  [[gnu::noinline]] void check_memory_barrier(const Access& access) {
    const Role role = access.form().role;
    std::unordered_map<Address, Visit>& setups = home_of(access.region).barrier_setups;
    const bool is_remote = &setups != &own_barrier_setups();
    if (role == Role::barrier_track) copies_.track(access.threads);
    if (role != Role::barrier_setup && setups.empty() && !is_remote) return;
    const Stamp stamp = stamp_of(access, block_.user_call) + Stamps::bytes;
    access.threads.for_each([&](unsigned thread) {
      const Visit visit = judge_.visit_of(stamp + stamps_.by_thread(thread));
      if (is_remote) async_->peers.note_guest({visit}, access.region, access.offset(thread));
      if (role == Role::barrier_setup) {
        setups[access.address(thread)] = visit;
      } else if (const auto setup = setups.find(access.address(thread)); setup != setups.end()) {
        judge_.judge(setup->second, visit, access, static_cast<std::int64_t>(access.offset(thread)));
      }
    });
  }

  const Block& block_;
  RaceChecker& launch_;
  Stamps& stamps_;
  ClusterState& cluster_;
  HappensBefore order_;
  Flags flags_;
  RaceJudge judge_;
  AccessRecorder recorder_;
  PrivateAccesses private_;
  HeldAccesses held_;
  AtomicBatch atomics_;
  CopiesInFlight copies_;
  Shadow shared_shadow_;
  std::unique_ptr<AsyncChecks> async_;  // Null for other kernels.

  Stamps::Lease lease_{};
  std::uint64_t lease_end_ = 0;
  bool is_recorded_ = false;  // The current access.
  bool has_ticked_ = false;   // All the accesses of one run of a step have one time.
  std::unordered_map<std::uint64_t, std::uint32_t> called_sites_;

  const std::vector<Uses>* shared_uses_ = nullptr;
  const std::vector<Uses> all_uses_;
  std::array<Known, 64> known_;
};

std::unique_ptr<Monitor> RaceChecker::make_monitor(const Block& block, Findings& findings) {
  return std::make_unique<RaceMonitor>(block, findings, *this);
}

}  // namespace

std::unique_ptr<Checker> make_race_checker(const LaunchContext& context) {
  return std::make_unique<RaceChecker>(context);
}

}  // namespace warpsim::sim
