#include "sim/check/copies_in_flight.h"

namespace warpsim::sim {

void CopiesInFlight::clear() {
  if (std::exchange(count_, 0) == 0) return;
  for (Queue& queue : queues_) queue.copies.clear();
  std::ranges::fill(targets_, 0);
}

void CopiesInFlight::add(const Access& access, std::uint64_t skew, Stamp stamp) {
  queues_.resize(block_.thread_count);
  targets_.resize(block_.memory.shared_bytes() / 4);
  access.threads.for_each([&](unsigned thread) {
    const auto offset = static_cast<std::uint32_t>(access.offset(thread));
    const auto word = static_cast<std::uint32_t>((skew + offset) / 4);
    std::fill_n(&targets_[word], access.form().bytes() / 4, stamp + layout_.by_thread(thread));
    queues_[thread].copies.push_back(
        {&access.step, &access.region, offset, word, layout_.user_call(stamp), queues_[thread].groups});
    ++count_;
  });
}

void CopiesInFlight::check(const Access& access, std::uint64_t skew, Stamp stamp, RaceJudge& judge) const {
  access.threads.for_each([&](unsigned thread) {
    const Stamp* first = &targets_[(skew + access.offset(thread)) / 4];
    const Stamp* last = first + (access.form().bytes() + 3) / 4;
    const Stamp* copy = std::find_if(first, last, [](Stamp target) { return target != 0; });
    if (copy != last) judge.report_copy_in_flight(*copy, stamp, access, thread);
  });
}

void CopiesInFlight::commit(const ThreadSet& threads) {
  if (!queues_.empty()) threads.for_each([&](unsigned thread) { ++queues_[thread].groups; });
}

std::optional<CopiesInFlight::Copy> CopiesInFlight::take_finished(unsigned thread, unsigned groups_left) {
  Queue& queue = queues_[thread];
  if (queue.copies.empty() || queue.copies.front().group + groups_left >= queue.groups) return std::nullopt;
  const Copy copy = queue.copies.front();
  queue.copies.pop_front();
  --count_;
  std::fill_n(&targets_[copy.first_word], copy.step->access.bytes() / 4, 0);
  return copy;
}

}  // namespace warpsim::sim
