#include "sim/exec/memory/access.h"

#include "sim/exec/memory/wrapped_index.h"

namespace warpsim::sim {
namespace {

[[noreturn]] void stop_at_fault(const Step& step, unsigned thread, Block& block, Located at, Address address,
                                unsigned bytes) {
  Finding fault = block.finding(FindingKind::out_of_bounds, Cause::wild_address, {block.site(step, thread)});
  fault.number = address;
  // An index that has wrapped may reach as far as the window of another allocation, live or freed.
  if (at.region == nullptr || (at.region->space == isa::Space::global && !at.region->holds(at.offset, bytes))) {
    if (const std::optional<WrappedIndex> index = find_wrapped_index(step, thread, block))
      fault.operands = {index->exact, index->as_used};
  }
  if (at.region == nullptr) {
    if (block.memory.local_is_full()) {
      fault.kind = FindingKind::trap;
      fault.cause = Cause::call_overflow;
      fault.number = block.warps[block.warp_of(thread)].top().frame.depth;
    }
    block.stop(std::move(fault));
  }
  fault.place = place_in(*at.region, at.offset, bytes, std::max<unsigned>(step.access.element_bytes, 1));
  if (at.region->space == isa::Space::global && at.region->allocation->freed) {
    fault.cause = Cause::freed_allocation;
  } else if (!at.region->holds(at.offset, bytes)) {
    fault.cause = Cause::outside_allocation;
  } else if (!permits(*at.region, step.access)) {
    fault.cause = Cause::read_only;
  } else {
    fault.kind = FindingKind::misaligned;
    fault.cause = Cause::off_alignment;
    fault.number = bytes;
  }
  block.stop(std::move(fault));
}

}  // namespace

Located locate_checked(const Step& step, unsigned thread, Block& block, isa::Space space, Address at, unsigned bytes) {
  const Located found = block.memory.locate(space, at);
  const bool may_write = step.kind == Step::Kind::memory;
  if (found.region == nullptr || !found.region->holds(found.offset, bytes) || at % bytes != 0 ||
      !permits(*found.region, may_write ? step.access : AccessForm{.action = Action::reads})) {
    stop_at_fault(step, thread, block, found, at, bytes);
  }
  return found;
}

Located locate_range(const Step& step, unsigned thread, Block& block, const ByteRange& range) {
  const auto [region, offset] = block.memory.locate(range.space, range.start);
  const bool is_freed = region != nullptr && region->allocation != nullptr && region->allocation->freed;
  const bool fits = region != nullptr && !is_freed && region->holds(offset, range.bytes);
  if (fits && range.start % range.alignment == 0) return {region, offset};

  Finding fault = block.finding(FindingKind::out_of_bounds, Cause::wild_address, {block.site(step, thread)});
  fault.sites[0].action = range.action;
  fault.number = fits ? range.alignment : range.start;
  if (region != nullptr) {
    fault.kind = fits ? FindingKind::misaligned : FindingKind::out_of_bounds;
    fault.cause = fits ? Cause::off_alignment : is_freed ? Cause::freed_allocation : Cause::outside_allocation;
    // Of a range that only ends outside, the first byte that is.
    const std::uint64_t inside =
        fault.cause == Cause::outside_allocation && offset < region->size ? region->size - offset : 0;
    fault.place = place_in(*region, offset + inside, range.bytes - inside, 1);
  }
  block.stop(std::move(fault));
}

void access_with_new_pattern(const Step& step, const ThreadSet& threads, Block& block, Transfer transfer) {
  AddressPattern& pattern = block.memory.spare_pattern();
  block.scans.make(pattern, step, threads, block.registers());
  pattern.scans = 0;  // Its count must not be taken for that of the step's own pattern.
  if (!try_access(step, threads, pattern, block, transfer)) access_lane_by_lane(step, threads, block, transfer);
}

void access_lane_by_lane(const Step& step, const ThreadSet& threads, Block& block, Transfer transfer) {
  constexpr std::uint64_t reach = std::uint64_t{1} << 30;
  struct Lane {
    const Region* region;
    std::uint64_t origin;
    unsigned thread;
  };
  std::array<Lane, hardware::threads_per_block> lanes;
  alignas(64) std::array<std::int32_t, hardware::threads_per_block> offsets;
  auto end = lanes.begin();
  threads.for_each([&](unsigned thread) {
    const auto [region, offset] = locate_checked(step, thread, block, step.access.space,
                                                 address_in(step, block.registers(), thread), step.access.bytes());
    offsets[thread] = offset % reach + thread * region->thread_stride;
    *end++ = {region, offset - offset % reach, thread};
  });
  const auto key = [](const Lane& lane) { return std::pair(lane.region->base, lane.origin); };
  std::ranges::sort(lanes.begin(), end, {}, key);
  for (auto first = lanes.begin(); first != end;) {
    ThreadSet batch;
    auto after = first;
    for (; after != end && key(*after) == key(*first); ++after) batch.insert(after->thread);
    Access access(step, *first->region, batch, first->origin, offsets.data());
    access.is_first = first == lanes.begin();
    access.is_last = after == end;
    access.idle_offsets_valid = false;
    transfer(access, block);
    first = after;
  }
}

}  // namespace warpsim::sim
