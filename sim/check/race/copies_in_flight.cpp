#include "sim/check/race/copies_in_flight.h"

#include <utility>

namespace warpsim::sim {

using clock_key::Subject;

void CopiesInFlight::clear() {
  if (empty()) return;
  queues_.clear();
  std::ranges::fill(targets_, 0);
  sources_.clear();
  spans_.clear();
  queued_ = 0;
  has_tracked_ = false;
}

std::span<Stamp> CopiesInFlight::targets_at(const Region& region, std::uint64_t offset, unsigned bytes) {
  const auto start = static_cast<std::uint64_t>(region.bytes - block_.memory.shared()[0].bytes);
  return std::span(targets_).subspan((start + offset) / 4, (bytes + 3) / 4);
}

void CopiesInFlight::add(const Access& access, Stamp stamp) {
  if (empty()) spans_.clear();
  queues_.resize(block_.thread_count);
  targets_.resize(block_.memory.shared_bytes() / 4);
  const unsigned bytes = access.form().bytes();
  if (access.form().writes()) {
    // Copies that nobody waits for must not pile up. The whole of shared memory stands in for the oldest.
    constexpr std::size_t most_spans = 64;
    if (spans_.size() == most_spans) spans_ = {{nullptr, 0, 0, order_.now(), ~0U}};
    spans_.push_back({&access.region, access.begin, access.end, order_.now(), access.threads.size()});
  }
  access.threads.for_each([&](unsigned thread) {
    const Operand operand{stamp + stamps_.by_thread(thread), &access.region, access.offset(thread),
                          queues_[thread].groups};
    queues_[thread].operands.push_back(operand);
    ++queued_;
    if (access.form().writes()) {
      std::ranges::fill(targets_at(access.region, operand.offset, bytes), operand.stamp);
    } else {
      const Address at = access.address(thread);
      sources_.emplace(at / piece_bytes, Source{operand.stamp, at, at + bytes});
    }
  });
}

bool CopiesInFlight::is_pending_for(Stamp copy, unsigned thread) const {
  if (!has_tracked_) return true;
  if (stamps_.time(copy) <= order_.copies_floor(block_.warp_of(thread))) return false;
  const unsigned owner = stamps_.thread(copy);
  const auto has_ended = [&](Subject subject, unsigned index) {
    return order_.knows(thread, block_.index, {clock_key::of(block_.index, subject, index), stamps_.time(copy)});
  };
  return !has_ended(Subject::copies_of_warp, block_.warp_of(owner)) && !has_ended(Subject::copies_of_thread, owner);
}

bool CopiesInFlight::may_touch_target(const Access& access) {
  std::erase_if(spans_, [&](const Span& span) { return span.copies == 0 || span.time <= order_.copies_floor(); });
  std::uint64_t seen_by_all = ~std::uint64_t{0};
  block_.for_each_warp(
      access.threads, [&](unsigned warp, LaneMask) { seen_by_all = std::min(seen_by_all, order_.copies_floor(warp)); });
  return std::ranges::any_of(spans_, [&](const Span& span) {
    if (span.time <= seen_by_all) return false;
    return span.region == nullptr ||
           (span.region == &access.region && span.begin < access.end && access.begin < span.end);
  });
}

void CopiesInFlight::check(const Access& access, Stamp stamp) {
  if (access.region.space != isa::Space::shared) {
    if (access.form().writes() && !sources_.empty())
      access.threads.for_each([&](unsigned thread) { check_sources(access, stamp, thread); });
    return;
  }
  if (!may_touch_target(access)) return;
  access.threads.for_each([&](unsigned thread) {
    Stamp previous = 0;
    for (const Stamp copy : targets_at(access.region, access.offset(thread), access.form().bytes())) {
      if (copy != 0 && copy != std::exchange(previous, copy) && is_pending_for(copy, thread))
        return judge_.report_copy_in_flight(copy, stamp, access, thread);
    }
  });
}

void CopiesInFlight::check(const BulkAccess& access, Stamp stamp) {
  Stamp previous = 0;
  for (const Piece& piece : access.pieces) {
    for (const Stamp copy : targets_at(access.region, piece.offset, piece.bytes)) {
      if (copy == 0 || copy == std::exchange(previous, copy) || !is_pending_for(copy, access.thread)) continue;
      return judge_.report(Cause::async_copy, copy, stamp + stamps_.by_thread(access.thread), access.region,
                           static_cast<std::int64_t>(piece.offset), piece.bytes);
    }
  }
}

void CopiesInFlight::check_sources(const Access& access, Stamp stamp, unsigned thread) {
  const Address begin = access.address(thread), end = begin + access.form().bytes();
  for (Address piece = begin / piece_bytes; piece * piece_bytes < end; ++piece) {
    for (auto [entry, last] = sources_.equal_range(piece); entry != last; ++entry) {
      const Source& source = entry->second;
      if (source.begin < end && begin < source.end && is_pending_for(source.stamp, thread))
        judge_.report_copy_in_flight(source.stamp, stamp, access, thread);
    }
  }
}

void CopiesInFlight::commit(const ThreadSet& threads) {
  if (!queues_.empty()) threads.for_each([&](unsigned thread) { ++queues_[thread].groups; });
}

void CopiesInFlight::track(const ThreadSet& threads) {
  if (queued_ == 0) return;
  has_tracked_ = true;
  threads.for_each([&](unsigned thread) {
    Queue& queue = queues_[thread];
    for (const Operand& operand : queue.operands) {
      if (queue.tracked.empty() || queue.tracked.back().group != operand.group)
        queue.tracked.push_back({operand.group});
      queue.tracked.back().last_time = stamps_.time(operand.stamp);
    }
    queued_ -= queue.operands.size();
    queue.operands.clear();
  });
}

const CopiesInFlight::Operand* CopiesInFlight::next_finished(unsigned thread, unsigned groups_left) {
  Queue& queue = queues_[thread];
  const auto is_finished = [&](const auto& entries) {
    return !entries.empty() && entries.front().group + groups_left < queue.groups;
  };
  for (; is_finished(queue.tracked); queue.tracked.pop_front())
    order_.acquire(thread,
                   {.fenced = order_.with_entry(Subject::copies_of_thread, thread, queue.tracked.front().last_time)});
  return is_finished(queue.operands) ? &queue.operands.front() : nullptr;
}

void CopiesInFlight::await(const ThreadSet& threads, unsigned groups_left,
                           const std::function<void(const Access&, Stamp)>& record) {
  std::array<std::int32_t, hardware::threads_per_block> offsets{};
  for (ThreadSet left = threads; !left.empty();) {
    // The threads whose next operands one access has issued go together again.
    std::optional<Operand> leader;
    ThreadSet together;
    std::int32_t least = 0, most = 0;
    ThreadSet(left).for_each([&](unsigned thread) {
      const Operand* const operand = next_finished(thread, groups_left);
      if (operand == nullptr) return left.remove(thread / chunk_lanes, ChunkMask{1} << thread % chunk_lanes);
      const Stamp issued = operand->stamp - stamps_.by_thread(thread);
      if (!leader) leader = {issued, operand->region, operand->offset};
      const auto distance = static_cast<std::int64_t>(operand->offset - leader->offset);
      if (issued != leader->stamp || operand->region != leader->region || !std::in_range<std::int32_t>(distance))
        return;
      together.insert(thread);
      offsets[thread] = static_cast<std::int32_t>(distance);
      least = std::min(least, offsets[thread]);
      most = std::max(most, offsets[thread]);
      forget(*operand);
      queues_[thread].operands.pop_front();
    });
    if (!leader) return;
    queued_ -= together.size();
    Access again(stamps_.step(leader->stamp), *leader->region, together, leader->offset, offsets.data());
    again.begin = leader->offset + least;
    again.end = leader->offset + most + again.form().bytes();
    const auto span = std::ranges::find_if(
        spans_, [&](const Span& of) { return of.region == leader->region && of.time == stamps_.time(leader->stamp); });
    if (span != spans_.end()) span->copies -= std::min(span->copies, together.size());
    record(again, leader->stamp);
  }
}

void CopiesInFlight::forget(const Operand& operand) {
  if (operand.region->space == isa::Space::shared) {
    const unsigned bytes = stamps_.step(operand.stamp).access.bytes();
    std::ranges::replace(targets_at(*operand.region, operand.offset, bytes), operand.stamp, Stamp{0});
    return;
  }
  const auto [first, last] = sources_.equal_range((operand.region->base + operand.offset) / piece_bytes);
  sources_.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second.stamp == operand.stamp; }));
}

}  // namespace warpsim::sim
