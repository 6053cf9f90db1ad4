#include "sim/check/race/happens_before.h"

namespace warpsim::sim {

using clock_key::Subject;

HappensBefore::Released& HappensBefore::Released::operator|=(const Released& other) {
  // The two are one clock unless some fence had block scope, and then one join serves both.
  const bool are_same = to_block.is_same_as(to_device) && other.to_block.is_same_as(other.to_device);
  to_block |= other.to_block;
  to_device = are_same ? to_block : to_device | other.to_device;
  return *this;
}

HappensBefore::Acquired& HappensBefore::Acquired::operator|=(const Acquired& other) {
  fenced |= other.fenced;
  awaits_block_fence |= other.awaits_block_fence;
  awaits_device_fence |= other.awaits_device_fence;
  return *this;
}

void HappensBefore::start_block() {
  now_ = floor_ = copies_floor_ = 0;
  write_floors_ = last_fences_ = {};
  if (std::exchange(is_plain_, true)) return;
  for (WarpClocks& warp : warps_) warp = {};
  forget_thread_clocks();
  block_acquired_ = {};
  block_released_ = {};
  named_barriers_ = {};
  memory_barriers_.clear();
  known_to_block_ = {};
  known_blocks_ = {};
  if (last_entry_ && !has_published_) births_.forget(last_entry_->block);
  last_entry_.reset();
  has_published_ = false;
}

HappensBefore::ThreadClocks& HappensBefore::clocks_of(unsigned thread) {
  is_plain_ = false;
  if (threads_.empty()) threads_.resize(block_.thread_count);
  with_clocks_.insert(thread);
  return threads_[thread];
}

void HappensBefore::forget_thread_clocks() {
  with_clocks_.for_each([&](unsigned thread) { threads_[thread] = {}; });
  with_clocks_.clear();
}

void HappensBefore::search(ClockQuery& query, unsigned thread, Using news) {
  boost::container::static_vector<VectorClock*, 6> clocks;
  for (Acquired* known : {with_clocks_.contains(thread) ? &threads_[thread].acquired : nullptr, &block_acquired_}) {
    if (known == nullptr) continue;
    clocks.push_back(&known->fenced);
    if (news == Using::only_fenced || !known->awaits_fence()) continue;
    clocks.push_back(&known->awaits_block_fence);
    clocks.push_back(&known->awaits_device_fence);
  }
  search_.run({clocks.data(), clocks.size()}, query);
}

ClockQuery HappensBefore::query_for(const Moment& earlier, LaneMask lanes) const {
  const auto key = [&](Subject subject, unsigned index) { return clock_key::of(earlier.block, subject, index); };
  const unsigned first = block_.first_thread(earlier.warp);
  ClockQuery query{earlier.block, earlier.time, lanes};
  query.keys.push_back({key(Subject::thread, first), block_.warp_size, true});
  query.keys.push_back({key(Subject::warp, earlier.warp)});
  query.keys.push_back({key(Subject::block, 0)});
  if (earlier.is_write && earlier.is_strong)
    query.keys.push_back({key(Subject::flag_written, first), block_.warp_size, true, earlier.word});
  return query;
}

LaneMask HappensBefore::not_acquired(const Moment& earlier, LaneMask lanes, unsigned thread, Using news) {
  ClockQuery query = query_for(earlier, lanes);
  search(query, thread, news);
  return query.lanes;
}

LaneMask HappensBefore::not_covered(VectorClock& clock, const Moment& earlier, LaneMask lanes) {
  ClockQuery query = query_for(earlier, lanes);
  search_.run(std::array{&clock}, query);
  return query.lanes;
}

bool HappensBefore::knows_of(unsigned thread, std::uint64_t block) {
  constexpr unsigned keys_per_block = clock_key::of(1, Subject::thread);
  ClockQuery query{block, 0, 1, {{clock_key::of(block, Subject::thread), keys_per_block}}};
  search(query, thread, Using::all_acquired);
  return query.lanes == 0;
}

bool HappensBefore::follows_block(std::uint64_t other, std::uint64_t time) {
  KnownBlock& known = known_blocks_[other % known_blocks_.size()];
  if (known.block == other && time <= known.time) return true;
  if (block_acquired_.fenced.empty()) return false;
  ClockQuery query{other, time, 1, {{clock_key::of(other, Subject::block)}}};
  search_.run(std::array{&block_acquired_.fenced}, query);
  if (query.lanes == 0) known = {other, query.last_found.time};
  return query.lanes == 0;
}

bool HappensBefore::knows(unsigned thread, std::uint64_t block, const ClockEntry& wanted) {
  ClockQuery query{block, wanted.time, 1, {{.first = wanted.key, .address = wanted.address}}};
  search(query, thread, Using::all_acquired);
  return query.lanes == 0;
}

VectorClock HappensBefore::with_entry(Subject subject, unsigned index, std::uint64_t time, const VectorClock& known,
                                      const VectorClock& more, Address address) {
  is_plain_ = false;
  if (!last_entry_ || last_entry_->time != now_) birth_ = births_.next(block_.index, now_);
  last_entry_ = {block_.index, now_};
  return {{clock_key::of(block_.index, subject, index), time, address}, birth_, known, more};
}

/// What is ordered before the next access of every lane of the warp.
VectorClock HappensBefore::known_to_warp(unsigned warp) {
  if (known_to_block_.empty() && floor_ != 0)
    known_to_block_ = with_entry(Subject::block, 0, floor_, block_acquired_.all());
  if (known_to_block_.empty()) known_to_block_ = block_acquired_.all();
  const std::uint64_t floor = warps_[warp].floor;
  return floor > floor_ ? with_entry(Subject::warp, warp, floor, known_to_block_) : known_to_block_;
}

VectorClock HappensBefore::known_to_thread(unsigned thread, const VectorClock& of_warp) {
  const unsigned warp = block_.warp_of(thread), lane = block_.lane_of(thread);
  const WarpClocks& clocks = warps_[warp];
  VectorClock acquired = with_clocks_.contains(thread) ? threads_[thread].acquired.all() : VectorClock();
  for (unsigned other = 0; other < block_.warp_size && !clocks.lane_times.empty(); ++other) {
    const std::uint64_t time = clocks.lane_times[lane * block_.warp_size + other];
    if (time > std::max(floor_, clocks.floor))
      acquired = with_entry(Subject::thread, block_.first_thread(warp) + other, time, acquired);
  }
  return with_entry(Subject::thread, thread, now_, acquired, of_warp);
}

VectorClock HappensBefore::known_to(unsigned warp, LaneMask lanes) {
  const VectorClock of_warp = known_to_warp(warp);
  const unsigned first = block_.first_thread(warp);
  VectorClock known;
  if (lanes != block_.lanes_of(block_.all_threads, warp)) {
    for (const unsigned lane : SetBits{lanes}) known |= known_to_thread(first + lane, of_warp);
    return known;
  }
  for (const unsigned lane : SetBits{block_.lanes_of(with_clocks_, warp)})
    known |= threads_[first + lane].acquired.all();
  return with_entry(Subject::warp, warp, now_, known, of_warp);
}

/// The end of every asynchronous copy that these lanes have started.
VectorClock HappensBefore::copies_of(unsigned warp, LaneMask lanes) {
  if (lanes == block_.lanes_of(block_.all_threads, warp)) return with_entry(Subject::copies_of_warp, warp, now_);
  VectorClock copies;
  for (const unsigned lane : SetBits{lanes})
    copies = with_entry(Subject::copies_of_thread, block_.first_thread(warp) + lane, now_, copies);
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

HappensBefore::Released HappensBefore::released_by_warp(unsigned warp) const {
  Released released = warps_[warp].released;
  for (const unsigned lane : SetBits{warps_[warp].fenced_apart})
    released |= threads_[block_.first_thread(warp) + lane].released;
  return released;
}

// Fences spread too: one thread customarily announces what all have fenced before a barrier.
void HappensBefore::pass_block_barrier(isa::OrderedMemory memory) {
  floor_ = now_;
  write_floors_ = {std::max(write_floors_[0], memory.global ? now_ : last_fences_[0]),
                   std::max(write_floors_[1], memory.shared ? now_ : last_fences_[1])};
  if (is_plain_) return;
  known_to_block_ = {};
  if (with_clocks_.empty()) return;
  with_clocks_.for_each([&](unsigned thread) { block_acquired_ |= threads_[thread].acquired; });
  for (unsigned warp = 0; warp < warps_.size(); ++warp) {
    block_released_ |= released_by_warp(warp);
    warps_[warp].released = {};
    warps_[warp].fenced_apart = 0;
  }
  forget_thread_clocks();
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
    if ((block_.lanes_of(with_clocks_, index) & lanes) == 0) return;
    ThreadClocks common;
    for (const unsigned lane : SetBits{lanes}) {
      common.acquired |= threads_[first + lane].acquired;
      common.released |= threads_[first + lane].released;
    }
    for (const unsigned lane : SetBits{lanes}) clocks_of(first + lane) = common;
  });
}

void HappensBefore::fence(const Step& step, const ThreadSet& threads) {
  const bool block_scope = step.access.has_block_scope();
  if (step.access.acquires) threads.for_each([&](unsigned thread) { complete_acquiring(thread, block_scope); });
  if (!step.access.releases) return;
  if (step.instruction->orders.global) last_fences_[0] = now_;
  if (step.instruction->orders.shared) last_fences_[1] = now_;
  // What is known now includes all that was known at an earlier fence, and so replaces it.
  const auto release = [&](Released& released, VectorClock known) {
    if (!block_scope) released.to_device = known;
    released.to_block = std::move(known);
  };
  block_.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) {
    const VectorClock of_warp = known_to_warp(warp);
    bool is_as_one = lanes == block_.lanes_of(block_.all_threads, warp);
    for (const unsigned lane : SetBits{lanes}) {
      const unsigned thread = block_.first_thread(warp) + lane;
      ThreadClocks& own = clocks_of(thread);
      is_as_one &= own.acquired.empty();
      release(own.released, known_to_thread(thread, of_warp));
    }
    if (is_as_one) {
      release(warps_[warp].released, with_entry(Subject::warp, warp, now_, of_warp));
    } else {
      warps_[warp].fenced_apart |= lanes;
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
    const VectorClock known = known_to_thread(thread, known_to_warp(block_.warp_of(thread)));
    return {known, known};
  }
  Released released = block_released_;
  if (with_clocks_.contains(thread)) released |= threads_[thread].released;
  return released;
}

void HappensBefore::arrive(unsigned barrier, const ThreadSet& threads) {
  block_.for_each_warp(threads,
                       [&](unsigned warp, LaneMask lanes) { named_barriers_[barrier] |= known_to(warp, lanes); });
}

void HappensBefore::depart(unsigned barrier, const ThreadSet& waiters) {
  acquire(waiters, std::exchange(named_barriers_[barrier], {}));
  Released released;
  block_.for_each_warp(waiters, [&](unsigned warp, LaneMask) { released |= released_by_warp(warp); });
  take_over(waiters, released);
}

void HappensBefore::take_over(const ThreadSet& threads, const Released& released) {
  if (!released.to_block.empty()) threads.for_each([&](unsigned thread) { clocks_of(thread).released |= released; });
}

void HappensBefore::operate_memory_barrier(const Access& access, HappensBefore& home) {
  using Role = AccessForm::Role;
  is_plain_ = home.is_plain_ = false;
  const Role role = access.form().role;
  const bool arrives = role != Role::barrier_setup && role != Role::barrier_test;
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
      use_memory_barrier(home, access.address(thread), role, warp, std::exchange(together, 0), succeeded);
    }
  });
}

void HappensBefore::note_last_accesses(const ThreadSet& threads, bool is_copy) {
  block_.for_each_warp(threads, [&](unsigned warp, LaneMask) {
    warps_[warp].last_access = now_;
    if (is_copy) warps_[warp].last_copy = now_;
  });
}

/// The time up to which each thread's accesses came before its part in the turnout; 0 unless all threads have had one.
std::uint64_t HappensBefore::floor_of(const Turnout& turnout, std::uint64_t WarpClocks::*last) const {
  if (!turnout.threads.includes(block_.all_threads)) return 0;
  std::uint64_t floor = now_;
  for (unsigned warp = 0; warp < warps_.size(); ++warp) {
    if (warps_[warp].*last > turnout.times[warp]) floor = std::min(floor, turnout.times[warp]);
  }
  return floor;
}

// A phase at which all threads arrive, and for which all then wait, is as good as a block barrier.
void HappensBefore::use_memory_barrier(HappensBefore& home, Address barrier, AccessForm::Role role, unsigned warp,
                                       LaneMask lanes, bool succeeded) {
  using Role = AccessForm::Role;
  Phases& phases = home.memory_barriers_[barrier];
  const auto join = [&](Turnout& turnout) {
    if (&home != this) return;
    turnout.times.resize(warps_.size());
    if (lanes == block_.lanes_of(block_.all_threads, warp) || block_.lanes_of(turnout.threads, warp) == 0)
      turnout.times[warp] = now_;
    block_.add_lanes(turnout.threads, warp, lanes);
  };
  if (role == Role::barrier_setup) {
    phases = {};
  } else if (role != Role::barrier_test) {
    if (role == Role::barrier_track) {
      phases.current |= copies_of(warp, lanes);
      join(phases.tracked);
    }
    if (role != Role::barrier_expect) phases.current |= known_to(warp, lanes);
    if (role == Role::barrier_complete)
      phases.current =
          with_entry(Subject::copies_on_barrier, 0, now_, phases.current, {}, static_cast<std::uint32_t>(barrier));
    if (role == Role::barrier_arrive) join(phases.arrived);
    if (!succeeded) return;
    phases.completed |= std::exchange(phases.current, {});
    phases.floor = std::max(phases.floor, home.floor_of(phases.arrived, &WarpClocks::last_access));
    phases.copies_floor = std::max(phases.copies_floor, home.floor_of(phases.tracked, &WarpClocks::last_copy));
    for (ThreadSet* threads : {&phases.arrived.threads, &phases.tracked.threads, &phases.informed}) threads->clear();
  } else if (succeeded) {
    acquire(block_.threads_of(warp, lanes), phases.completed);
    if (&home != this) return;
    block_.add_lanes(phases.informed, warp, lanes);
    if (block_.lanes_of(phases.informed, warp) == block_.lanes_of(block_.all_threads, warp)) {
      warps_[warp].phase_floor = std::max(warps_[warp].phase_floor, phases.floor);
      warps_[warp].copies_floor = std::max(warps_[warp].copies_floor, phases.copies_floor);
    }
    if (!phases.informed.includes(block_.all_threads)) return;
    for (std::uint64_t* floor : {&floor_, &write_floors_[0], &write_floors_[1]})
      *floor = std::max(*floor, phases.floor);
    copies_floor_ = std::max(copies_floor_, phases.copies_floor);
    known_to_block_ = {};
  }
}

}  // namespace warpsim::sim
