#pragma once

#include <algorithm>
#include <cstring>

#include "sim/block/block.h"

// From a memory step's address operands to checked offsets, for all the warps that run it at once.
namespace warpsim::sim {

/// Moves the data of an access.
using Transfer = void (*)(const Access& access, Block& block);

/// Checks lane by lane, stops the launch at the first fault, and makes one access per region.
void access_lane_by_lane(const Step& step, const ThreadSet& threads, Block& block, Transfer transfer);

/// Checks one access of `bytes` at `at` in `space`, and stops the launch if it is faulty.
Located locate_checked(const Step& step, unsigned thread, Block& block, isa::Space space, Address at, unsigned bytes);

inline Address address_in(const Step& step, std::byte* registers, unsigned thread) {
  const AccessForm& form = step.access;
  const unsigned chunk = thread / chunk_lanes, lane = thread % chunk_lanes;
  if (form.wide_address) return step.in[0].in<Address>(registers, chunk)[lane] + form.offset;
  const std::uint32_t index = step.in[0].in<std::uint32_t>(registers, chunk)[lane];
  const Address extended = form.signed_index ? static_cast<Address>(static_cast<std::int32_t>(index)) : index;
  return *step.in[1].in<Address>(registers, 0) + form.offset + (extended << form.index_shift);
}

inline bool permits(const Region& region, const AccessForm& form) {
  if (region.space == isa::Space::global) return !region.allocation->freed.load(std::memory_order_relaxed);
  return !form.writes() || region.space == isa::Space::shared || region.space == isa::Space::local;
}

/// Works out offsets for eight lanes at a time, and gathers over all chunks what is wrong with them and their shape.
class OffsetScan {
 public:
  /// Offsets stay below this, so that the top bit of a difference shows one that is out of range.
  static constexpr std::uint64_t reach = std::uint64_t{1} << 31;

  OffsetScan(std::uint32_t* offsets, unsigned bytes) : offsets_(offsets), bytes_(bytes) {}

  /// The offset is `(index - lowest) << shift` after `start`, where the difference may be `count` at most.
  void from_indices(const ThreadSet& threads, Slot slot, std::byte* registers, std::uint32_t lowest,
                    std::uint32_t count, unsigned shift, std::uint32_t start) {
    scan(threads, [&](unsigned chunk, unsigned first, const Eight& active, Eight& offsets) {
      const Eight steps = (*slot.in<Eight>(registers + 4 * first, chunk) - lowest) & active;
      outside_ |= steps | (count - steps);
      offsets = ((steps << shift) + start) & active;
    });
  }

  /// The offset is `address - lowest`, which may be `limit` at most.
  void from_addresses(const ThreadSet& threads, Slot slot, std::byte* registers, Address lowest, std::uint32_t limit) {
    using Four = std::uint64_t __attribute__((vector_size(32)));
    scan(threads, [&](unsigned chunk, unsigned first, const Eight& active, Eight& offsets) {
      const Four* addresses = slot.in<Four>(registers + 8 * first, chunk);
      const auto a = reinterpret_cast<Eight>(addresses[0] - lowest), b = reinterpret_cast<Eight>(addresses[1] - lowest);
      const Eight upper = __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15) & active;
      offsets = __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14) & active;
      outside_ |= offsets | (limit - offsets) | upper | -upper;
    });
  }

  bool is_valid() const { return is_zero((outside_ & static_cast<std::uint32_t>(reach)) | (all_bits_ & (bytes_ - 1))); }
  Access::Shape shape() const {
    if (is_zero(off_line_)) return Access::Shape::consecutive;
    return is_zero(off_point_) ? Access::Shape::same : Access::Shape::scattered;
  }

 private:
  using Eight = std::uint32_t __attribute__((vector_size(32)));

  static bool is_zero(const Eight& lanes) {
    const Eight folded = lanes | __builtin_shufflevector(lanes, lanes, 4, 5, 6, 7, 0, 1, 2, 3);
    std::array<std::uint64_t, 2> words;
    std::memcpy(words.data(), &folded, sizeof words);
    return (words[0] | words[1]) == 0;
  }

  template <class Compute>
  void scan(const ThreadSet& threads, Compute&& compute) {
    const Eight ramp = Eight{0, 1, 2, 3, 4, 5, 6, 7} * bytes_, upper_ramp = ramp + 8 * bytes_;
    for (const unsigned chunk : threads.chunks()) {
      const ChunkMask mask = threads.masks[chunk];
      auto* out = reinterpret_cast<Eight*>(offsets_ + chunk * chunk_lanes);
      Eight lower, upper;
      if (mask == whole_chunk) [[likely]] {
        for (unsigned half = 0; half < 2; ++half) {
          compute(chunk, 16 * half, ~Eight{}, lower);
          compute(chunk, 16 * half + 8, ~Eight{}, upper);
          out[2 * half] = lower;
          out[2 * half + 1] = upper;
          all_bits_ |= lower | upper;
          const Eight leader = __builtin_shufflevector(lower, lower, 0, 0, 0, 0, 0, 0, 0, 0);
          lower -= leader;
          upper -= leader;
          off_point_ |= lower | upper;
          off_line_ |= (lower ^ ramp) | (upper ^ upper_ramp);
        }
      } else {
        for (unsigned group = 0; group < 4; ++group) {
          compute(chunk, 8 * group, -((Eight{} + mask) >> (Eight{0, 1, 2, 3, 4, 5, 6, 7} + 8 * group) & 1), lower);
          out[group] = lower;
          all_bits_ |= lower;
        }
      }
    }
  }

  std::uint32_t* offsets_;
  std::uint32_t bytes_;
  Eight outside_{}, all_bits_{}, off_point_{}, off_line_{};
};

template <Transfer Move>
void notify_and_move(const Access& access, Block& block) {
  for (Monitor* monitor : block.monitors) monitor->before_access(access);
  Move(access, block);
  if (access.form().strength != AccessForm::Strength::plain) block.notify(&Monitor::after_access, access);
}

/// The handler of a memory step. When every lane is inside the first lane's region, one vector pass checks them all.
/// The offsets of idle lanes are 0.
template <Transfer Move>
void access_memory(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  const AccessForm& form = step.access;
  const unsigned leader = threads.first(), bytes = form.bytes();
  const auto [region, offset] = block.memory.locate(form.space, address_in(step, registers, leader));
  if (region == nullptr || !region->holds(offset, bytes) || !permits(*region, form)) [[unlikely]] {
    return access_lane_by_lane(step, threads, block, notify_and_move<Move>);
  }
  constexpr std::uint64_t page = 4096;
  const std::uint64_t origin = offset < OffsetScan::reach / 2 ? 0 : (offset - OffsetScan::reach / 2) & -page;
  const std::uint64_t own = offset - origin, limit = std::min(region->size - origin - bytes, OffsetScan::reach - 1);

  alignas(64) std::array<std::uint32_t, hardware::threads_per_block> offsets;
  OffsetScan scan(offsets.data(), bytes);
  if (form.wide_address) {
    const Address address = step.in[0].in<Address>(registers, leader / chunk_lanes)[leader % chunk_lanes];
    scan.from_addresses(threads, step.in[0], registers, address - own, limit);
  } else {
    // The indices that are in bounds, short of where the index itself would wrap.
    const std::uint32_t index = step.in[0].in<std::uint32_t>(registers, leader / chunk_lanes)[leader % chunk_lanes];
    const std::uint32_t rank = form.signed_index ? index ^ 0x8000'0000 : index;
    const std::uint32_t below = std::min<std::uint64_t>(own >> form.index_shift, rank);
    const std::uint32_t above = std::min<std::uint64_t>((limit - own) >> form.index_shift, ~rank);
    scan.from_indices(threads, step.in[0], registers, index - below, below + above, form.index_shift,
                      own - (below << form.index_shift));
  }
  if (!scan.is_valid() || (region->base & (bytes - 1)) != 0) [[unlikely]] {
    return access_lane_by_lane(step, threads, block, notify_and_move<Move>);
  }

  Access access(step, *region, threads, origin, offsets.data());
  access.shape = scan.shape();
  if (const std::uint32_t stride = region->thread_stride; stride != 0) {
    access.shape = Access::Shape::scattered;
    for (const unsigned chunk : threads.chunks()) {
      std::uint32_t* own_offsets = offsets.data() + chunk * chunk_lanes;
      write_lanes(own_offsets, threads.masks[chunk],
                  [&](unsigned lane) { return own_offsets[lane] + (chunk * chunk_lanes + lane) * stride; });
    }
  }
  notify_and_move<Move>(access, block);
}

}  // namespace warpsim::sim
