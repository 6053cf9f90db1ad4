#include "frontend/debugger/model/checkpoints.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace warpsim::debugger {
namespace {

using WallClock = std::chrono::steady_clock;

constexpr std::uint64_t instructions_between = 16384, most_checkpoints = 20, most_kibibytes = 128 << 10;
/// Taking checkpoints, and weighing them, may each cost about this share of the time.
constexpr int share_of_time = 16;

std::int64_t kibibytes_of(pid_t process, std::string_view field) {
  std::ifstream file(fmt::format("/proc/{}/smaps_rollup", process));
  std::int64_t count = 0;
  for (std::string word; file >> word;) {
    if (word == field) file >> count;
  }
  return count;
}

/// Returns 0 in the child, which lives only as long as its parent, and leaves Ctrl-C to that.
pid_t fork_quietly() {
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_IGN);
  return 0;
}

}  // namespace

void Checkpoints::clear() {
  while (!kept_.empty()) drop(kept_.begin());
  blocks_.clear();
  instructions_ = 0;
}

void Checkpoints::drop(std::list<Checkpoint>::iterator checkpoint) {
  kill(checkpoint->process, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(checkpoint->process, nullptr, 0));
  kept_.erase(checkpoint);
}

void Checkpoints::on_block_start(const sim::BlockView& block) {
  blocks_[block.index()] = &block;
  next_->on_block_start(block);
}

void Checkpoints::on_block_end(const sim::BlockView& block) {
  next_->on_block_end(block);
  blocks_.erase(block.index());
}

void Checkpoints::before_instruction(const sim::WarpEvent& event) {
  if (++instructions_ % instructions_between == 0 && are_wanted && !is_in_fork() && WallClock::now() >= next_allowed_)
    take();
  next_->before_instruction(event);
}

// If the system has no room for one, going back only takes longer.
void Checkpoints::take() {
  const WallClock::time_point start = WallClock::now();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  support::Descriptor ours(ends[0]), theirs(ends[1]);
  const pid_t child = fork_quietly();
  if (child == 0) return sleep(Wire(std::move(theirs)));
  if (child > 0) kept_.push_back({instructions_, child, Wire(std::move(ours))});
  next_allowed_ = start + share_of_time * (WallClock::now() - start);
  thin_out();
}

void Checkpoints::sleep(Wire wire) {
  try {
    while (true) {
      const auto instruction = wire.receive().take<std::uint64_t>();
      const pid_t child = fork_quietly();
      if (child == 0) {
        next_ = &transmitter_.emplace(wire_.emplace(std::move(wire)), instruction - instructions_, blocks_);
        return;
      }
      int status = 0;
      if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) _exit(1);
      wire.send();
    }
  } catch (const Wire::Broken&) {
    _exit(0);
  }
}

void Checkpoints::thin_out() {
  if (kept_.size() > most_checkpoints) {
    const auto gap_for_its_age = [&](std::list<Checkpoint>::iterator at) {
      return static_cast<double>(std::next(at)->instruction - std::prev(at)->instruction) /
             static_cast<double>(instructions_ - at->instruction);
    };
    auto least = std::next(kept_.begin());
    for (auto at = least; std::next(at) != kept_.end(); ++at) {
      if (gap_for_its_age(at) < gap_for_its_age(least)) least = at;
    }
    drop(least);
  }
  const WallClock::time_point start = WallClock::now();
  if (start < next_weighing_) return;
  // A page that several processes share counts a part for each, so the sum is exact.
  const auto extra_kibibytes = [&] {
    std::int64_t sum = kibibytes_of(getpid(), "Pss_Anon:") - kibibytes_of(getpid(), "Anonymous:");
    for (const Checkpoint& checkpoint : kept_) sum += kibibytes_of(checkpoint.process, "Pss_Anon:");
    return sum;
  };
  while (kept_.size() > 1 && std::cmp_greater(extra_kibibytes(), most_kibibytes)) drop(kept_.begin());
  next_weighing_ = start + share_of_time * (WallClock::now() - start);
}

void Checkpoints::replay(std::uint64_t instruction, const isa::Module& module, sim::Observer& observer) {
  Wire& wire = std::find_if(kept_.rbegin(), kept_.rend(), [&](const Checkpoint& each) {
                 return each.instruction <= instruction;
               })->wire;
  wire.put(instruction).send();
  try {
    receive_events(wire, module, observer);
  } catch (...) {
    // The checkpoint says when the fork that replayed has gone.
    wire.receive();
    throw;
  }
}

}  // namespace warpsim::debugger
