#include "sim/check/race/births.h"

#include <algorithm>

namespace warpsim::sim {

Birth Births::next(std::uint64_t block, std::uint64_t time) {
  constexpr std::size_t most_stretches = 1024;
  const Birth birth = std::min<std::uint64_t>(count_.fetch_add(1, std::memory_order_relaxed), VectorClock::last_birth);
  Shard& shard = shard_of(block);
  const std::scoped_lock lock(shard.mutex);
  auto& stretches = shard.by_block[block];
  if (stretches.size() == most_stretches) {
    // Merging neighbours only makes a search look further back than it has to.
    for (std::size_t index = 0; index < most_stretches / 2; ++index)
      stretches[index] = {stretches[2 * index + 1].until, stretches[2 * index].birth};
    stretches.resize(most_stretches / 2);
  }
  stretches.push_back({time, birth});
  return birth;
}

std::optional<Birth> Births::earliest(std::uint64_t block, std::uint64_t time) {
  Shard& shard = shard_of(block);
  const std::scoped_lock lock(shard.mutex);
  const auto known = shard.by_block.find(block);
  if (known == shard.by_block.end()) return std::nullopt;
  const auto stretch = std::ranges::lower_bound(known->second, time, {}, &Stretch::until);
  return stretch == known->second.end() ? std::nullopt : std::optional(stretch->birth);
}

void Births::forget(std::uint64_t block) {
  Shard& shard = shard_of(block);
  const std::scoped_lock lock(shard.mutex);
  shard.by_block.erase(block);
}

}  // namespace warpsim::sim
