#include "sim/decode/lowering.h"

#include "isa/analysis/control_flow.h"
#include "sim/decode/calls.h"
#include "sim/decode/instructions.h"
#include "sim/decode/matrix.h"
#include "sim/decode/passes/liveness.h"
#include "sim/decode/textures.h"
#include "sim/decode/warpgroup.h"
#include "sim/exec/effects.h"
#include "sim/exec/moves.h"
#include "sim/exec/sync/collectives.h"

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
        accumulators_(program_.module->functions[function]),
        steps_(builder, Contraction(*program_.module, function, graph_)) {}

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
    if (instruction.is(Op::wgmma, Op::wgmma_sp)) gather_warpgroup(index);
    ++open(index).instructions;
    if (instruction.category() == Category::unsupported) steps_.refuse();
    if (accumulators_.are_named_by(instruction)) steps_.announce(AsyncEvent::accumulator_use);
    if (!calls_.lower_parameter_access()) lower_by_op(instruction);
    builder_.finish();
  }

  /// What each instruction becomes. It has no default, so a row of the table that is missing here fails to compile.
  void lower_by_op(const isa::Instruction& instruction) {
    using enum async::Operation;
    // clang-format off
    switch (instruction.op()) {
      case Op::add: case Op::sub: case Op::addc: case Op::subc: case Op::mul: case Op::mad: case Op::madc:
      case Op::mul24: case Op::mad24: case Op::fma: case Op::sad: case Op::div: case Op::rem: case Op::abs:
      case Op::neg: case Op::min: case Op::max: case Op::dp4a: case Op::dp2a: case Op::copysign: case Op::rcp:
      case Op::sqrt: case Op::rsqrt: case Op::sin: case Op::cos: case Op::lg2: case Op::ex2: case Op::tanh:
        return steps_.lower_compute(compute::bind_arithmetic);
      case Op::and_: case Op::or_: case Op::xor_: case Op::not_: case Op::cnot: case Op::lop3: case Op::shl:
      case Op::shr: case Op::shf: case Op::popc: case Op::clz: case Op::bfind: case Op::fns: case Op::brev:
      case Op::bfe: case Op::bfi: case Op::bmsk: case Op::szext: case Op::prmt:
        return steps_.lower_compute(compute::bind_bits);
      case Op::vadd: case Op::vsub: case Op::vabsdiff: case Op::vmin: case Op::vmax: case Op::vshl: case Op::vshr:
      case Op::vmad: case Op::vset: case Op::vadd2: case Op::vsub2: case Op::vavrg2: case Op::vabsdiff2: case Op::vmin2:
      case Op::vmax2: case Op::vset2: case Op::vadd4: case Op::vsub4: case Op::vavrg4: case Op::vabsdiff4:
      case Op::vmin4: case Op::vmax4: case Op::vset4:
        return steps_.lower_video();
      case Op::setp: case Op::set: case Op::testp:
        return steps_.lower_compute(compute::bind_compare);
      case Op::mov: case Op::selp: case Op::slct: case Op::createpolicy:
        return steps_.lower_compute(compute::bind_move);
      case Op::cvt: case Op::cvt_pack:
        return steps_.lower_compute(compute::bind_convert);
      case Op::cvta: case Op::isspacep:
        return steps_.lower_address_conversion();
      case Op::mapa: case Op::getctarank:
        return steps_.lower_rank_access();
      case Op::alloca: case Op::stacksave: case Op::stackrestore:
        return calls_.lower_stack_change();

      case Op::ld: case Op::ldu:
        return steps_.lower_load();
      case Op::st: return steps_.lower_store();
      case Op::atom: case Op::red:
        return steps_.lower_atomic();
      case Op::membar: case Op::fence:
        return steps_.lower_fence();
      case Op::cp_async: return steps_.lower_async_copy();
      case Op::cp_async_commit_group: return steps_.commit_copies();
      case Op::cp_async_wait_group: return steps_.await_copies(instruction.operands[0].value);
      case Op::cp_async_wait_all:
        steps_.commit_copies();
        return steps_.await_copies(0);
      case Op::cp_async_mbarrier_arrive:
        return steps_.lower_memory_barrier(instruction.has(Modifier::noinc) ? arrive : attach_copies);
      case Op::mbarrier_init: return steps_.lower_memory_barrier(init);
      case Op::mbarrier_inval: return steps_.lower_memory_barrier(invalidate);
      case Op::mbarrier_arrive: return steps_.lower_memory_barrier(arrive);
      case Op::mbarrier_arrive_drop: return steps_.lower_memory_barrier(arrive_and_drop);
      case Op::mbarrier_test_wait: case Op::mbarrier_try_wait:
        return steps_.lower_memory_barrier(instruction.has(Modifier::parity) ? test_parity : test_state);
      case Op::mbarrier_pending_count: return steps_.lower_pending_count();
      case Op::mbarrier_expect_tx: return steps_.lower_memory_barrier(expect_bytes);
      case Op::mbarrier_complete_tx: return steps_.lower_memory_barrier(complete_bytes);
      case Op::cp_async_bulk: case Op::cp_async_bulk_tensor: case Op::cp_reduce: case Op::cp_reduce_tensor:
        return steps_.lower_bulk_copy();
      case Op::cp_async_bulk_commit_group: return steps_.announce(AsyncEvent::bulk_commit);
      case Op::cp_async_bulk_wait_group:
        return steps_.announce(instruction.has(Modifier::read) ? AsyncEvent::bulk_wait_for_reads : AsyncEvent::bulk_wait,
                               instruction.operands[0].value);
      case Op::st_async: case Op::red_async:
        return steps_.lower_async_store();
      case Op::clusterlaunchcontrol: return steps_.lower_launch_control();
      case Op::tensormap: return steps_.lower_map_change();
      case Op::tensormap_cp_fenceproxy: return steps_.lower_map_copy();

      case Op::tex: case Op::tld4:
        return lower_texture_fetch(builder_);
      case Op::suld: case Op::sust: case Op::sured:
        return lower_surface_access(builder_);
      case Op::txq: case Op::suq:
        return lower_texture_query(builder_);

      case Op::bar: case Op::barrier:
        return lower_barrier();
      case Op::barrier_cluster: return lower_cluster_barrier(instruction);
      case Op::bar_warp_sync: return lower_collective(effects::order_lanes);
      case Op::shfl: return lower_collective(shuffle_handler(instruction));
      case Op::vote: return lower_collective(vote_handler(instruction));
      case Op::match: return lower_collective(match_handler(instruction));
      case Op::redux: return lower_collective(redux_handler(instruction));
      case Op::elect: return lower_collective(elect_handler());
      case Op::activemask:
        return program_.segments.back().steps.push_back(collective_step(builder_, active_mask_handler()));

      case Op::mma: case Op::mma_sp: case Op::mma_sp_ordered: case Op::wmma_mma:
        return lower_product(builder_);
      case Op::movmatrix: return lower_movmatrix(builder_);
      case Op::ldmatrix: return lower_warp_access(lower_ldmatrix);
      case Op::stmatrix: return lower_warp_access(lower_stmatrix);
      case Op::wmma_load: return lower_warp_access(lower_wmma_load);
      case Op::wmma_store: return lower_warp_access(lower_wmma_store);
      case Op::wgmma: case Op::wgmma_sp:
        return lower_product_of_warpgroup();
      case Op::wgmma_fence: return steps_.announce(AsyncEvent::product_fence);
      case Op::wgmma_commit_group: return steps_.announce(AsyncEvent::product_commit);
      case Op::wgmma_wait_group: return steps_.announce(AsyncEvent::product_wait, instruction.operands[0].value);

      case Op::bra: case Op::brx_idx:
        return lower_branch(instruction);
      case Op::call: return lower_call(instruction);
      case Op::ret: case Op::exit: case Op::trap: case Op::brkpt:
        return lower_leave(instruction);
      case Op::nanosleep:
        program_.segments.back().polls = true;
        return;
      case Op::prefetch: case Op::prefetchu: case Op::applypriority: case Op::discard: case Op::pmevent:
      case Op::cp_async_bulk_prefetch: case Op::setmaxnreg:
      case Op::griddepcontrol:  // A grid starts here only when the one before it has ended.
        return;

      case Op::istypep: case Op::multimem: case Op::st_bulk: case Op::tcgen05:
      case Op::unknown:
        steps_.refuse();
    }
    // clang-format on
  }

  void lower_barrier() { close(Exit::barrier, barrier_step(builder_)); }
  void lower_collective(Handler handler) { close(Exit::collective, collective_step(builder_, handler)); }

  void lower_cluster_barrier(const isa::Instruction& instruction) {
    if (instruction.has(Modifier::arrive)) {
      builder_.add(Step::Kind::effect, {effects::arrive_in_cluster}, {}, {});
    } else {
      close(Exit::barrier, wait_step(builder_, BarrierForm::Level::cluster));
    }
  }

  /// One warp's wait may stand for its whole warpgroup's, so none goes on before all four have read their operands.
  void lower_product_of_warpgroup() {
    lower_warpgroup_product(builder_);
    close(Exit::barrier, wait_step(builder_, BarrierForm::Level::warpgroup));
  }

  /// The warp makes a matrix's accesses as one, so which lane touches which element is no cause for a race.
  void lower_warp_access(void (&lower)(StepBuilder&)) {
    builder_.order_lanes();
    lower(builder_);
    builder_.order_lanes();
  }

  void gather_warp(std::uint32_t index) {
    program_.needs_warps_of_32 = true;
    open(index);
    Step step = builder_.blank_step();
    step.handler = effects::gather_warp;
    step.sources = {builder_.constant(whole_chunk)};
    close(Exit::collective, std::move(step), false);
  }

  void gather_warpgroup(std::uint32_t index) {
    open(index);
    close(Exit::barrier, wait_step(builder_, BarrierForm::Level::warpgroup), false);
  }

  void lower_branch(const isa::Instruction& instruction) {
    Step step = builder_.blank_step();
    const bool is_table = instruction.is(Op::brx_idx);
    if (is_table) step.sources = {builder_.read(instruction.operands[0])};
    close(is_table ? Exit::table : instruction.guard ? Exit::branch : Exit::jump, std::move(step));
  }

  void lower_leave(const isa::Instruction& instruction) {
    const bool returns = instruction.is(Op::ret) && function_ != program_.kernel;
    if (returns) calls_.leave();
    if (!instruction.is(Op::ret) && !instruction.is(Op::exit))
      builder_.add(Step::Kind::effect, {effects::trap}, {}, {});
    Segment& segment = close(returns ? Exit::ret : Exit::exit, builder_.blank_step());
    if (!instruction.guard) segment.next = no_pc;
  }

  void lower_call(const isa::Instruction& instruction) {
    if (calls_.lower_builtin()) return;
    const std::uint32_t index = builder_.code().instruction;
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
  Accumulators accumulators_;
  InstructionLowering steps_;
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
