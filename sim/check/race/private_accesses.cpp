#include "sim/check/race/private_accesses.h"

#include "sim/base/vector8.h"
#include "sim/base/vector_target.h"

namespace warpsim::sim {
namespace {

constexpr std::uint32_t era_step = hardware::threads_per_block;

/// Below `era_step - 1` only if `owner` is another thread of the same era.
template <class Word>
void approach(Word& nearest, const Word& owner, const Word& claimant) {
  const Word distance = (owner ^ claimant) - 1;
  nearest = distance < nearest ? distance : nearest;
}

void claim_consecutive(std::uint32_t* owners, std::uint32_t first_claimant, ChunkMask mask, unsigned group,
                       U32x8& nearest) {
  U32x8 before, taken = ~U32x8{};
  std::memcpy(&before, owners, sizeof before);
  keep_lanes(taken, U32x8{} + mask, group);
  const U32x8 after = before ^ ((before ^ (lane_numbers + first_claimant)) & taken);
  approach(nearest, before, after);
  std::memcpy(owners, &after, sizeof after);
}

bool claim(const Access& access, std::uint32_t* owners, std::uint32_t era, std::int32_t* copy) {
  const unsigned words = (access.form().bytes() + 3) / 4;
  const std::uint32_t shaped = access.shape == Shape::consecutive && access.form().bytes() == 4 ? access.shaped : 0;
  const std::uint64_t origin = access.origin;
  U32x8 nearest_of_eight = ~U32x8{};
  for (const unsigned chunk : access.threads.chunks()) {
    const unsigned first = chunk * chunk_lanes;
    const ChunkMask mask = access.threads.masks[chunk];
    const std::int32_t* offsets = access.offsets + first;
    std::memcpy(copy + first, offsets, chunk_lanes * sizeof *offsets);
    if ((shaped >> chunk & 1) != 0) {
      for (unsigned group = 0; group < chunk_lanes / 8; ++group)
        claim_consecutive(owners + (origin + offsets[8 * group]) / 4, era + first + 8 * group, mask, group,
                          nearest_of_eight);
      continue;
    }
    for (unsigned word = 0; word < words; ++word) {
      // Only the exchanges go lane by lane. The places before them and the comparisons after are vector code.
      std::array<std::uint32_t, chunk_lanes> places, before;
      for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
        places[lane] = (static_cast<std::uint32_t>(origin) + offsets[lane]) / 4 + word;
        before[lane] = 0;
      }
      for_each_lane(mask,
                    [&](std::size_t lane) { before[lane] = std::exchange(owners[places[lane]], era + first + lane); });
      for (unsigned group = 0; group < chunk_lanes / 8; ++group) {
        U32x8 found;
        std::memcpy(&found, &before[8 * group], sizeof found);
        approach(nearest_of_eight, found, lane_numbers + (era + first + 8 * group));
      }
    }
  }
  return fold(nearest_of_eight, keep_lesser) >= era_step - 1;
}

}  // namespace

PrivateAccesses::PrivateAccesses(const Block& block)
    : claim_(vector_code<claim>()),
      offsets_per_access_(std::size_t{block.program.chunks} * chunk_lanes),
      owners_(block.memory.shared_bytes() / 4),
      era_(era_step),
      offsets_(owners_.empty() ? 0 : most_held * offsets_per_access_),
      is_shared_site_(block.program.sites.size(), block.context.options.shortcuts ? 0 : 1) {}

bool PrivateAccesses::hold(const Access& access, std::uint64_t skew, Stamp stamp) {
  std::uint8_t& is_shared = is_shared_site_[access.step.site];
  if (!is_open_ || is_shared != 0) return false;
  if (held_count_ == most_held || access.form().role != AccessForm::Role::data || access.form().idiom.emulates_atomic ||
      !claim_(access, &owners_[skew / 4], era_, offsets_of(held_count_))) {
    is_shared = 1;
    return false;
  }
  held_[held_count_++] = {&access.step, &access.region, access.origin, access.begin,
                          access.end,   stamp,          access.shape,  access.threads};
  return true;
}

void PrivateAccesses::forget() {
  held_count_ = 0;
  is_open_ = true;
  era_ += era_step;
  if (era_ != 0) return;
  std::ranges::fill(owners_, 0);
  era_ = era_step;
}

}  // namespace warpsim::sim
