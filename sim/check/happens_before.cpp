#include "sim/check/happens_before.h"

namespace warpsim::sim {
namespace {

/// What a key of Knowledge speaks of.
enum class Subject : std::uint64_t { thread, warp, block, strong_writes_of_thread };

std::uint64_t key(std::uint64_t block, Subject subject, unsigned index = 0) {
  return (block * 4 + static_cast<std::uint64_t>(subject)) * hardware::threads_per_block + index;
}

/// A flag may be read and written in different widths.
Address flag_of(const Access& access, unsigned thread) { return access.address(thread) & ~Address{3}; }

}  // namespace

HappensBefore::Fenced& HappensBefore::Fenced::operator|=(const Fenced& other) {
  to_block |= other.to_block;
  to_device |= other.to_device;
  return *this;
}

HappensBefore::HappensBefore(const Block& block, DeviceReleases& device, std::uint64_t last_time)
    : block_(block),
      device_(device),
      last_time_(last_time),
      warps_(block.warps.size()),
      device_lock_(device.mutex, std::defer_lock) {}

void HappensBefore::start_block(std::uint64_t id) {
  id_ = id;
  now_ = floor_ = 0;
  if (std::exchange(is_plain_, true)) return;
  for (WarpClocks& warp : warps_) {
    warp.floor = 0;
    warp.lane_times.clear();
    warp.fenced = {};
  }
  threads_.clear();
  block_acquired_ = {};
  block_fenced_ = {};
  named_barriers_ = {};
  block_releases_.clear();
  memory_barriers_.clear();
}

HappensBefore::ThreadClocks& HappensBefore::clocks_of(unsigned thread) {
  is_plain_ = false;
  threads_.resize(block_.thread_count);
  return threads_[thread];
}

LaneMask HappensBefore::unordered(const Moment& earlier, LaneMask lanes, unsigned thread) const {
  if (earlier.block == id_) {
    if (earlier.time <= floor_) return 0;
    if (earlier.warp == block_.warp_of(thread)) {
      const WarpClocks& warp = warps_[earlier.warp];
      if (earlier.time <= warp.floor) return 0;
      lanes &= ~(LaneMask{1} << block_.lane_of(thread));
      for (const unsigned lane : SetBits{warp.lane_times.empty() ? 0 : lanes}) {
        if (earlier.time <= warp.lane_times[block_.lane_of(thread) * block_.warp_size + lane])
          lanes &= ~(LaneMask{1} << lane);
      }
    }
  }
  for (const Knowledge* known : {&block_acquired_, threads_.empty() ? nullptr : &threads_[thread].acquired}) {
    if (known == nullptr || known->empty() || lanes == 0) continue;
    const auto covers = [&](Subject subject, unsigned index) {
      return earlier.time <= known->time_of(key(earlier.block, subject, index));
    };
    if (covers(Subject::block, 0) || covers(Subject::warp, earlier.warp)) return 0;
    for (const unsigned lane : SetBits{lanes}) {
      const unsigned other = block_.first_thread(earlier.warp) + lane;
      if (covers(Subject::thread, other) ||
          (earlier.is_strong_write && covers(Subject::strong_writes_of_thread, other))) {
        lanes &= ~(LaneMask{1} << lane);
      }
    }
  }
  return lanes;
}

/// All that is ordered before what any of these lanes does next.
Knowledge HappensBefore::known_to(unsigned warp, LaneMask lanes) {
  is_plain_ = false;
  const WarpClocks& clocks = warps_[warp];
  const unsigned first = block_.first_thread(warp);
  Knowledge known(key(id_, Subject::block), floor_);
  if (lanes == block_.lanes_of(block_.all_threads, warp)) {
    known |= {key(id_, Subject::warp, warp), now_};
  } else {
    if (clocks.floor > floor_) known |= {key(id_, Subject::warp, warp), clocks.floor};
    for (const unsigned lane : SetBits{lanes}) {
      known |= {key(id_, Subject::thread, first + lane), now_};
      for (unsigned other = 0; other < block_.warp_size && !clocks.lane_times.empty(); ++other) {
        const std::uint64_t time = clocks.lane_times[lane * block_.warp_size + other];
        if (time > std::max(floor_, clocks.floor)) known |= {key(id_, Subject::thread, first + other), time};
      }
    }
  }
  Knowledge acquired = block_acquired_;
  for (const unsigned lane : SetBits{threads_.empty() ? 0 : lanes}) acquired |= threads_[first + lane].acquired;
  return known | acquired;
}

void HappensBefore::acquire(const ThreadSet& threads, const Knowledge& news) {
  if (news.empty()) return;
  // Neighbours mostly know the same, and then need one join between them.
  Knowledge before, after = news;
  threads.for_each([&](unsigned thread) {
    Knowledge& acquired = clocks_of(thread).acquired;
    if (!acquired.is_same_as(before)) after = (before = acquired) | news;
    acquired = after;
  });
}

// Fences spread too: one thread customarily announces what all have fenced before a barrier.
void HappensBefore::pass_block_barrier() {
  floor_ = now_;
  if (is_plain_) return;
  for (const ThreadClocks& thread : threads_) block_acquired_ |= thread.acquired;
  for (WarpClocks& warp : warps_) block_fenced_ |= std::exchange(warp.fenced, {});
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
      common.fenced |= threads_[first + lane].fenced;
    }
    for (const unsigned lane : SetBits{lanes}) threads_[first + lane] = common;
  });
}

void HappensBefore::fence(const ThreadSet& threads, bool block_scope) {
  const auto fenced = [&](const Knowledge& known) { return Fenced{known, block_scope ? Knowledge() : known}; };
  block_.for_each_warp(threads, [&](unsigned warp, LaneMask lanes) {
    warps_[warp].fenced |= fenced(known_to(warp, lanes));
    for (const unsigned lane : SetBits{lanes}) {
      Fenced& own = clocks_of(block_.first_thread(warp) + lane).fenced;
      own.to_block = known_to(warp, LaneMask{1} << lane) | own.to_block;
      if (!block_scope) own.to_device = own.to_block;
    }
  });
}

void HappensBefore::arrive(unsigned barrier, const ThreadSet& threads) {
  block_.for_each_warp(threads,
                       [&](unsigned warp, LaneMask lanes) { named_barriers_[barrier] |= known_to(warp, lanes); });
}

void HappensBefore::depart(unsigned barrier, const ThreadSet& waiters) {
  acquire(waiters, std::exchange(named_barriers_[barrier], {}));
  Fenced fenced;
  block_.for_each_warp(waiters, [&](unsigned warp, LaneMask) { fenced |= warps_[warp].fenced; });
  if (!fenced.to_block.empty()) waiters.for_each([&](unsigned thread) { clocks_of(thread).fenced |= fenced; });
}

void HappensBefore::before_strong_access(const Access& access) {
  const AccessForm& form = access.form();
  if (access.region.space != isa::Space::global || form.block_scope || !form.writes() ||
      !(form.releases || may_release()))
    return;
  device_lock_.lock();
  device_.any = true;
}

void HappensBefore::after_strong_access(const Access& access) {
  const AccessForm& form = access.form();
  if (form.role > AccessForm::Role::async_copy) return operate_memory_barrier(access);
  const bool has_device = access.region.space == isa::Space::global && !form.block_scope && device_.any;
  if (!has_device && block_releases_.empty() && !form.releases && !may_release()) return;
  if (has_device && !device_lock_) device_lock_.lock();
  access.threads.for_each([&](unsigned thread) { synchronise_through(access, thread, has_device); });
  if (device_lock_) device_lock_.unlock();
}

// CUDA code customarily leaves out the acquiring fence, so every read acquires.
void HappensBefore::synchronise_through(const Access& access, unsigned thread, bool has_device) {
  const AccessForm& form = access.form();
  const Address flag = flag_of(access, thread);
  if (form.action != Action::writes && !access.step.results.empty()) {
    if (const auto found = block_releases_.find(flag); found != block_releases_.end())
      clocks_of(thread).acquired |= found->second;
    if (has_device) {
      if (const auto found = device_.by_address.find(flag); found != device_.by_address.end())
        clocks_of(thread).acquired |= found->second;
    }
  }
  if (!form.writes() || access.failed.contains(thread)) return;
  Fenced released = block_fenced_;
  if (!threads_.empty()) released |= threads_[thread].fenced;
  if (form.releases)
    released.to_block = released.to_device = known_to(block_.warp_of(thread), LaneMask{1} << block_.lane_of(thread));
  if (released.to_block.empty()) return;
  // Whoever sees the write comes after the write itself, although the fence came before it.
  const Knowledge itself(key(id_, Subject::strong_writes_of_thread, thread), now_);
  const bool reaches_device = has_device && !released.to_device.empty();
  if (reaches_device) device_.by_address[flag] |= released.to_device | itself;
  block_releases_[flag] |= released.to_block | itself;
}

void HappensBefore::operate_memory_barrier(const Access& access) {
  is_plain_ = false;
  const AccessForm::Role role = access.form().role;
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
      if (rest != 0 && access.offsets[next] == access.offsets[thread] && succeeded != access.failed.contains(next) &&
          (role != AccessForm::Role::barrier_arrive || !succeeded)) {
        continue;
      }
      Phases& phases = memory_barriers_[access.address(thread)];
      if (role == AccessForm::Role::barrier_setup) phases = {};
      if (role == AccessForm::Role::barrier_arrive) phases.current |= known_to(warp, together);
      if (role == AccessForm::Role::barrier_arrive && succeeded) phases.completed |= std::exchange(phases.current, {});
      if (role == AccessForm::Role::barrier_test && succeeded)
        acquire(block_.threads_of(warp, together), phases.completed);
      together = 0;
    }
  });
}

}  // namespace warpsim::sim
