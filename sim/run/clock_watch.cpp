#include "sim/run/clock_watch.h"

#include <boost/container_hash/hash.hpp>
#include <string_view>

#include "sim/exec/effects.h"

namespace warpsim::sim {
namespace {

/// Forgetting is safe: it only makes more things news.
constexpr std::size_t most_remembered = 1 << 16;

std::size_t hash_of(std::span<const std::byte> bytes) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

ClockFlow::ClockFlow(const Program& program) : readers(program.values.size()) {
  for (const Segment& segment : program.segments) {
    // A reading from before the loop is as constant as any other value.
    if (!segment.in_cycle && segment.start.function == program.kernel) continue;
    for_each_step_of(segment, [&](const Step& step) {
      if (step.handler == effects::read_clock) readings.push_back(&step);
      for_each_read(step, [&](Value value) { readers[value].push_back(&step); });
    });
  }
}

// It counts as a journal, so that every write reaches memory at once, and freed memory stays readable.
ClockWatch::Attachment::Attachment(ClockWatch& watch, Block& block) : watch_(watch), block_(block) {
  ++block.journals;
  block.monitors.insert(block.monitors.begin(), &watch);
}

ClockWatch::Attachment::~Attachment() {
  watch_.last_write_.clear();
  std::erase(block_.monitors, &watch_);
  --block_.journals;
}

ClockWatch::ClockWatch(const ClockFlow& flow) : flow_(flow), is_timed_(flow.readers.size()) {
  for (const Step* reading : flow.readings) taint_results(*reading);
}

void ClockWatch::taint_results(const Step& step) {
  for (std::vector<const Step*> pending{&step}; !pending.empty();) {
    const Step& next = *pending.back();
    pending.pop_back();
    for (const Value result : next.results) {
      if (is_timed_[result]) continue;
      is_timed_[result] = true;
      pending.insert(pending.end(), flow_.readers[result].begin(), flow_.readers[result].end());
    }
  }
}

void ClockWatch::before_access(const Access& access) {
  note_last_write();
  const bool writes_time = access.region.space == isa::Space::local && follow_through_local_memory(access);
  if (!access.form().writes() || writes_time) return;
  access.threads.for_each(
      [&](unsigned thread) { last_write_.emplace_back(access.bytes(thread), access.form().bytes()); });
}

// Which variable a pointer names shows only while the kernel runs. One thread stands for all.
bool ClockWatch::follow_through_local_memory(const Access& access) {
  const Address first = access.address(access.threads.first());
  const bool writes_time =
      access.form().writes() && std::ranges::any_of(access.step.sources, [&](Value value) { return is_timed(value); });
  for (Address at = first; at != first + access.form().bytes(); ++at) {
    if (writes_time) timed_locals_.insert(at);
    if (timed_locals_.contains(at)) taint_results(access.step);
  }
  return writes_time;
}

void ClockWatch::note_last_write() {
  if (last_write_.empty()) return;
  std::size_t hash = 0;
  for (const std::span<const std::byte> bytes : last_write_) {
    boost::hash_combine(hash, bytes.data());
    boost::hash_combine(hash, hash_of(bytes));
  }
  last_write_.clear();
  note(hash);
}

void ClockWatch::note_state(std::span<const std::uint64_t> state) {
  note_last_write();
  note(hash_of(std::as_bytes(state)));
}

void ClockWatch::note(std::size_t hash) {
  if (seen_.size() == most_remembered) seen_.clear();
  if (seen_.insert(hash).second) ++news_;
}

}  // namespace warpsim::sim
