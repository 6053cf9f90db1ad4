#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

struct BasicBlock {
  std::uint32_t begin = 0, end = 0;  ///< Into Function::body.
  /// Without repeats; the fall-through side is first. The function's exit is not listed.
  std::vector<std::uint32_t> successors, predecessors;
  bool exits = false;       ///< Its last instruction may leave the function.
  bool only_exits = false;  ///< It does nothing but leave, perhaps through jumps.
  /// The immediate post-dominator. None if that is the function's exit.
  std::optional<std::uint32_t> post_dominator;
  /// The successor that is an early return: its lanes leave the function without meeting the others.
  std::optional<std::uint32_t> early_return;
  /// Where lanes that part here rejoin: the immediate post-dominator once early returns are left out.
  std::optional<std::uint32_t> reconvergence;
  /// Blocks that can reach each other share a number; none if the block is in no cycle.
  std::optional<std::uint32_t> cycle;
};

/// Blocks stand in the order of their instructions. Irreducible graphs and endless loops are allowed.
struct ControlFlowGraph {
  explicit ControlFlowGraph(const Function& function);

  std::vector<BasicBlock> blocks;
  std::vector<std::uint32_t> block_of;  ///< By instruction.
};

}  // namespace warpsim::isa
