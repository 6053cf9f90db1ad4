#include "sim/run/host_wait.h"

#include <thread>
#include <utility>

#include "sim/memory/global_memory.h"

namespace warpsim::sim {
namespace {

constexpr std::chrono::milliseconds pause{1};
/// Locks in managed memory are common, and a deadlock over one must still be found.
constexpr std::chrono::seconds unlikely_hosts_chance{3};

}  // namespace

HostPoll host_poll_of(const Access& access) {
  const Allocation* const allocation = access.region.allocation;
  const AccessForm& form = access.form();
  if (allocation == nullptr || allocation->owner != Allocation::Owner::mapped || form.action == Action::writes)
    return HostPoll::none;
  if (form.strength == AccessForm::Strength::plain) return HostPoll::unlikely;
  const isa::Instruction& instruction = *access.step.instruction;
  // Adding or or-ing zero is a customary way to read, and is written with no thought of its scope.
  const bool may_mean_host = form.strength == AccessForm::Strength::is_volatile || form.scope == isa::Scope::system ||
                             instruction.has(Modifier::add) || instruction.has(Modifier::or_);
  return may_mean_host ? HostPoll::likely : HostPoll::unlikely;
}

std::optional<std::uint64_t> HostWait::wait(HostPoll poll) {
  if (poll == HostPoll::none) return std::nullopt;
  if (!start_) start_ = last_ = Clock::now();
  if (poll == HostPoll::unlikely && last_ - *start_ > unlikely_hosts_chance) return std::nullopt;
  tell_progress(poll == HostPoll::likely);
  // A limit on the steps is there to end a wait soon, so then they are not spared.
  if (!options_.max_steps || poll == HostPoll::unlikely) std::this_thread::sleep_for(pause);
  const Clock::time_point before = std::exchange(last_, Clock::now());
  return std::chrono::nanoseconds(last_ - before).count();
}

void HostWait::end() {
  if (std::exchange(start_, std::nullopt)) tell_progress(false);
}

void HostWait::tell_progress(bool waits) const {
  if (options_.progress != nullptr) options_.progress->waits_for_host = waits;
}

}  // namespace warpsim::sim
