#include "sim/check/race/unit_history.h"

namespace warpsim::sim {
namespace {

using End = PastUse::End;
constexpr unsigned unit_bytes = ClusterState::unit_bytes, clearance_bits = 11;

std::uint16_t bytes_of_unit(std::uint64_t offset, std::uint64_t count) {
  return ((1U << std::min<std::uint64_t>(count, unit_bytes)) - 1) << offset % unit_bytes;
}

}  // namespace

void UnitHistory::start_block() {
  std::vector<std::vector<PastUse>>& units = cluster_.members[block_.rank].units;
  units.resize(block_.memory.shared_bytes() / unit_bytes);
  for (std::vector<PastUse>& uses : units) uses.clear();
  clearances_.assign(std::size_t{1} << clearance_bits, {});
}

std::vector<PastUse>* UnitHistory::units_of(const Region& region) {
  const unsigned rank = block_.rank_of(region);
  const std::byte* const first = block_.cluster.block(rank).memory.shared()[0].bytes;
  return cluster_.members[rank].units.data() + (region.bytes - first) / unit_bytes;
}

void UnitHistory::record(const Access& access, Stamp stamp) {
  const AccessForm& form = access.form();
  const bool is_async = form.role == AccessForm::Role::async_store;
  PastUse use{.end = is_async ? End::on_barrier : End::at_once,
              .is_atomic = form.strength == AccessForm::Strength::atomic,
              .is_remote = block_.rank_of(access.region) != block_.rank};
  std::vector<PastUse>* const units = units_of(access.region);
  // Neighbours that read the same bytes make one use.
  const bool may_share = !form.writes() && !use.is_remote;
  block_.for_each_warp(access.threads, [&](unsigned warp, LaneMask lanes) {
    const unsigned first = block_.first_thread(warp);
    while (lanes != 0) {
      const unsigned thread = first + std::countr_zero(lanes);
      use.visit = {stamp + stamps_.by_thread(first), 0};
      do {
        use.visit.lanes |= lanes & -lanes;
        lanes &= lanes - 1;
      } while (may_share && lanes != 0 && access.offsets[first + std::countr_zero(lanes)] == access.offsets[thread]);
      if (is_async) use.barrier = block_.source(access.step, access.step.sources.size() - 1, thread);
      const std::uint64_t offset = access.offset(thread);
      if (use.is_remote) peers_.note_guest(use, access.region, offset);
      use.bytes = bytes_of_unit(offset, form.bytes());
      for (std::uint64_t at = offset; at < offset + form.bytes(); at += unit_bytes)
        record_unit(units[at / unit_bytes], use, access.region, at - at % unit_bytes, is_async ? nullptr : &access);
    }
  });
}

void UnitHistory::record(const BulkAccess& access, Stamp stamp) {
  const AccessForm& form = access.step.access;
  PastUse use{.visit = judge_.visit_of(stamp + stamps_.by_thread(access.thread)),
              .barrier = access.barrier,
              .end = form.role == AccessForm::Role::product ? End::product
                     : access.barrier != 0                  ? End::on_barrier
                                                            : End::bulk_group,
              .is_atomic = form.strength == AccessForm::Strength::atomic,
              .is_remote = block_.rank_of(access.region) != block_.rank};
  if (use.is_remote) peers_.note_guest(use, access.region, access.pieces.front().offset);
  std::vector<PastUse>* const units = units_of(access.region);
  for (const Piece& piece : access.pieces) {
    // Writes cover whole units, so a piece that starts inside one only goes on from the piece before it.
    // A store with a mask may read a part of a unit.
    const std::uint64_t first = use.end == End::bulk_group ? piece.offset : round_up(piece.offset, unit_bytes);
    for (std::uint64_t at = first, end = piece.offset + piece.bytes; at < end; at = round_up(at + 1, unit_bytes)) {
      if (use.end == End::bulk_group) use.bytes = bytes_of_unit(at, end - at);
      record_unit(units[at / unit_bytes], use, access.region, at - at % unit_bytes, nullptr);
    }
  }
}

void UnitHistory::record_unit(std::vector<PastUse>& uses, const PastUse& use, const Region& region,
                              std::uint64_t offset, const Access* plain) {
  auto kept = uses.begin();
  for (PastUse& earlier : uses) {
    if (earlier.conflicts_with(use)) judge(earlier, use, region, offset, plain);
    replace(earlier, use);
    if (earlier.visit.lanes != 0) *kept++ = earlier;
  }
  uses.erase(kept, uses.end());
  uses.push_back(use);
}

void UnitHistory::replace(PastUse& earlier, const PastUse& use) const {
  Visit& visit = earlier.visit;
  if ((earlier.bytes & ~use.bytes) != 0) return;
  if (use.end != End::at_once && use.writes() && !use.is_atomic) visit.lanes = 0;
  if (earlier.end != use.end || earlier.writes() != use.writes() || earlier.is_atomic != use.is_atomic ||
      earlier.barrier != use.barrier || !stamps_.same_lease(visit.stamp, use.visit.stamp))
    return;
  const unsigned before = stamps_.thread(visit.stamp), now = stamps_.thread(use.visit.stamp);
  if (use.end == End::product) {
    if (before / hardware::threads_per_warpgroup == now / hardware::threads_per_warpgroup) visit.lanes = 0;
  } else if (before == now) {
    visit.lanes &= ~use.visit.lanes;
  }
}

// A product starts when all four warps have reached it. CuTe's tutorial counts on that: each thread waits for its own
// cp.async, and no barrier follows. CopiesInFlight reports a copy that nobody has waited for.
bool UnitHistory::is_copy_of_own_warpgroup(const PastUse& earlier, const PastUse& use) const {
  const auto warpgroup = [&](const PastUse& of) {
    return stamps_.thread(of.visit.stamp) / hardware::threads_per_warpgroup;
  };
  return earlier.end == End::at_once && use.end == End::product && !block_.context.options.checks.acquire &&
         stamps_.step(earlier.visit.stamp).access.role == AccessForm::Role::async_copy &&
         warpgroup(earlier) == warpgroup(use);
}

// The manual asks for the fence after reads and after cp.async too, but NVIDIA's own libraries leave those out.
bool UnitHistory::needs_proxy_fence(const PastUse& earlier, const PastUse& use) const {
  if (earlier.end != End::at_once || stamps_.step(use.visit.stamp).access.role == AccessForm::Role::async_store)
    return false;
  return block_.context.options.checks.acquire ||
         (earlier.writes() && stamps_.step(earlier.visit.stamp).access.role != AccessForm::Role::async_copy);
}

void UnitHistory::judge(const PastUse& earlier, const PastUse& use, const Region& region, std::uint64_t offset,
                        const Access* plain) {
  const unsigned common = earlier.bytes & use.bytes, byte = std::countr_zero(common);
  if (earlier.end == End::at_once && plain != nullptr) {
    if (!earlier.is_remote && !use.is_remote) return;
    const unsigned word = byte - byte % 4;
    const Stamp bytes = common >> word & Stamps::bytes;
    judge_.judge({earlier.visit.stamp + bytes, earlier.visit.lanes}, {use.visit.stamp + bytes, use.visit.lanes}, *plain,
                 static_cast<std::int64_t>(offset + word));
    return;
  }
  if ((earlier.is_atomic && use.is_atomic) || is_copy_of_own_warpgroup(earlier, use)) return;
  const bool needs_fence = needs_proxy_fence(earlier, use);
  for (const unsigned lane : SetBits{use.visit.lanes}) {
    LaneMask lanes = earlier.visit.lanes;
    if (const auto cause = cause_of_race(earlier, lanes, stamps_.thread(use.visit.stamp) + lane, needs_fence)) {
      judge_.report(*cause, earlier.visit.stamp + stamps_.by_thread(std::countr_zero(lanes)),
                    use.visit.stamp + stamps_.by_thread(lane), region, static_cast<std::int64_t>(offset + byte),
                    std::popcount(common));
    }
  }
}

std::optional<Cause> UnitHistory::cause_of_race(const PastUse& earlier, LaneMask& lanes, unsigned thread,
                                                bool needs_fence) {
  constexpr std::uint64_t odd = 0x9e37'79b9'7f4a'7c15;
  const Visit& visit = earlier.visit;
  Clearance& known = clearances_[((visit.stamp + thread) * odd + visit.lanes) * odd >> (64 - clearance_bits)];
  if (known.visit.stamp == visit.stamp && known.visit.lanes == visit.lanes && known.barrier == earlier.barrier &&
      known.thread == thread && known.is_fenced >= needs_fence && block_.context.options.shortcuts)
    return std::nullopt;

  if (earlier.end != End::at_once) {
    if (!work_.has_ended(earlier, thread)) return Cause::work_in_flight;
  } else {
    const Moment moment = judge_.moment_of(visit.stamp, block_.memory.shared()[0], 0);
    if ((lanes = order_.unordered(moment, visit.lanes, thread)) != 0) return Cause::work_starts_early;
    if (needs_fence && (lanes = fences_.unfenced(moment, visit.lanes, thread)) != 0) return Cause::no_proxy_fence;
  }
  known = {visit, earlier.barrier, static_cast<std::uint16_t>(thread), needs_fence};
  return std::nullopt;
}

}  // namespace warpsim::sim
