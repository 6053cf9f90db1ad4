#pragma once

#include "isa/analysis/control_flow.h"

namespace warpsim::isa {

/// The blocks that a branch's lanes can reach before they rejoin. One object serves each branch of a graph in turn.
class BranchRegion {
 public:
  explicit BranchRegion(const ControlFlowGraph& graph) : graph_(graph), sides_(graph.blocks.size(), outside) {}

  /// Of the branch that ends block `branch`, up to but without `end`.
  void find(std::uint32_t branch, std::optional<std::uint32_t> end);

  const std::vector<std::uint32_t>& blocks() const { return blocks_; }
  /// Those of them where lanes from different sides may first come together.
  std::vector<std::uint32_t> meetings() const;

 private:
  static constexpr std::uint32_t outside = ~std::uint32_t{0}, several = outside - 1;

  const ControlFlowGraph& graph_;
  std::uint32_t branch_ = 0;
  std::vector<std::uint32_t> blocks_;
  std::vector<std::uint32_t> sides_;  ///< By block: the successor of the branch that leads there.
};

}  // namespace warpsim::isa
