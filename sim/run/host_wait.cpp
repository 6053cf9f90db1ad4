#include "sim/run/host_wait.h"

#include <cstring>
#include <map>
#include <thread>
#include <utility>

#include "sim/memory/global_memory.h"

namespace warpsim::sim {
namespace {

constexpr std::chrono::milliseconds pause{1};
/// Locks in managed memory are common, and a deadlock over one must still be found.
constexpr std::chrono::seconds unlikely_hosts_chance{3};

class PollWatch final : public Monitor {
 public:
  explicit PollWatch(const Launch& launch) : launch_(launch) {}

  void before_access(const Access& access) override {
    if (host_poll_of(access) != HostPoll::likely || access.threads.empty()) return;
    const std::byte* const flag = access.bytes(access.threads.first());
    std::uint64_t value = 0;
    std::memcpy(&value, flag, std::min<std::size_t>(access.form().bytes(), sizeof value));
    Poll& last = polls_[access.step.site];
    last = {flag, value, last.flag == flag && last.value == value ? last.repeats + 1 : 1};
    constexpr std::uint64_t many = 64;
    if (last.repeats % many == 0) launch_.on_host_poll();
  }

 private:
  struct Poll {
    const std::byte* flag = nullptr;
    std::uint64_t value = 0, repeats = 0;
  };

  const Launch& launch_;
  std::map<std::uint32_t, Poll> polls_;  // By Step::site.
};

}  // namespace

std::unique_ptr<Monitor> make_poll_watch(const Launch& launch) { return std::make_unique<PollWatch>(launch); }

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
