#include "sim/check/race/happens_before.h"

#include "sim/check/race/clock_keys.h"

namespace warpsim::sim {

using clock_key::Subject;

HappensBefore::Released& HappensBefore::Released::operator|=(const Released& other) {
  to_block |= other.to_block;
  to_device |= other.to_device;
  return *this;
}

HappensBefore::Acquired& HappensBefore::Acquired::operator|=(const Acquired& other) {
  fenced |= other.fenced;
  awaits_block_fence |= other.awaits_block_fence;
  awaits_device_fence |= other.awaits_device_fence;
  return *this;
}

void HappensBefore::start_block() {
  now_ = floor_ = 0;
  write_floors_ = last_fences_ = {};
  if (std::exchange(is_plain_, true)) return;
  for (WarpClocks& warp : warps_) {
    warp.floor = 0;
    warp.lane_times.clear();
    warp.released = {};
  }
  threads_.clear();
  block_acquired_ = {};
  block_released_ = {};
  named_barriers_ = {};
  memory_barriers_.clear();
}

HappensBefore::ThreadClocks& HappensBefore::clocks_of(unsigned thread) {
  is_plain_ = false;
  threads_.resize(block_.thread_count);
  return threads_[thread];
}

LaneMask HappensBefore::unordered(const Moment& earlier, LaneMask lanes, unsigned thread, Using news) const {
  if (earlier.block == block_.index) lanes = unordered_in_block(earlier, lanes, thread);
  if (is_plain_) return lanes;
  for (const Acquired* known : {&block_acquired_, threads_.empty() ? nullptr : &threads_[thread].acquired}) {
    if (known == nullptr) continue;
    lanes = unknown_to(known->fenced, earlier, lanes);
    if (news == Using::only_fenced) continue;
    lanes = unknown_to(known->awaits_device_fence, earlier, unknown_to(known->awaits_block_fence, earlier, lanes));
  }
  return lanes;
}

/// By program order, block barriers and `__syncwarp`.
inline LaneMask HappensBefore::unordered_in_block(const Moment& earlier, LaneMask lanes, unsigned thread) const {
  if (earlier.time <= (earlier.is_write ? write_floor(address::space_of(earlier.word)) : floor_)) return 0;
  if (earlier.warp != block_.warp_of(thread)) return lanes;
  const WarpClocks& warp = warps_[earlier.warp];
  if (earlier.time <= warp.floor) return 0;
  lanes &= ~(LaneMask{1} << block_.lane_of(thread));
  for (const unsigned lane : SetBits{warp.lane_times.empty() ? 0 : lanes}) {
    if (earlier.time <= warp.lane_times[block_.lane_of(thread) * block_.warp_size + lane])
      lanes &= ~(LaneMask{1} << lane);
  }
  return lanes;
}

LaneMask HappensBefore::unknown_to(const VectorClock& known, const Moment& earlier, LaneMask lanes) const {
  if (known.empty() || lanes == 0) return lanes;
  const auto covers = [&](Subject subject, auto... which) {
    return earlier.time <= known.time_of(clock_key::of(earlier.block, subject, which...));
  };
  if (covers(Subject::block) || covers(Subject::warp, earlier.warp)) return 0;
  for (const unsigned lane : SetBits{lanes}) {
    const unsigned other = block_.first_thread(earlier.warp) + lane;
    if (covers(Subject::thread, other) ||
        (earlier.is_write && earlier.is_strong && covers(Subject::flag_written, other, earlier.word))) {
      lanes &= ~(LaneMask{1} << lane);
    }
  }
  return lanes;
}

std::uint64_t HappensBefore::time_known(unsigned thread, std::uint64_t key) const {
  const auto time_in = [&](const Acquired& known) {
    return std::max(
        {known.fenced.time_of(key), known.awaits_block_fence.time_of(key), known.awaits_device_fence.time_of(key)});
  };
  return std::max(time_in(block_acquired_), threads_.empty() ? 0 : time_in(threads_[thread].acquired));
}

/// All that is ordered before what any of these lanes does next.
VectorClock HappensBefore::known_to(unsigned warp, LaneMask lanes) {
  is_plain_ = false;
  const WarpClocks& clocks = warps_[warp];
  const unsigned first = block_.first_thread(warp);
  const auto key = [&](Subject subject, unsigned index) { return clock_key::of(block_.index, subject, index); };
  VectorClock known(key(Subject::block, 0), floor_);
  if (lanes == block_.lanes_of(block_.all_threads, warp)) {
    known |= {key(Subject::warp, warp), now_};
  } else {
    if (clocks.floor > floor_) known |= {key(Subject::warp, warp), clocks.floor};
    for (const unsigned lane : SetBits{lanes}) {
      known |= {key(Subject::thread, first + lane), now_};
      for (unsigned other = 0; other < block_.warp_size && !clocks.lane_times.empty(); ++other) {
        const std::uint64_t time = clocks.lane_times[lane * block_.warp_size + other];
        if (time > std::max(floor_, clocks.floor)) known |= {key(Subject::thread, first + other), time};
      }
    }
  }
  Acquired acquired = block_acquired_;
  for (const unsigned lane : SetBits{threads_.empty() ? 0 : lanes}) acquired |= threads_[first + lane].acquired;
  return known | acquired.all();
}

/// The end of every asynchronous copy that these lanes have started.
VectorClock HappensBefore::copies_of(unsigned warp, LaneMask lanes) const {
  if (lanes == block_.lanes_of(block_.all_threads, warp))
    return {clock_key::of(block_.index, Subject::copies_of_warp, warp), now_};
  VectorClock copies;
  for (const unsigned lane : SetBits{lanes})
    copies |= {clock_key::of(block_.index, Subject::copies_of_thread, block_.first_thread(warp) + lane), now_};
  return copies;
}

void HappensBefore::acquire(const ThreadSet& threads, const VectorClock& news) {
  if (news.empty()) return;
  // Neighbours mostly know the same, and then need one join between them.
  VectorClock before, after = news;
  threads.for_each([&](unsigned thread) {
    VectorClock& acquired = clocks_of(thread).acquired.fenced;
    if (!acquired.is_same_as(before)) after = (before = acquired) | news;
    acquired = after;
  });
}

// Fences spread too: one thread customarily announces what all have fenced before a barrier.
void HappensBefore::pass_block_barrier(isa::OrderedMemory memory) {
  floor_ = now_;
  write_floors_ = {std::max(write_floors_[0], memory.global ? now_ : last_fences_[0]),
                   std::max(write_floors_[1], memory.shared ? now_ : last_fences_[1])};
  if (is_plain_) return;
  for (const ThreadClocks& thread : threads_) block_acquired_ |= thread.acquired;
  for (WarpClocks& warp : warps_) block_released_ |= std::exchange(warp.released, {});
  threads_.clear();
}

void HappensBefore::order_lanes(const ThreadSet& threads) {
  is_plain_ = false;
  block_.for_each_warp(threads, [&](unsigned index, LaneMask lanes) {
    WarpClocks& warp = warps_[index];
    const unsigned size = block_.warp_size, first = block_.first_thread(index);
    if (lanes == block_.warps[index].live()) {
      warp.floor = now_;
    } else {
      warp.lane_times.resize(std::size_t{size} * size);
      std::array<std::uint64_t, 64> times{};
      for (const unsigned lane : SetBits{lanes}) {
        for (unsigned other = 0; other < size; ++other)
          times[other] = std::max(times[other], warp.lane_times[lane * size + other]);
        times[lane] = now_;
      }
      for (const unsigned lane : SetBits{lanes}) std::copy_n(times.begin(), size, &warp.lane_times[lane * size]);
    }
    if (threads_.empty()) return;
    ThreadClocks common;
    for (const unsigned lane : SetBits{lanes}) {
      common.acquired |= threads_[first + lane].acquired;
      common.released |= threads_[first + lane].released;
    }
    for (const unsigned lane : SetBits{lanes}) threads_[first + lane] = common;
  });
}

void HappensBefore::fence(const Step& step, const ThreadSet& threads) {
  const bool block_scope = step.access.has_block_scope();
  if (step.access.acquires) threads.for_each([&](unsigned thread) { complete_acquiring(thread, block_scope); });
  if (!step.access.releases) return;
  if (step.instruction->orders.global) last_fences_[0] = now_;
  if (step.instruction->orders.shared) last_fences_[1] = now_;
  block_.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) {
    const VectorClock known = known_to(warp, lanes);
    warps_[warp].released |= {known, block_scope ? VectorClock() : known};
    for (const unsigned lane : SetBits{lanes}) {
      Released& own = clocks_of(block_.first_thread(warp) + lane).released;
      own.to_block = known_to(warp, LaneMask{1} << lane) | own.to_block;
      if (!block_scope) own.to_device = own.to_block;
    }
  });
}

void HappensBefore::complete_acquiring(unsigned thread, bool block_scope) {
  if (!awaits_fence(thread)) return;
  Acquired& own = clocks_of(thread).acquired;
  own.fenced |= std::exchange(own.awaits_block_fence, {}) | block_acquired_.awaits_block_fence;
  if (!block_scope) own.fenced |= std::exchange(own.awaits_device_fence, {}) | block_acquired_.awaits_device_fence;
}

HappensBefore::Released HappensBefore::released_by(unsigned thread, const AccessForm& write) {
  if (write.releases) {
    const VectorClock known = known_to(block_.warp_of(thread), LaneMask{1} << block_.lane_of(thread));
    return {known, known};
  }
  Released released = block_released_;
  if (!threads_.empty()) released |= threads_[thread].released;
  return released;
}

void HappensBefore::arrive(unsigned barrier, const ThreadSet& threads) {
  block_.for_each_warp(threads,
                       [&](unsigned warp, LaneMask lanes) { named_barriers_[barrier] |= known_to(warp, lanes); });
}

void HappensBefore::depart(unsigned barrier, const ThreadSet& waiters) {
  acquire(waiters, std::exchange(named_barriers_[barrier], {}));
  Released released;
  block_.for_each_warp(waiters, [&](unsigned warp, LaneMask) { released |= warps_[warp].released; });
  if (!released.to_block.empty()) waiters.for_each([&](unsigned thread) { clocks_of(thread).released |= released; });
}

void HappensBefore::operate_memory_barrier(const Access& access) {
  using Role = AccessForm::Role;
  is_plain_ = false;
  const Role role = access.form().role;
  const bool arrives = role == Role::barrier_arrive || role == Role::barrier_track;
  block_.for_each_warp(access.threads, [&](unsigned warp, LaneMask lanes) {
    const unsigned first = block_.first_thread(warp);
    // Neighbours that use one barrier go together, up to the one that completes a phase.
    LaneMask together = 0;
    for (LaneMask rest = lanes; rest != 0;) {
      const unsigned thread = first + std::countr_zero(rest);
      together |= rest & -rest;
      rest &= rest - 1;
      const bool succeeded = !access.failed.contains(thread);
      const unsigned next = first + std::countr_zero(rest);
      if (rest != 0 && access.offsets[next] == access.offsets[thread] &&
          (arrives ? !succeeded : succeeded != access.failed.contains(next))) {
        continue;
      }
      Phases& phases = memory_barriers_[access.address(thread)];
      if (role == Role::barrier_setup) phases = {};
      if (role == Role::barrier_track) phases.current |= copies_of(warp, together);
      if (arrives) phases.current |= known_to(warp, together);
      if (arrives && succeeded) phases.completed |= std::exchange(phases.current, {});
      if (role == Role::barrier_test && succeeded) acquire(block_.threads_of(warp, together), phases.completed);
      together = 0;
    }
  });
}

}  // namespace warpsim::sim
