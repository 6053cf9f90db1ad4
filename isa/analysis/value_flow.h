#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

/// Which values may be computed from which, through the registers and parameters of a kernel and its functions.
///
/// It looks neither at the order of instructions nor into memory, and all calls of a function count as one.
class ValueFlow {
 public:
  /// A register of some function, or a variable.
  using Node = std::uint64_t;
  using Nodes = std::unordered_set<Node>;

  /// `functions` is CallGraph::functions.
  ValueFlow(const Module& module, std::span<const std::uint32_t> functions);

  /// The results of an instruction, and all that may be computed from them.
  Nodes derived_from(CodePoint at) const;
  /// Whether an operand of the instruction at `at` names one of the nodes.
  static bool names(CodePoint at, const Operand& operand, const Nodes& nodes);
  /// Whether its result may decide which instructions run.
  bool decides_path(CodePoint at) const;
  /// Whether a memory instruction's address is made without loops or choices, and so is the same each time.
  bool has_fixed_address(CodePoint at) const;
  /// Whether two memory instructions may compute their address in the same way from the same values.
  bool have_same_address(CodePoint a, CodePoint b) const;

 private:
  /// A node plus a constant.
  using Sum = std::pair<Node, std::uint64_t>;
  struct Facts {
    std::vector<Node> users, sources;
    std::vector<Sum> copied_from;
    std::vector<CodePoint> computed_at;  ///< The definitions that are no copies.
  };

  void add_instruction(CodePoint at);
  void add_call(CodePoint at, std::uint32_t callee);
  void add_use(Node from, Node to);
  void add_copy(Sum from, Node to);
  const Facts& facts_of(Node node) const;
  Nodes closure(std::vector<Node> pending, std::vector<Node> Facts::*edges) const;
  const std::vector<Sum>& origins_of(Node node) const;
  bool are_equal(CodePoint a, const Operand& first, CodePoint b, const Operand& second, unsigned depth) const;
  bool are_computed_alike(Node a, Node b, unsigned depth) const;

  const Module& module_;
  std::unordered_map<Node, Facts> facts_;
  Nodes deciding_;
  mutable std::unordered_map<Node, std::vector<Sum>> origins_;
};

}  // namespace warpsim::isa
