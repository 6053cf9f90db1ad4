#include "sim/memory/tallies.h"

#include <algorithm>

namespace warpsim::sim {

std::byte* Tallies::sums_for(const Allocation* allocation) {
  const auto found = std::ranges::find(tallied_, allocation);
  if (found == tallied_.end()) return nullptr;
  sums_.resize(tallied_.size());
  std::vector<std::uint32_t>& sums = sums_[found - tallied_.begin()];
  sums.resize(allocation->region.size / sizeof(std::uint32_t));
  return reinterpret_cast<std::byte*>(sums.data());
}

void Tallies::add_to_allocations() const {
  for (std::size_t index = 0; index < sums_.size(); ++index) {
    auto* words = reinterpret_cast<std::uint32_t*>(tallied_[index]->region.bytes);
    for (const std::uint32_t sum : sums_[index]) *words++ += sum;
  }
}

}  // namespace warpsim::sim
