#include "sim/run/grid.h"

#include <condition_variable>
#include <deque>

#include "sim/default_arithmetic.h"
#include "sim/run/block_order.h"
#include "sim/run/deadlock.h"
#include "sim/run/resident.h"
#include "sim/run/warp_state.h"
#include "sim/workers.h"

namespace warpsim::sim {
namespace {

using Outcome = Interpreter::Outcome;

constexpr std::uint64_t largest_batch = 256;

/// Positions in the order of starting.
struct Batch {
  std::uint64_t begin = 0, end = 0;
};

/// Hands out clusters to the workers. In a plain launch each is one block.
class Grid {
 public:
  Grid(LaunchContext& context, const std::function<void(Interpreter&)>& equip)
      : context_(context),
        equip_(equip),
        clusters_(context.clusters.count()),
        order_(clusters_, context.resident_clusters, context.options.seed),
        host_wait_(context.options) {}

  void work() {
    const DefaultArithmetic arithmetic;
    context_.warming.share();
    Resident* own = nullptr;  // Kept from batch to batch, since its registers are in this worker's cache.
    std::unique_lock lock(mutex_);
    try {
      for (bool has_finished = false; !is_over();) {
        if (!parked_.empty() && (has_finished || !can_start()) && !all_spin()) {
          has_finished = false;
          resume(lock);
        } else if (can_start()) {
          has_finished = start_batch(lock, own);
        } else if (busy_ == 0) {
          seek_deadlock();
        } else {
          changed_.wait(lock);
        }
      }
    } catch (...) {
      if (!lock) lock.lock();
      stop_from(0);
      changed_.notify_all();
      throw;
    }
    changed_.notify_all();
  }

  LaunchResult result() {
    LaunchResult result;
    for (const auto& resident : residents_) {
      for (Resident::Member& member : resident->members()) {
        member.interpreter.add_to(result.stats);
        member.interpreter.block().findings.move_to(result.findings);
      }
    }
    if (!stuck_.empty()) fault_ = explain_deadlock();
    if (fault_) {
      result.end = LaunchResult::End::stopped_by_finding;
      result.findings.push_back(std::move(*fault_));
    } else if (finished_ != clusters_) {
      result.end = LaunchResult::End::interrupted;
      for (const Parked& block : parked_blocks()) list_warps(block.member->interpreter, result.running_warps);
    }
    merge_findings(result.findings);
    return result;
  }

 private:
  struct Parked {
    Resident* resident;
    Resident::Member* member;
  };

  std::vector<Parked> parked_blocks() const {
    std::vector<Parked> blocks;
    for (Resident* resident : parked_) {
      for (Resident::Member* member : resident->running()) blocks.push_back({resident, member});
    }
    return blocks;
  }

  bool is_over() const { return finished_ == clusters_ || context_.stop_position != ~std::uint64_t{0}; }
  // A block that a worker has claimed counts as resident, so that it is sure of a place.
  bool can_start() const {
    return !returned_.empty() || (claimed_ < clusters_ && claimed_ - finished_ < context_.resident_clusters);
  }
  bool all_spin() const { return spins_in_a_row_ >= parked_.size() && !can_start(); }
  void stop_from(std::uint64_t position) { context_.stop_position = std::min(context_.stop_position.load(), position); }

  Batch claim() {
    if (!returned_.empty()) {
      const Batch batch = returned_.front();
      returned_.pop_front();
      return batch;
    }
    const std::uint64_t share = std::min((clusters_ - claimed_) / 4, context_.resident_clusters) / context_.workers;
    // Batches start small, since nothing is known yet of how long a block takes.
    const std::uint64_t size =
        std::min({share, claimed_ / 8, largest_batch, context_.resident_clusters - (claimed_ - finished_)});
    const std::uint64_t begin = claimed_;
    return {begin, claimed_ += std::max<std::uint64_t>(size, 1)};
  }

  /// True if every block of the batch has finished.
  bool start_batch(std::unique_lock<std::mutex>& lock, Resident*& own) {
    Batch batch = claim();
    if (own == nullptr && !idle_.empty()) {
      own = idle_.back();
      idle_.pop_back();
    }
    ++busy_;
    lock.unlock();
    if (own == nullptr) own = &new_resident();
    Resident& resident = *own;
    Outcome outcome = Outcome::finished;
    std::uint64_t finished = 0;
    for (; batch.begin != batch.end && outcome == Outcome::finished; ++batch.begin) {
      resident.start(order_[batch.begin], batch.begin);
      outcome = resident.run(get_probe_);
      finished += outcome == Outcome::finished ? 1 : 0;
    }
    resident.settle_sums();
    lock.lock();
    --busy_;
    if (batch.begin != batch.end) returned_.push_back(batch);
    count_finished(finished);
    if (outcome != Outcome::finished) settle(*std::exchange(own, nullptr), outcome);
    return outcome == Outcome::finished;
  }

  Resident& new_resident() {
    auto resident = std::make_unique<Resident>(context_, equip_);
    const std::scoped_lock lock(mutex_);
    return *residents_.emplace_back(std::move(resident));
  }

  void resume(std::unique_lock<std::mutex>& lock) {
    Resident& resident = *parked_.front();
    parked_.pop_front();
    ++busy_;
    lock.unlock();
    const Outcome outcome = resident.run(get_probe_);
    resident.settle_sums();
    lock.lock();
    --busy_;
    settle(resident, outcome);
  }

  const RepetitionProbe& probe() {
    std::call_once(probe_made_, [&] { probe_.emplace(context_.program); });
    return *probe_;
  }

  void count_finished(std::uint64_t count) {
    if (count == 0) return;
    if (context_.options.progress != nullptr)
      context_.options.progress->finished_blocks = (finished_ + count) * context_.clusters.size();
    finished_ += count;
    changed_.notify_all();
    spins_in_a_row_ = 0;
  }

  void settle(Resident& resident, Outcome outcome) {
    Interpreter& interpreter = resident.last().interpreter;
    changed_.notify_all();
    if (!resident.spins) host_wait_.end();
    if (outcome == Outcome::finished) {
      idle_.push_back(&resident);
      return count_finished(1);
    }
    parked_.push_back(&resident);
    spins_in_a_row_ = resident.spins ? spins_in_a_row_ + 1 : 0;
    if (outcome == Outcome::paused || outcome == Outcome::gave_way || interpreter.position() >= context_.stop_position)
      return;
    // Earlier blocks go on, so that the fault that is reported does not depend on the number of threads.
    stop_from(interpreter.position());
    fault_ = std::move(interpreter.block().fault);
    stuck_.clear();
    if (outcome == Outcome::all_waiting) stuck_.push_back({&resident.last().suspect});
  }

  /// Nothing else runs now. It is a deadlock if the blocks are stuck, and neither the host nor time can free them.
  void seek_deadlock() {
    spins_in_a_row_ = 0;
    if (!probe().reads_clock() && some_block_is_freed()) return;
    std::vector<StuckBlock> stuck = stuck_blocks();
    if (stuck.empty() || awaits_host(stuck)) return;
    if (probe().reads_clock()) {
      if (time_brings_progress()) return;
      const std::uint64_t news = news_of_all();
      stuck = stuck_blocks();
      if (stuck.empty() || news_of_all() != news) return;
    }
    stuck_ = std::move(stuck);
    std::ranges::sort(stuck_, {}, [](const StuckBlock& block) { return block.interpreter().block().index; });
    stop_from(~std::uint64_t{0} - 1);
  }

  /// At a barrier of the whole grid all blocks spin once in every round, and the last to arrive has freed the others.
  bool some_block_is_freed() {
    for (const Parked& block : parked_blocks()) {
      const RepetitionProbe::Verdict verdict = probe().confirm(block.member->suspect);
      if (verdict.repeats) continue;
      acquit(block, verdict.outcome);
      return true;
    }
    return false;
  }

  /// All the blocks, if each repeats and none changes what another reads. Otherwise none.
  std::vector<StuckBlock> stuck_blocks() {
    std::vector<StuckBlock> stuck;
    constexpr std::size_t several = ~std::size_t{0};
    std::unordered_map<const std::byte*, std::size_t> readers, writers;
    const auto note = [&](auto& users, const std::unordered_set<const std::byte*>& bytes) {
      for (const std::byte* at : bytes) {
        if (const auto [user, is_new] = users.try_emplace(at, stuck.size()); !is_new) user->second = several;
      }
    };
    for (const Parked& block : parked_blocks()) {
      Resident::Member& member = *block.member;
      const std::uint64_t rounds = block.resident->barrier_rounds();
      std::optional<Journal> journal(member.interpreter.block());
      RepetitionProbe::Verdict verdict = probe().run(member.suspect, 2 * member.probe_rounds);
      journal->flush();
      note(readers, verdict.reads.global);
      note(writers, journal->changed);
      journal.reset();
      // A block that completes a round of its cluster's barrier has freed the others.
      if (!verdict.repeats || (context_.clusters.size() > 1 && block.resident->barrier_rounds() != rounds)) {
        acquit(block, verdict.outcome);
        return {};
      }
      stuck.push_back({&member.suspect, std::move(verdict.reads)});
    }
    for (const auto& [at, writer] : writers) {
      const auto reader = readers.find(at);
      if (reader != readers.end() && (reader->second != writer || writer == several)) return {};
    }
    return stuck;
  }

  /// For a parked block that was taken to spin, and has moved on.
  void acquit(const Parked& block, Outcome outcome) {
    Resident& resident = *block.resident;
    parked_.erase(std::ranges::find(parked_, &resident));
    resident.spins = false;
    settle(resident, resident.note(*block.member, outcome));
  }

  /// Meanwhile the blocks' clocks keep real time, so that a wait with a time-out gives the host as long as on a GPU.
  bool awaits_host(const std::vector<StuckBlock>& stuck) {
    HostPoll poll = HostPoll::none;
    for (const StuckBlock& block : stuck) poll = std::max(poll, block.reads.host);
    const std::optional<std::uint64_t> nanoseconds = host_wait_.wait(poll);
    for (const Parked& block : parked_blocks()) block.member->interpreter.block().clock += nanoseconds.value_or(0);
    return nanoseconds.has_value();
  }

  /// Lets months pass. All clocks leap together, and only a little further each time, so that the shortest wait ends
  /// first: others may be time-outs that wait for it. The leaps' low bits vary too, since a kernel may keep only those.
  bool time_brings_progress() {
    constexpr std::uint64_t hour = 3'600'000'000'000, last_leap = std::uint64_t{1} << 52;
    bool has_progress = false;
    for (std::uint64_t leap = 1024; leap < last_leap && !has_progress; leap += leap < hour ? leap / 3 : 3 * leap + 1) {
      for (const Parked& block : parked_blocks()) {
        const RepetitionProbe::Verdict verdict = probe().leap(block.member->suspect, leap);
        if (!verdict.repeats) acquit(block, verdict.outcome);
        has_progress |= !verdict.repeats;
      }
    }
    return has_progress;
  }

  std::uint64_t news_of_all() const {
    std::uint64_t news = 0;
    for (const Parked& block : parked_blocks()) news += block.member->suspect.clock_watch->news();
    return news;
  }

  Finding explain_deadlock() {
    Finding deadlock = describe_deadlock(stuck_, (clusters_ - claimed_) * context_.clusters.size());
    stuck_.front().interpreter().block().findings.announce(deadlock);
    if (deadlock.other_model_finishes) return deadlock;
    deadlock.other_model_finishes = finishes_independently(stuck_, probe());
    const bool may_wait_for_grid = deadlock.cause == Cause::not_resident && !deadlock.other_model_finishes.has_value();
    if (deadlock.other_model_finishes.value_or(true) && !may_wait_for_grid) deadlock.cause = Cause::starved_lanes;
    return deadlock;
  }

  static void list_warps(Interpreter& interpreter, std::vector<WarpState>& states) {
    const Block& block = interpreter.block();
    for (unsigned warp = 0; warp < block.warps.size(); ++warp) {
      if (block.warps[warp].live() != 0) states.push_back(describe_warp(block, interpreter.barriers(), warp));
    }
  }

  LaunchContext& context_;
  const std::function<void(Interpreter&)>& equip_;
  const std::uint64_t clusters_;
  const BlockOrder order_;
  HostWait host_wait_;
  std::once_flag probe_made_;
  std::optional<RepetitionProbe> probe_;
  const Resident::GetProbe get_probe_ = [this]() -> const RepetitionProbe& { return probe(); };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t claimed_ = 0, finished_ = 0;
  std::size_t busy_ = 0, spins_in_a_row_ = 0;
  std::deque<Batch> returned_;  // Claimed, but left when an earlier block of the batch gave way.
  std::vector<std::unique_ptr<Resident>> residents_;
  std::vector<Resident*> idle_;
  std::deque<Resident*> parked_;
  std::optional<Finding> fault_;
  std::vector<StuckBlock> stuck_;
};

}  // namespace

LaunchResult run_grid(LaunchContext& context, const std::function<void(Interpreter&)>& equip) {
  Grid grid(context, equip);
  run_workers(context.workers, [&] { grid.work(); });
  return grid.result();
}

}  // namespace warpsim::sim
