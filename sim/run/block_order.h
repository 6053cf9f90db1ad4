#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "sim/base/random.h"

namespace warpsim::sim {

/// The order in which blocks start. A seed shuffles each group that could be resident at once, and no further: a GPU
/// starts blocks roughly in order, and correct kernels that wait for an earlier block count on it.
class BlockOrder {
 public:
  BlockOrder(std::uint64_t blocks, std::uint64_t resident, std::optional<std::uint64_t> seed) {
    if (!seed) return;
    constexpr std::uint64_t largest_group = 1 << 16;
    Random random(~*seed);
    group_ = shuffled(std::min({blocks, resident, largest_group}), random);
    last_group_ = shuffled(blocks % group_.size(), random);
    last_start_ = blocks - last_group_.size();
  }

  std::uint64_t operator[](std::uint64_t position) const {
    if (group_.empty()) return position;
    if (position >= last_start_) return last_start_ + last_group_[position - last_start_];
    return position - position % group_.size() + group_[position % group_.size()];
  }

 private:
  static std::vector<std::uint32_t> shuffled(std::uint32_t count, Random& random) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::uint32_t left = count; left > 1; --left) std::swap(order[left - 1], order[random.below(left)]);
    return order;
  }

  std::vector<std::uint32_t> group_, last_group_;
  std::uint64_t last_start_ = 0;
};

}  // namespace warpsim::sim
