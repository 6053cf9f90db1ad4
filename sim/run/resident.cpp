#include "sim/run/resident.h"

#include <algorithm>

namespace warpsim::sim {
namespace {

// In units of Interpreter::work.
constexpr std::uint64_t short_slice = 1 << 12, long_slice = 1 << 20;
constexpr std::uint64_t few_rounds = 16, work_per_probe_round = 256;
/// While barriers are getting arrivals, a probe would mostly be wasted. It is put off for so many slices.
constexpr unsigned most_unprobed_slices = 256;

}  // namespace

Resident::Resident(LaunchContext& context, const std::function<void(Interpreter&)>& equip) : context_(context) {
  for (unsigned rank = 0; rank < context.clusters.size(); ++rank) members_.emplace_back(context, cluster_);
  for (Member& member : members_) equip(member.interpreter);
}

void Resident::start(std::uint64_t index, std::uint64_t position) {
  cluster_.reset();
  running_.clear();
  for (Member& member : members_) {
    member.interpreter.start(context_.clusters.block_index(index, running_.size()), position);
    member.suspect.clock_watch.reset();
    member.probe_rounds = few_rounds;
    member.next_long_probe = 0;
    running_.push_back(&member);
  }
  if (const std::optional<std::uint64_t> seed = context_.options.seed) {
    const auto first = running_.begin() + static_cast<std::ptrdiff_t>((*seed + index) % running_.size());
    std::rotate(running_.begin(), first, running_.end());
  }
}

Resident::Outcome Resident::note(Member& member, Outcome outcome) {
  last_ = &member;
  if (cluster_.size() > 1) member.interpreter.block().pending_sums.settle();
  if (outcome != Outcome::finished) return outcome;
  std::erase(running_, &member);
  spins = false;
  return running_.empty() ? Outcome::finished : Outcome::paused;
}

void Resident::settle_sums() {
  for (Member& member : members_) member.interpreter.block().pending_sums.settle();
}

/// Gives each running block a turn, unless one has an outcome that ends the cluster's.
template <class Run>
Resident::Outcome Resident::take_turns(Run&& run) {
  Outcome all = Outcome::paused;
  for (std::size_t next = 0; next < running_.size();) {
    Member& member = *running_[next];
    const Outcome own = run(member), outcome = note(member, own);
    if (outcome != Outcome::paused && outcome != Outcome::gave_way) return outcome;
    if (outcome == Outcome::gave_way) all = outcome;
    if (own != Outcome::finished) ++next;
  }
  return all;
}

Resident::Outcome Resident::run_probe(const RepetitionProbe& probe, Member& member) {
  // Long cycles need long probes, which are made only as often as the block's work doubles.
  std::uint64_t rounds = member.probe_rounds;
  if (const std::uint64_t work = member.interpreter.work(); work >= member.next_long_probe) {
    rounds = std::max(rounds, work / work_per_probe_round);
    member.next_long_probe = 2 * work;
  }
  const RepetitionProbe::Verdict verdict = probe.run(member.suspect, rounds);
  spins &= verdict.repeats;
  member.probe_rounds = verdict.repeats ? rounds : few_rounds;
  return verdict.outcome;
}

Resident::Outcome Resident::run(const GetProbe& probe) {
  spins = false;
  unsigned unprobed = 0;
  for (std::uint64_t slice = short_slice; slice <= long_slice;) {
    const std::uint64_t events = cluster_.events();
    Outcome outcome = take_turns([&](Member& member) { return member.interpreter.run(slice); });
    if (outcome != Outcome::paused) return outcome;
    if (cluster_.events() != events && ++unprobed < most_unprobed_slices) {
      slice = short_slice;
      continue;
    }
    spins = true;
    outcome = take_turns([&](Member& member) { return run_probe(probe(), member); });
    spins &= outcome == Outcome::paused;
    if (spins || outcome != Outcome::paused || unprobed >= most_unprobed_slices) return outcome;
    slice *= 2;
  }
  return Outcome::paused;
}

}  // namespace warpsim::sim
