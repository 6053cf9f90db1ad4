#include "isa/analysis/liveness.h"

#include <bit>
#include <queue>
#include <utility>

namespace warpsim::isa {

std::vector<std::vector<std::uint32_t>> Liveness::on_entry(const Graph& predecessors,
                                                           const std::vector<bool>& wanted) const {
  struct Bits {
    std::uint64_t live = 0, fresh = 0, written = 0;
  };
  std::vector<Bits> nodes(predecessors.size());
  std::vector<std::uint32_t> reached;
  std::priority_queue<std::uint32_t> pending;  // The last first, so that a batch's variables travel together.
  const auto make_live = [&](std::uint32_t node, std::uint64_t variables) {
    Bits& bits = nodes[node];
    variables &= ~bits.live;
    if (variables == 0) return;
    if (bits.live == 0) reached.push_back(node);
    if (bits.fresh == 0) pending.push(node);
    bits.live |= variables;
    bits.fresh |= variables;
  };

  std::vector<std::vector<std::uint32_t>> live(predecessors.size());
  for (std::uint32_t index = 0; index < batches_.size(); ++index) {
    const Batch& batch = batches_[index];
    for (const Use write : batch.writes) nodes[write.node].written |= std::uint64_t{1} << write.bit;
    for (const Use read : batch.reads) make_live(read.node, std::uint64_t{1} << read.bit);
    while (!pending.empty()) {
      const std::uint32_t node = pending.top();
      pending.pop();
      const std::uint64_t fresh = std::exchange(nodes[node].fresh, 0);
      for (const std::uint32_t before : predecessors[node]) make_live(before, fresh & ~nodes[before].written);
    }
    for (const std::uint32_t node : reached) {
      for (std::uint64_t rest = std::exchange(nodes[node].live, 0); wanted[node] && rest != 0; rest &= rest - 1)
        live[node].push_back(index * batch_size + std::countr_zero(rest));
    }
    reached.clear();
    for (const Use write : batch.writes) nodes[write.node].written = 0;
  }
  return live;
}

}  // namespace warpsim::isa
