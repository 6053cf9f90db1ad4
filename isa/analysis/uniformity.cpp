#include "isa/analysis/uniformity.h"

#include <algorithm>
#include <deque>

#include "isa/analysis/branch_region.h"
#include "isa/analysis/call_graph.h"
#include "isa/analysis/control_flow.h"
#include "isa/analysis/liveness.h"

namespace warpsim::isa {
namespace {

using Kind = Operand::Kind;
using Source = Variation::Source;
using Indices = std::vector<std::uint32_t>;

bool differs_by_lane(SpecialRegister special) {
  using enum SpecialRegister;
  return special <= tid_z || special == laneid || (special >= lanemask_eq && special <= lanemask_ge) ||
         tells_time(special);
}

/// Whether every lane gets one answer, given one member mask, whatever it brings.
bool agrees_across_lanes(const Instruction& instruction) {
  return instruction.category() == Category::barrier || instruction.is(Op::vote, Op::redux, Op::activemask) ||
         (instruction.is(Op::match) && instruction.has(Modifier::all));
}

std::optional<Source> source_of_operand(const Module& module, const Function& function, const Operand& leaf) {
  if (leaf.kind == Kind::special && differs_by_lane(static_cast<SpecialRegister>(leaf.index))) {
    return Source::special_register;
  }
  if (leaf.kind != Kind::variable) return std::nullopt;
  const Space space = module.variables[leaf.index].space;
  if (space == Space::local) return Source::own_memory;
  if (space != Space::param) return std::nullopt;
  const bool is_parameter = std::ranges::any_of(function.parameters, [&](const Operand& parameter) {
    return parameter.kind == Kind::variable && parameter.index == leaf.index;
  });
  if (!is_parameter) return Source::call_result;
  return function.is_kernel ? std::nullopt : std::optional(Source::argument);
}

std::optional<Source> source_of_results(const Instruction& instruction) {
  switch (instruction.category()) {
    case Category::compute:
    case Category::texture:
      return std::nullopt;
    case Category::load:
      return instruction.space() == Space::local ? std::optional(Source::own_memory) : std::nullopt;
    case Category::atomic:
      return Source::atomic;
    case Category::call:
      return Source::call_result;
    default:
      return agrees_across_lanes(instruction) ? std::nullopt : std::optional(Source::other_lanes);
  }
}

/// The registers that one instruction names. The carry flag is one more register, after the declared ones.
struct Effects {
  Effects(const Module& module, const Function& function, const Instruction& instruction) {
    const auto carry = static_cast<std::uint32_t>(function.registers.size());
    for (const Operand& operand : instruction.operands) {
      const bool is_member_mask = instruction.has(Modifier::sync) && &operand == &instruction.operands.back();
      const bool matters = !agrees_across_lanes(instruction) ||
                           (is_member_mask && instruction.category() == Category::collective) ||
                           (instruction.category() == Category::barrier && operand.type != Type::pred);
      for_each_leaf(operand, [&](const Operand& leaf) {
        if (leaf.kind == Kind::reg) (leaf.written ? written : read).push_back(leaf.index);
        if (leaf.written || !matters) return;
        if (leaf.kind == Kind::reg) inputs.push_back(leaf.index);
        if (!source) source = source_of_operand(module, function, leaf);
      });
    }
    if (instruction.reads_carry()) add_input(carry);
    if (instruction.has(Modifier::cc)) written.push_back(carry);
    if (instruction.guard) add_input(instruction.guard->index);
    if (const std::optional<Source> own = source_of_results(instruction)) source = own;
  }

  void add_input(std::uint32_t reg) {
    read.push_back(reg);
    inputs.push_back(reg);
  }

  Indices read, written;
  Indices inputs;  ///< Those that are read and whose variation passes to the results.
  std::optional<Source> source;
};

/// For each block, the registers whose values on entering it may still be read, but for those known to vary.
std::vector<Indices> live_on_entry(const Function& function, const ControlFlowGraph& graph,
                                   const std::vector<Effects>& effects, const Uniformity& known) {
  Liveness liveness(known.registers.size());
  std::vector<std::optional<std::uint32_t>> replaced_in(known.registers.size());
  for (std::uint32_t at = 0; at < effects.size(); ++at) {
    const std::uint32_t block = graph.block_of[at];
    for (const std::uint32_t reg : effects[at].read) {
      if (replaced_in[reg] != block && !known.registers[reg]) liveness.add_read(reg, block);
    }
    if (function.body[at].guard) continue;
    for (const std::uint32_t reg : effects[at].written) liveness.add_write(reg, replaced_in[reg].emplace(block));
  }
  Graph predecessors;
  for (const BasicBlock& block : graph.blocks)
    predecessors.emplace_back(block.predecessors.begin(), block.predecessors.end());
  return liveness.on_entry(predecessors, std::vector(predecessors.size(), true));
}

/// Spreads variation from its sources, through operands and through the meeting points of varying branches.
class Propagation {
 public:
  Propagation(const Module& module, const Function& function, const ControlFlowGraph& graph, Uniformity& result)
      : function_(function), graph_(graph), result_(result), readers_(function.registers.size() + 1), region_(graph) {
    for (std::uint32_t at = 0; at < function.body.size(); ++at) {
      for (const std::uint32_t reg : effects_.emplace_back(module, function, function.body[at]).inputs) {
        readers_[reg].push_back(at);
      }
    }
  }

  void run() {
    result_.registers.resize(readers_.size());
    for (const Operand& parameter : function_.parameters) {
      if (parameter.kind == Kind::reg) vary(parameter.index, {Source::argument});
    }
    for (std::uint32_t at = 0; at < effects_.size(); ++at) {
      if (!effects_[at].source) continue;
      for (const std::uint32_t reg : effects_[at].written) vary(reg, {*effects_[at].source, at});
    }
    // Operands go first, as they make the plainer explanation.
    follow_registers();
    if (!new_branches_.empty()) live_ = live_on_entry(function_, graph_, effects_, result_);
    for (; !new_branches_.empty(); new_branches_.pop_front()) {
      follow_branch(new_branches_.front());
      follow_registers();
    }
    result_.registers.pop_back();
  }

 private:
  void vary(std::uint32_t reg, Variation cause) {
    if (result_.registers[reg]) return;
    result_.registers[reg] = cause;
    new_registers_.push_back(reg);
  }

  static bool decides(const Instruction& instruction, std::uint32_t reg) {
    if (instruction.guard && instruction.guard->index == reg) return true;
    if (instruction.operands.empty()) return false;
    const Operand& target = instruction.operands[instruction.category() == Category::call ? 1 : 0];
    return target.kind == Kind::reg && target.index == reg;
  }

  void follow_registers() {
    for (; !new_registers_.empty(); new_registers_.pop_front()) follow_register(new_registers_.front());
  }

  void follow_register(std::uint32_t reg) {
    const Variation cause = *result_.registers[reg];
    for (const std::uint32_t at : readers_[reg]) {
      for (const std::uint32_t written : effects_[at].written) vary(written, cause);
      const Instruction& instruction = function_.body[at];
      if (!is_decision(instruction) || !decides(instruction, reg) || result_.branches[at]) continue;
      result_.branches[at] = cause;
      if (instruction.category() == Category::branch) new_branches_.push_back(at);
    }
  }

  /// What is written between a varying branch and a block where its sides meet varies, if it is read from there on.
  void follow_branch(std::uint32_t at) {
    const std::uint32_t branch = graph_.block_of[at];
    const std::optional<std::uint32_t> end = graph_.blocks[branch].reconvergence;
    region_.find(branch, end);
    Indices meetings = region_.meetings();
    if (end) meetings.push_back(*end);
    const auto may_vary = [&](std::uint32_t block) {
      std::erase_if(live_[block], [&](std::uint32_t reg) { return result_.registers[reg].has_value(); });
      return !live_[block].empty();
    };
    if (std::ranges::none_of(meetings, may_vary)) return;
    for (const std::uint32_t block : region_.blocks()) {
      for (std::uint32_t index = graph_.blocks[block].begin; index < graph_.blocks[block].end; ++index) {
        for (const std::uint32_t reg : effects_[index].written) {
          const auto is_live = [&](std::uint32_t meeting) { return std::ranges::binary_search(live_[meeting], reg); };
          if (!result_.registers[reg] && std::ranges::any_of(meetings, is_live)) vary(reg, {Source::paths, at});
        }
      }
    }
  }

  const Function& function_;
  const ControlFlowGraph& graph_;
  Uniformity& result_;
  std::vector<Effects> effects_;
  std::vector<Indices> readers_, live_;
  BranchRegion region_;
  std::deque<std::uint32_t> new_registers_, new_branches_;
};

/// The barriers of a function, and its direct calls of functions that may reach one.
Indices barriers_of(const Function& function, const std::vector<bool>& reaches_barrier) {
  Indices found;
  for (std::uint32_t at = 0; at < function.body.size(); ++at) {
    const Instruction& instruction = function.body[at];
    const bool calls_one = instruction.category() == Category::call && instruction.operands[1].kind == Kind::function &&
                           reaches_barrier[instruction.operands[1].index];
    if (calls_one || instruction.category() == Category::barrier) found.push_back(at);
  }
  return found;
}

void find_barriers_under_branches(const Indices& barriers, const Function& function, const ControlFlowGraph& graph,
                                  Uniformity& result) {
  // By block: the nearest such branch above it, or else the first below.
  std::vector<std::optional<std::uint32_t>> under(graph.blocks.size());
  BranchRegion region(graph);
  for (std::uint32_t branch = 0; branch < graph.blocks.size() && !barriers.empty(); ++branch) {
    const std::uint32_t last = graph.blocks[branch].end - 1;
    if (!result.branches[last] || function.body[last].category() == Category::call) continue;
    // The true post-dominator, because lanes that return early miss the barrier too.
    region.find(branch, graph.blocks[branch].post_dominator);
    for (const std::uint32_t block : region.blocks()) {
      if (!under[block] || branch < block) under[block] = last;
    }
  }
  for (const std::uint32_t barrier : barriers) {
    const std::optional<Operand>& guard = function.body[barrier].guard;
    result.barrier_under[barrier] = guard && result.registers[guard->index] ? barrier : under[graph.block_of[barrier]];
  }
}

}  // namespace

bool is_decision(const Instruction& instruction) {
  switch (instruction.category()) {
    case Category::branch:
      return instruction.guard || !instruction.is(Op::bra);
    case Category::call:
      return instruction.guard || instruction.operands[1].kind == Kind::reg;
    default:
      return instruction.category() == Category::leave && instruction.guard;
  }
}

Uniformity::Uniformity(const Module& module, std::uint32_t function)
    : Uniformity(module, function, functions_reaching(module, Category::barrier)) {}

Uniformity::Uniformity(const Module& module, std::uint32_t function, const std::vector<bool>& reaches_barrier)
    : branches(module.functions[function].body.size()), barrier_under(branches.size()) {
  const Function& analysed = module.functions[function];
  const ControlFlowGraph graph(analysed);
  Propagation(module, analysed, graph, *this).run();
  find_barriers_under_branches(barriers_of(analysed, reaches_barrier), analysed, graph, *this);
}

}  // namespace warpsim::isa
