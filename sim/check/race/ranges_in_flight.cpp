#include "sim/check/race/ranges_in_flight.h"

namespace warpsim::sim {
namespace {

std::uint64_t end_of(const Piece& piece) { return piece.offset + piece.bytes; }

/// Sorts them, and joins those that touch.
std::vector<Piece> joined(std::span<const Piece> pieces) {
  std::vector<Piece> sorted(pieces.begin(), pieces.end()), result;
  std::ranges::sort(sorted, {}, &Piece::offset);
  for (const Piece& piece : sorted) {
    if (result.empty() || end_of(result.back()) < piece.offset) result.push_back({piece.offset});
    result.back().bytes = std::max<std::uint64_t>(result.back().bytes, end_of(piece) - result.back().offset);
  }
  return result;
}

}  // namespace

/// Visits the copies that would conflict with an access of that form, and that lie about those bytes.
template <class Visit>
void RangesInFlight::for_each_rival(const Region& region, const AccessForm& form, std::uint64_t begin,
                                    std::uint64_t end, Visit&& visit) {
  const auto found = by_region_.find(region.base);
  if (found == by_region_.end()) return;
  const auto visit_near = [&](const std::vector<Copy>& copies) {
    for (const Copy& copy : copies) {
      const bool are_atomic = copy.use.is_atomic && form.strength == AccessForm::Strength::atomic;
      if (!are_atomic && copy.pieces.front().offset < end && begin < end_of(copy.pieces.back())) visit(copy);
    }
  };
  visit_near(found->second.writes);
  if (form.writes()) visit_near(found->second.reads);
}

bool RangesInFlight::check_range(const Copy& copy, Stamp current, std::uint64_t offset, unsigned bytes) {
  const auto piece = std::ranges::upper_bound(copy.pieces, offset, {}, end_of);
  if (piece == copy.pieces.end() || piece->offset >= offset + bytes ||
      work_.has_ended(copy.use, stamps_.thread(current)))
    return false;
  const Visit& visit = copy.use.visit;
  judge_.report(Cause::work_in_flight, visit.stamp + stamps_.by_thread(std::countr_zero(visit.lanes)), current,
                *copy.region, static_cast<std::int64_t>(std::max(offset, piece->offset)),
                std::min(bytes, ClusterState::unit_bytes));
  return true;
}

void RangesInFlight::check(const Access& access, Stamp stamp) {
  for_each_rival(access.region, access.form(), access.begin, access.end, [&](const Copy& copy) {
    access.threads.for_each([&](unsigned thread) {
      check_range(copy, stamp + stamps_.by_thread(thread), access.offset(thread), access.form().bytes());
    });
  });
}

void RangesInFlight::check_and_add(const BulkAccess& access, Stamp stamp) {
  const AccessForm& form = access.step.access;
  stamp += stamps_.by_thread(access.thread);
  Copy added{{.visit = judge_.visit_of(stamp),
              .barrier = access.barrier,
              .end = access.barrier != 0 ? PastUse::End::on_barrier : PastUse::End::bulk_group,
              .is_atomic = form.strength == AccessForm::Strength::atomic},
             &access.region,
             joined(access.pieces)};
  for_each_rival(access.region, form, added.pieces.front().offset, end_of(added.pieces.back()), [&](const Copy& copy) {
    for (const Piece& piece : added.pieces) {
      if (check_range(copy, stamp, piece.offset, piece.bytes)) return;
    }
  });
  Copies& copies = by_region_[access.region.base];
  (form.writes() ? copies.writes : copies.reads).push_back(std::move(added));
}

}  // namespace warpsim::sim
