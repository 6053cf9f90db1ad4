#include "sim/memory/tallies.h"

#include <algorithm>
#include <atomic>

namespace warpsim::sim {

std::byte* Tallies::sums_for(const Allocation* allocation) {
  const auto found = std::ranges::find(tallied_, allocation);
  if (found == tallied_.end()) return nullptr;
  sums_.resize(tallied_.size());
  std::vector<std::uint32_t>& sums = sums_[found - tallied_.begin()];
  sums.resize(allocation->region.size / sizeof(std::uint32_t));
  return reinterpret_cast<std::byte*>(sums.data());
}

void Tallies::stop_summing(const Allocation* allocation) {
  const auto index = std::ranges::find(tallied_, allocation) - tallied_.begin();
  if (index == std::ssize(tallied_)) return;
  add_to_allocation(index);
  sums_.erase(sums_.begin() + index);
  tallied_.erase(tallied_.begin() + index);
}

void Tallies::add_to_allocation(std::size_t index) const {
  auto* words = reinterpret_cast<std::uint32_t*>(tallied_[index]->region.bytes);
  for (std::size_t word = 0; word < sums_[index].size(); ++word) {
    if (const std::uint32_t sum = sums_[index][word]; sum != 0) std::atomic_ref(words[word]).fetch_add(sum);
  }
}

void Tallies::add_to_allocations() const {
  for (std::size_t index = 0; index < sums_.size(); ++index) add_to_allocation(index);
}

}  // namespace warpsim::sim
