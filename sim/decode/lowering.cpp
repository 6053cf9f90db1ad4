#include "sim/decode/lowering.h"

#include "isa/analysis/control_flow.h"
#include "sim/decode/calls.h"
#include "sim/decode/instructions.h"
#include "sim/decode/passes/liveness.h"
#include "sim/exec/effects.h"
#include "sim/exec/moves.h"

namespace warpsim::sim {
namespace {

using isa::Category;
using Exit = Segment::Exit;

bool may_end_segment(const isa::Instruction& instruction) {
  return instruction.category() >= Category::barrier && instruction.category() <= Category::leave;
}

/// Cuts one function into segments. Each falls through to the one after it.
class FunctionLowering {
 public:
  FunctionLowering(StepBuilder& builder, CallLowering& calls, std::uint32_t function)
      : builder_(builder),
        program_(builder.program()),
        calls_(calls),
        function_(function),
        graph_(program_.module->functions[function]),
        instructions_(builder, Contraction(*program_.module, function, graph_)) {}

  void lower() {
    if (function_ == program_.kernel) {
      program_.entry = program_.segments.size();
    } else {
      program_.function_entries[address::of_function(function_)] = program_.segments.size();
      add_hidden_segment(0, 0, [&] { calls_.enter(); });
    }
    for (const isa::BasicBlock& block : graph_.blocks) {
      first_segments_.push_back(program_.segments.size());
      for (std::uint32_t index = block.begin; index < block.end; ++index) lower_instruction(index);
      is_open_ = false;
      last_segments_.push_back(program_.segments.size() - 1);
    }
    for (std::size_t block = 0; block < graph_.blocks.size(); ++block) connect(block);
  }

 private:
  Segment& open(std::uint32_t instruction) {
    if (!std::exchange(is_open_, true)) {
      Segment& segment = program_.segments.emplace_back();
      segment.start = {function_, instruction};
      segment.next = program_.segments.size();
      const isa::BasicBlock& block = graph_.blocks[graph_.block_of[instruction]];
      segment.in_cycle = block.cycle.has_value();
      const std::span<const isa::Instruction> rest(&program_.module->at({function_, instruction}),
                                                   block.end - instruction);
      segment.steps.reserve(std::ranges::find_if(rest, may_end_segment) - rest.begin());
    }
    return program_.segments.back();
  }

  Segment& close(Exit exit, Step last, bool is_instruction = true) {
    Segment& segment = program_.segments.back();
    segment.exit = exit;
    segment.last = std::move(last);
    segment.ends_with_instruction = is_instruction;
    is_open_ = false;
    return segment;
  }

  /// A segment of no instruction, whose steps belong to `owner` and which is shown as standing at `shown`.
  template <class AddSteps>
  void add_hidden_segment(std::uint32_t owner, std::uint32_t shown, AddSteps&& add_steps) {
    open(owner).start.instruction = shown;
    builder_.begin({function_, owner});
    builder_.drop_guard();
    add_steps();
    builder_.finish();
    is_open_ = false;
  }

  void lower_instruction(std::uint32_t index) {
    builder_.begin({function_, index});
    const isa::Instruction& instruction = builder_.instruction();
    if (instruction.category() == Category::matrix) gather_warp(index);
    ++open(index).instructions;
    switch (instruction.category()) {
      case Category::branch:
        return lower_branch(instruction);
      case Category::leave:
        return lower_leave(instruction);
      case Category::call:
        if (!calls_.lower_builtin()) return lower_call(instruction, index);
        break;
      case Category::barrier:
        close(Exit::barrier, barrier_step(builder_));
        break;
      case Category::collective:
        if (Step step = collective_step(builder_); instruction.has("sync") || instruction.is("bar.warp.sync")) {
          close(Exit::collective, std::move(step));
        } else {
          program_.segments.back().steps.push_back(std::move(step));
        }
        break;
      default:
        if (!calls_.lower_parameter_access() && !calls_.lower_stack_change()) instructions_.lower();
    }
    builder_.finish();
  }

  void gather_warp(std::uint32_t index) {
    program_.needs_warps_of_32 = true;
    open(index);
    Step step = builder_.blank_step();
    step.handler = effects::gather_warp;
    step.sources = {builder_.constant(whole_chunk)};
    close(Exit::collective, std::move(step), false);
  }

  void lower_branch(const isa::Instruction& instruction) {
    Step step = builder_.blank_step();
    const bool is_table = instruction.is("brx.idx");
    if (is_table) step.sources = {builder_.read(instruction.operands[0])};
    close(is_table ? Exit::table : instruction.guard ? Exit::branch : Exit::jump, std::move(step));
  }

  void lower_leave(const isa::Instruction& instruction) {
    const bool returns = instruction.is("ret") && function_ != program_.kernel;
    if (returns) calls_.leave();
    if (!instruction.is("ret") && !instruction.is("exit")) builder_.add(Step::Kind::effect, {effects::trap}, {}, {});
    Segment& segment = close(returns ? Exit::ret : Exit::exit, builder_.blank_step());
    if (!instruction.guard) segment.next = no_pc;
  }

  void lower_call(const isa::Instruction& instruction, std::uint32_t index) {
    calls_.send(instruction.operands[2].parts);
    Step step = builder_.blank_step();
    step.sources = {builder_.converted(builder_.read(instruction.operands[1]), Width::double_word)};
    Segment& segment = close(Exit::call, std::move(step));
    segment.taken = segment.next++;
    add_hidden_segment(index, index + 1, [&] { calls_.receive(instruction.operands[0].parts); });
  }

  void connect(std::size_t index) {
    const isa::BasicBlock& block = graph_.blocks[index];
    const isa::Instruction& last = program_.module->at({function_, block.end - 1});
    if (last.category() != Category::branch) return;
    Segment& segment = program_.segments[last_segments_[index]];
    const auto pc_of = [&](std::optional<std::uint32_t> target) { return target ? first_segments_[*target] : no_pc; };
    isa::for_each_leaf(last.operands.back(), [&](const isa::Operand& label) {
      const Pc target = pc_of(graph_.block_of[label.index]);
      if (segment.exit == Exit::table) segment.table.push_back(target);
      if (segment.exit == Exit::branch) segment.taken = target;
      if (segment.exit == Exit::jump) segment.next = target;
    });
    if (segment.exit == Exit::table && !last.guard) segment.next = no_pc;
    segment.rejoin = pc_of(block.reconvergence);
    if (!block.early_return || segment.exit != Exit::branch) return;
    const bool taken_returns = pc_of(block.early_return) == segment.taken;
    segment.early_return = taken_returns ? Segment::EarlyReturn::taken : Segment::EarlyReturn::next;
    segment.returns_first = graph_.blocks[*block.early_return].only_exits || block.cycle;
    segment.rejoin = segment.returns_first ? no_pc : pc_of(block.post_dominator);
  }

  StepBuilder& builder_;
  Program& program_;
  CallLowering& calls_;
  std::uint32_t function_;
  isa::ControlFlowGraph graph_;
  InstructionLowering instructions_;
  std::vector<Pc> first_segments_, last_segments_;  // By basic block.
  bool is_open_ = false;
};

/// A function has one set of registers for all its calls, so those that it may read before it writes them are cleared
/// on entry. The step reads the register too, which keeps it one that was never written for the checker.
void clear_unwritten_registers(StepBuilder& builder) {
  Program& program = builder.program();
  if (program.function_entries.empty()) return;
  const std::vector<bool> unwritten = possibly_unwritten(program);
  for (const auto& [address, pc] : program.function_entries) {
    const std::uint32_t function = program.segments[pc].start.function;
    program.segments.emplace_back();  // The builder adds to the last one.
    builder.begin({function, 0});
    builder.drop_guard();
    for (const Value value : program.registers[function]) {
      if (unwritten[value]) builder.add(Step::Kind::compute, moves::clear(builder.width(value)), {value}, {value});
    }
    std::ranges::move(program.segments.back().steps, std::back_inserter(program.segments[pc].steps));
    program.segments.pop_back();
  }
}

}  // namespace

void lower_functions(StepBuilder& builder, const std::vector<std::uint32_t>& functions) {
  Program& program = builder.program();
  std::size_t ends = 0;
  for (const std::uint32_t function : functions)
    ends += std::ranges::count_if(program.module->functions[function].body, may_end_segment);
  program.segments.reserve(2 * ends);  // A branch also starts one where it leads.
  CallLowering calls(builder);
  for (const std::uint32_t function : functions) FunctionLowering(builder, calls, function).lower();
  for (Segment& segment : program.segments) {
    if (segment.exit != Exit::call) continue;
    const isa::Operand& target = segment.last.instruction->operands[1];
    if (target.kind == isa::Operand::Kind::function)
      segment.callee = program.function_entries[address::of_function(target.index)];
  }
  clear_unwritten_registers(builder);
}

}  // namespace warpsim::sim
