#include "isa/analysis/branch_region.h"

#include <algorithm>

namespace warpsim::isa {

void BranchRegion::find(std::uint32_t branch, std::optional<std::uint32_t> end) {
  for (const std::uint32_t block : blocks_) sides_[block] = outside;
  blocks_.clear();
  branch_ = branch;
  std::vector<std::uint32_t> pending;
  for (const std::uint32_t side : graph_.blocks[branch].successors) {
    for (pending.push_back(side); !pending.empty();) {
      const std::uint32_t block = pending.back();
      pending.pop_back();
      std::uint32_t& known = sides_[block];
      if (block == end || known == side || known == several) continue;
      if (known == outside) blocks_.push_back(block);
      known = known == outside ? side : several;
      for (const std::uint32_t next : graph_.blocks[block].successors) pending.push_back(next);
    }
  }
}

std::vector<std::uint32_t> BranchRegion::meetings() const {
  const auto is_one_side = [&](std::uint32_t block) {
    return block == branch_ || (sides_[block] != outside && sides_[block] != several);
  };
  std::vector<std::uint32_t> found;
  for (const std::uint32_t block : blocks_) {
    if (sides_[block] == several && std::ranges::any_of(graph_.blocks[block].predecessors, is_one_side))
      found.push_back(block);
  }
  return found;
}

}  // namespace warpsim::isa
