#include "sim/check/race/held_accesses.h"

namespace warpsim::sim {
namespace {

constexpr std::size_t most_bytes_held = std::size_t{4} << 20;
/// Before the first access's offsets there is room for the chunks that it lacks, so that a pointer to thread 0 is
/// valid.
constexpr std::size_t offsets_reserved = hardware::threads_per_block;

}  // namespace

HeldAccesses::HeldAccesses(const Block& block, const HappensBefore& order)
    : order_(order), is_allowed_(block.context.options.shortcuts), epochs_(block, order) {}

SharedEpochs::Lanes HeldAccesses::lanes_of(const Held& held) const {
  return {held.threads,    offsets_of(held),          held.skew + held.origin,
          held.range.time, held.step->access.bytes(), held.consecutive};
}

bool HeldAccesses::hold(const Access& access, std::uint64_t skew, Stamp stamp, std::uint64_t time) {
  if (!is_open_) return false;
  if (!held_.empty() && held_.front().range.time <= order_.write_floor(isa::Space::shared)) drop_ordered();
  if (!epochs_.has_room() || held_.size() * sizeof(Held) + offsets_used_ * sizeof(std::int32_t) > most_bytes_held)
    return false;

  const ByteRanges::Range range{static_cast<std::uint32_t>(skew + access.begin),
                                static_cast<std::uint32_t>(skew + access.end), time};
  const SharedEpochs::Lanes lanes{access.threads,        access.offsets,
                                  skew + access.origin,  time,
                                  access.form().bytes(), access.shape == Shape::consecutive ? access.shaped : 0};
  if (access.form().writes()) {
    if (read_unentered_.overlaps(range)) enter_reads_under(range);
    if (!epochs_.enter_writes(lanes)) return false;
    written_.add(range);
  } else {
    if (written_.overlaps(range) && !epochs_.follow_writes(lanes)) return false;
    read_unentered_.add(range);
    unentered_.push_back(held_.size());
  }
  keep(access, skew, stamp, range);
  return true;
}

void HeldAccesses::keep(const Access& access, std::uint64_t skew, Stamp stamp, const ByteRanges::Range& range) {
  const unsigned first = *access.threads.chunks() * chunk_lanes;
  const unsigned count = std::bit_width(access.threads.occupied) * chunk_lanes - first;
  if (offsets_.size() < offsets_used_ + count) offsets_.resize(2 * (offsets_used_ + count));
  std::copy_n(access.offsets + first, count, &offsets_[offsets_used_]);
  held_.push_back({&access.step, &access.region, access.origin, skew, stamp, range,
                   access.shape == Shape::consecutive ? access.shaped : 0, offsets_used_, access.threads});
  offsets_used_ += count;
}

void HeldAccesses::enter_reads_under(const ByteRanges::Range& write) {
  // If many were left out, the next write might have to look through them all again.
  constexpr std::size_t most_left_out = 16;
  const bool enters_all = unentered_.size() > most_left_out;
  read_unentered_.clear();
  std::erase_if(unentered_, [&](std::uint32_t index) {
    const Held& read = held_[index];
    const bool is_entered = enters_all || read.range.overlaps(write);
    if (is_entered) {
      epochs_.enter_reads(lanes_of(read));
    } else {
      read_unentered_.add(read.range);
    }
    return is_entered;
  });
}

/// An mbarrier has raised the floor.
void HeldAccesses::drop_ordered() {
  const std::uint64_t floor = order_.write_floor(isa::Space::shared);
  const auto end = std::ranges::find_if(held_, [&](const Held& held) { return held.range.time > floor; });
  const auto dropped = static_cast<std::uint32_t>(end - held_.begin());
  const std::size_t first_kept = end == held_.end() ? offsets_used_ : end->first_offset;
  std::copy(offsets_.data() + first_kept, offsets_.data() + offsets_used_, offsets_.data() + offsets_reserved);
  offsets_used_ -= first_kept - offsets_reserved;
  held_.erase(held_.begin(), end);
  for (Held& held : held_) held.first_offset -= first_kept - offsets_reserved;
  std::erase_if(unentered_, [&](std::uint32_t index) { return index < dropped; });
  for (std::uint32_t& index : unentered_) index -= dropped;
  written_.forget_until(floor);
  read_unentered_.forget_until(floor);
}

void HeldAccesses::forget() {
  is_open_ = is_allowed_;
  epochs_.restart();
  held_.clear();
  offsets_used_ = offsets_reserved;
  unentered_.clear();
  written_.clear();
  read_unentered_.clear();
}

}  // namespace warpsim::sim
