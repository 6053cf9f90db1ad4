#include "sim/check/race/flags.h"

namespace warpsim::sim {
namespace {

using clock_key::Subject;
using Released = HappensBefore::Released;

/// Whether another block may see it.
bool is_device_wide(const Block& block, const Access& access) {
  return (access.region.space == isa::Space::global || block.cluster.size() > 1) && !access.form().has_block_scope();
}

/// Every cluster has the same shared addresses, so they get its first block's index in their unused bits.
Address device_key(const Block& block, Address at) {
  constexpr Address unused_values = Address{1} << (address::space_shift - 32);
  return address::space_of(at) == isa::Space::shared ? at | block.cluster.block(0).index % unused_values << 32 : at;
}

/// A swap that changes nothing is only a way to read.
bool takes_lock(const Block& block, const Access& access, unsigned thread) {
  return access.form().idiom.may_take_lock && block.source(access.step, AccessForm::first_data, thread) !=
                                                  block.source(access.step, AccessForm::first_data + 1, thread);
}

}  // namespace

DeviceFlags::DeviceFlags(const Program& program) {
  bool releases = false, stores = false;
  program.for_each_step([&](const Step& step) {
    const AccessForm& form = step.access;
    releases |= form.releases;
    has_block_scope |= form.has_block_scope() && !form.is_on_barrier();
    if (form.strength == AccessForm::Strength::plain || form.is_on_barrier()) return;
    granule = std::min(granule, form.bytes());
    stores |= form.action == Action::writes && form.space != isa::Space::shared;
  });
  is_in_use = releases && stores;
}

Flags::Flags(const Block& block, HappensBefore& order, DeviceFlags& device)
    : block_(block),
      order_(order),
      device_(device),
      device_lock_(device.mutex, std::defer_lock),
      locks_(block.thread_count) {}

void Flags::start_block() {
  if (!by_address_.empty()) by_address_.clear();
  locks_.clear();
}

void Flags::before_access(const Access& access) {
  const AccessForm& form = access.form();
  // A swap's result may overwrite its operands, so whether it tries to lock is seen beforehand.
  lockers_.clear();
  if (form.idiom.may_take_lock) {
    access.threads.for_each([&](unsigned thread) {
      if (takes_lock(block_, access, thread)) lockers_.insert(thread);
    });
  }
  if (!is_device_wide(block_, access)) return;
  if (!device_.is_in_use && !(form.writes() && (form.releases || order_.may_release()))) return;
  device_lock_.lock();
  device_.is_in_use = true;
}

bool Flags::has_work(const Access& access) {
  // Another CPU thread may have made the first release meanwhile.
  if (!device_lock_ && is_device_wide(block_, access) && device_.is_in_use) device_lock_.lock();
  if (access.form().releases || order_.may_release() || !by_address_.empty() || !lockers_.empty() || !locks_.empty())
    return true;
  if (!device_lock_) return false;
  if (device_.regions.contains(&access.region)) return true;
  device_lock_.unlock();
  return false;
}

void Flags::after_access(const Access& access, bool is_recorded) {
  const AccessForm& form = access.form();
  is_recorded_ = is_recorded;
  if (device_lock_ && form.writes() && (form.releases || order_.may_release())) device_.regions.insert(&access.region);
  access.threads.for_each([&](unsigned thread) {
    if (form.action != Action::writes && !access.step.results.empty()) acquire(access, thread);
    if (!form.writes() || access.failed.contains(thread)) return;
    const std::optional<HeldLocks::Lock> unlocked = locks_.release(thread, access.address(thread));
    release(access, thread, unlocked);
    if (!unlocked && lockers_.contains(thread)) locks_.take(thread, access.address(thread), order_.now());
  });
  if (form.acquires) locks_.note_fence(access.threads, form.has_block_scope());
  if (device_lock_) device_lock_.unlock();
}

Flag* Flags::on_device(Address at) {
  if (!device_lock_) return nullptr;
  const auto found = device_.by_address.find(device_key(block_, at));
  return found != device_.by_address.end() ? &found->second : nullptr;
}

/// Null also if another block's store has replaced it.
Flag* Flags::in_block(Address at, const Flag* device_entry) {
  if (by_address_.empty()) return nullptr;
  const auto found = by_address_.find(at);
  if (found == by_address_.end()) return nullptr;
  if (device_entry == nullptr || device_entry->replacements == found->second.replacements) return &found->second;
  by_address_.erase(found);
  return nullptr;
}

void Flags::acquire(const Access& access, unsigned thread) {
  const AccessForm& form = access.form();
  const bool tries_to_lock = form.idiom.may_take_lock || form.idiom.probes_for_swap;
  const auto needs_fence = [&](const Flag& flag) {
    return !form.acquires && (block_.context.options.checks.acquire || (tries_to_lock && flag.is_lock));
  };
  for (unsigned byte = 0; byte < form.bytes(); byte += device_.granule) {
    const Address at = access.address(thread) + byte;
    const Flag *far = on_device(at), *near = in_block(at, far);
    if (far == nullptr && near == nullptr) continue;
    HappensBefore::Acquired news;
    if (far != nullptr) (needs_fence(*far) ? news.awaits_device_fence : news.fenced) = far->released;
    if (near != nullptr) (needs_fence(*near) ? news.awaits_block_fence : news.fenced) |= near->released;
    order_.acquire(thread, news);
  }
}

Released Flags::released_by(const Access& access, unsigned thread, const std::optional<HeldLocks::Lock>& unlocked) {
  Released released = order_.released_by(thread, access.form());
  if (released.to_block.empty()) return released;
  const Address address = access.address(thread);
  const bool are_same = released.to_device.is_same_as(released.to_block);
  const auto add = [&](Subject subject, Address at, std::uint64_t time) {
    released.to_block = order_.with_entry(subject, thread, time, released.to_block, {}, at);
    if (released.to_device.empty()) return;
    released.to_device =
        are_same ? released.to_block : order_.with_entry(subject, thread, time, released.to_device, {}, at);
  };

  // Whoever sees the write comes after the write itself, although the fence came before it.
  for (Address word = address & ~Address{3}; is_recorded_ && word < address + access.form().bytes(); word += 4)
    add(Subject::flag_written, word, order_.now());
  // Nothing was released before the first holder of a lock, so its missing fence shows only to the next.
  if (unlocked && (device_lock_ ? unlocked->unfenced_for_device : unlocked->unfenced_for_block) != 0) {
    device_.has_unfenced_lock = true;
    add(Subject::lock_taken, address, unlocked->taken);
    add(Subject::unfenced_for_block, address, unlocked->unfenced_for_block);
    add(Subject::unfenced_for_device, address, unlocked->unfenced_for_device);
  }
  return released;
}

void Flags::release(const Access& access, unsigned thread, const std::optional<HeldLocks::Lock>& unlocked) {
  const Released released = released_by(access, thread, unlocked);
  const std::uint64_t writer = clock_key::of(block_.index, Subject::thread, thread);
  const auto add = [&](Flag& flag, const VectorClock& clock) {
    flag.released |= clock;
    flag.last_writer = writer;
    flag.is_lock |= unlocked.has_value();
  };
  for (unsigned byte = 0; byte < access.form().bytes(); byte += device_.granule) {
    const Address at = access.address(thread) + byte;
    if (access.form().action == Action::writes) replace(at, writer);
    if (released.to_block.empty()) continue;
    Flag* const far = device_lock_ ? &device_.by_address[device_key(block_, at)] : nullptr;
    if (far != nullptr) {
      add(*far, released.to_device);
      order_.note_publication();
      if (!device_.has_block_scope) continue;
    }
    Flag* near = in_block(at, far);
    if (near == nullptr) near = &by_address_[at];
    add(*near, released.to_block);
    if (far != nullptr) near->replacements = far->replacements;
  }
}

// A thread's store does not undo its own release.
void Flags::replace(Address at, std::uint64_t writer) {
  Flag* const far = on_device(at);
  if (far != nullptr && far->last_writer != writer) *far = {.replacements = far->replacements + 1};
  if (const Flag* near = in_block(at, far); near != nullptr && near->last_writer != writer) by_address_.erase(at);
}

LaneMask Flags::unfenced_under_lock(const Moment& earlier, LaneMask lanes, unsigned thread) const {
  const Subject scope = earlier.block == block_.index ? Subject::unfenced_for_block : Subject::unfenced_for_device;
  LaneMask found = 0;
  for (const HeldLocks::Lock& lock : locks_.of(thread)) {
    for (const unsigned lane : SetBits{lanes}) {
      const auto reaches_access = [&](Subject subject) {
        const std::uint64_t key = clock_key::of(earlier.block, subject, block_.first_thread(earlier.warp) + lane);
        return order_.knows(thread, earlier.block, {key, earlier.time, lock.address});
      };
      if (reaches_access(scope) && !reaches_access(Subject::lock_taken)) found |= LaneMask{1} << lane;
    }
  }
  return found;
}

}  // namespace warpsim::sim
