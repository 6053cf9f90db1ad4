// Walks the shader's structure, inlining every call and unrolling short loops.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "frontend/lang/shader/lower/paths.h"

namespace warpsim::shader {
namespace {

using Gathers = Paths::Gathers;

constexpr unsigned most_unrolled_laps = 64;
constexpr std::uint64_t most_unrolled_instructions = 6000;

/// In place of a label: the path does not go on from here.
constexpr Id ended = 0;

class Walker {
 public:
  explicit Walker(Context& context) : context_(context), code_(context.code), paths_(context) {}

  Value inline_function(Id id, std::uint32_t call = 0) {
    const Function& function = context_.program.functions.at(id);
    const std::size_t first_slot = context_.slots.size();
    context_.count_copies(search_cost * function.blocks.size());
    frames_.push_back({id, reserve(function.header.type), call});
    const std::size_t end_of_result = context_.slots.size();
    for (const Block& block : function.blocks) {
      for (const Inst& phi : block.phis) phi_slots_[phi.result] = reserve(phi.type);
    }
    paths_.open(id, Gathers::always);
    visited_.emplace_back();
    run(function.blocks.at(0).label);
    visited_.pop_back();
    // After a function that never returns, the caller's code is unreachable but harmless.
    paths_.close();
    Value result(context_.slots.begin() + first_slot, context_.slots.begin() + end_of_result);
    for (Scalar& each : result) each = each.kind == Scalar::Kind::any ? constant(each.rep, 0) : each;
    context_.slots.resize(first_slot);
    context_.slot_names.erase(context_.slot_names.lower_bound(first_slot), context_.slot_names.end());
    frames_.pop_back();
    return result;
  }

 private:
  struct Frame {
    Id function = 0;
    std::size_t result_slot = 0;
    std::uint32_t call = 0;  ///< For Line::call.
  };

  std::size_t reserve(Id type) {
    const Value fresh = context_.filled(context_.type(type), {});
    context_.slots.insert(context_.slots.end(), fresh.begin(), fresh.end());
    return context_.slots.size() - fresh.size();
  }

  void assign(std::size_t slot, const Value& value) {
    context_.count_copies(value.size());
    for (const Scalar& each : value) context_.slots.at(slot++) = each;
  }

  void run(Id label) {
    if (depth_++ > limits::nesting)
      context_.refuse(fmt::format("control flow nested more than {} deep", limits::nesting));
    while (label != ended) {
      const Block& block = context_.program.block(label);
      label = block.merge && block.merge->op == spv::OpLoopMerge ? loop(block, *block.merge) : lower_block(block);
    }
    --depth_;
  }

  void pass_phis(Id from, Id to) {
    for (const Inst& phi : context_.program.block(to).phis) {
      context_.count_copies(phi.operands.size());
      for (std::size_t at = 0; at < phi.operands.size(); at += 2) {
        if (phi[at + 1] == from) assign(phi_slots_.at(phi.result), context_.value(phi[at]));
      }
    }
  }

  Id enter(Id label) {
    if (!paths_.ends_a_construct(label)) return label;
    paths_.leave(label);
    return ended;
  }

  Id take(Id from, Id to) {
    pass_phis(from, to);
    return enter(to);
  }

  Id close() {
    const Id target = paths_.innermost().target;
    return paths_.close() ? enter(target) : ended;
  }

  void visit(const Inst& inst) {
    if (context_.shader.files.contains(inst.line.file))
      code_.line = {inst.line.file, inst.line.number, frames_.back().call};
    context_.count_copies(search_cost + inst.operands.size());
    ++instructions_;
  }

  Id lower_block(const Block& block) {
    if (!visited_.back().insert(block.label).second) context_.refuse("control flow that joins without a merge block");
    for (const Inst& phi : block.phis) {
      const auto first = context_.slots.begin() + phi_slots_.at(phi.result);
      context_.define(phi, Value(first, first + context_.type(phi.type).leaves));
    }
    for (const Inst& inst : block.body) {
      visit(inst);
      inst.op == spv::OpFunctionCall ? call(inst) : lower_instruction(context_, inst);
    }
    visit(block.terminator);
    return terminate(block);
  }

  void call(const Inst& inst) {
    const std::vector<Inst>& parameters = context_.program.functions.at(inst[0]).parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const Id argument = inst[index + 1];
      if (context_.type(parameters[index].type).kind == Type::Kind::pointer) {
        context_.define(parameters[index].result, context_.pointer(argument));
      } else {
        context_.define(parameters[index], context_.value(argument));
      }
    }
    // glslang appends the parameters' types to a name, and wraps HLSL's entry point in a call of `@main`.
    const std::string name = context_.program.name(inst[0]);
    const bool is_frame = !name.starts_with('@') && code_.line.file != 0;
    context_.define(
        inst, inline_function(inst[0], is_frame ? context_.text.add_call(code_.line, name.substr(0, name.find('(')))
                                                : frames_.back().call));
  }

  Id terminate(const Block& block) {
    const Inst& last = block.terminator;
    switch (last.op) {
      case spv::OpBranch:
        return take(block.label, last[0]);
      case spv::OpBranchConditional:
        return selection(block);
      case spv::OpSwitch:
        return multiway(block);
      case spv::OpReturnValue:
        assign(frames_.back().result_slot, context_.value(last[0]));
        [[fallthrough]];
      case spv::OpReturn:
        return enter(frames_.back().function);
      case spv::OpUnreachable:
        code_.effect("trap");
        return ended;
      default:
        context_.refuse("the instruction Op" + spirv_name("Op", last.op));
    }
  }

  /// If the block does nothing but `break`, `continue` or `return`, where it goes.
  std::optional<Id> bare_exit(Id label) const {
    const Block& block = context_.program.block(label);
    const Inst& last = block.terminator;
    if (paths_.ends_a_construct(label) || !block.phis.empty() || !block.body.empty() || block.merge)
      return std::nullopt;
    if (last.op == spv::OpReturn) return frames_.back().function;
    const bool is_exit = last.op == spv::OpBranch && paths_.ends_a_construct(last[0]);
    return is_exit && context_.program.block(last[0]).phis.empty() ? std::optional(last[0]) : std::nullopt;
  }

  Id selection(const Block& block) {
    const Inst& last = block.terminator;
    const Scalar condition = last[1] == last[2] ? truth(true) : context_.scalar(last[0]);
    if (!block.merge || block.merge->op != spv::OpSelectionMerge) return branch(block, condition);
    const Id merge = (*block.merge)[0];
    if (last[2] == merge && last[1] != merge && !condition.is_constant()) {
      if (const std::optional<Id> exit = bare_exit(last[1])) {
        paths_.leave(*exit, condition);
        return take(block.label, merge);
      }
    }
    paths_.open(merge, condition.is_constant() ? Gathers::once_awaited : Gathers::always);
    run(branch(block, condition));
    return close();
  }

  Id branch(const Block& block, Scalar condition) {
    const Id if_true = block.terminator[1], if_false = block.terminator[2];
    if (condition.is_constant()) return take(block.label, condition.is(0) ? if_false : if_true);
    for (const bool negated : {true, false}) {
      const Id away = negated ? if_false : if_true;
      if (!paths_.ends_a_construct(away)) continue;
      pass_phis(block.label, away);
      paths_.leave(away, condition, negated);
      return take(block.label, negated ? if_true : if_false);
    }
    const std::string label = code_.new_label();
    const Paths::Edge other_side = paths_.split(label, condition, true);
    run(take(block.label, if_true));
    paths_.resume(label, {other_side});
    return take(block.label, if_false);
  }

  // A case that falls through to another must be lowered before it, and a depth-first search finishes it after.
  std::vector<Id> cases_last_first(const Block& block) const {
    const std::vector<Id> successors = context_.program.successors(block);
    const std::set<Id> targets(successors.begin(), successors.end());
    std::vector<Id> cases;
    std::set<Id> seen;
    for (std::vector<std::pair<Id, bool>> work{{block.label, false}}; !work.empty();) {
      const auto [label, is_finished] = work.back();
      work.pop_back();
      context_.count_copies(search_cost);
      if (is_finished) {
        cases.push_back(label);
      } else if (!paths_.ends_a_construct(label) && seen.insert(label).second) {
        if (targets.contains(label)) work.emplace_back(label, true);
        for (const Id next : context_.program.successors(context_.program.block(label))) work.emplace_back(next, false);
      }
    }
    return cases;
  }

  // Each case starts where a construct ends, and these nest, so that one case can fall through to the next.
  Id multiway(const Block& block) {
    if (!block.merge) context_.fail("malformed SPIR-V: a switch has no merge block");
    const Inst& last = block.terminator;
    const Scalar selector = context_.scalar(last[0]);
    std::map<Id, Scalar> conditions{{last[1], truth(false)}};
    for (const auto& [value, target] : context_.program.cases(last)) {
      Scalar& condition = conditions.try_emplace(target, truth(false)).first->second;
      condition = code_.either(condition, code_.compare(Compare::eq, selector, constant(selector.rep, value)));
    }
    paths_.open((*block.merge)[0], Gathers::always);
    const std::vector<Id> cases = cases_last_first(block);
    for (const Id each : cases) paths_.open(each, Gathers::never);

    Id otherwise = last[1];
    for (const auto& [target, condition] : conditions) {
      pass_phis(block.label, target);
      if (condition.is(1)) otherwise = target;
      if (!condition.is_constant() && target != last[1]) paths_.leave(target, condition);
    }
    paths_.leave(otherwise);
    for (std::size_t left = cases.size(); left > 0; --left) run(close());
    return close();
  }

  Id loop(const Block& header, const Inst& merge) {
    paths_.open(merge[0], Gathers::always);
    if (!unroll(header, merge)) roll(header, merge);
    return close();
  }

  /// True if some path comes round to the header again.
  bool lap(const Block& header, Id continuing) {
    paths_.open(header.label, Gathers::never);
    if (continuing != header.label) paths_.open(continuing, Gathers::once_awaited);
    visited_.emplace_back();
    run(lower_block(header));
    if (continuing != header.label) run(close());
    visited_.pop_back();
    return paths_.close();
  }

  // Follows the laps for as long as constants decide them. If that does not end the loop soon, it is all undone.
  bool unroll(const Block& header, const Inst& merge) {
    if ((merge[2] & spv::LoopControlDontUnrollMask) != 0 || rolled_.contains(header.label)) return false;
    context_.count_copies(context_.slots.size());
    const Value slots = context_.slots;
    const Paths::Construct untouched = paths_.innermost();
    const Emitter::Mark start = code_.mark();
    const std::uint64_t limit = instructions_ + most_unrolled_instructions;
    for (unsigned laps = 0; laps <= most_unrolled_laps && instructions_ < limit; ++laps) {
      if (!lap(header, merge[1])) return true;
      if (!paths_.innermost().arrivals.empty()) break;
    }
    rolled_.insert(header.label);
    code_.erase_since(start);
    code_.line = start.line;
    context_.slots = slots;
    paths_.innermost() = untouched;
    return false;
  }

  void roll(const Block& header, const Inst& merge) {
    std::set<std::size_t> changed = slots_changed_in_loop(context_, header.label, merge[0]);
    changed.insert(Context::lanes_slot);
    for (const Inst& phi : header.phis) {
      for (std::size_t leaf = 0; leaf < context_.type(phi.type).leaves; ++leaf)
        changed.insert(phi_slots_.at(phi.result) + leaf);
    }
    context_.count_copies(search_cost * changed.size());
    std::map<std::size_t, Scalar> carried;
    for (const std::size_t slot : changed) {
      const Scalar reg = carried[slot] = context_.register_for(slot, context_.slots.at(slot).rep);
      code_.add(paths_.copy(reg, std::exchange(context_.slots[slot], reg)));
    }
    const std::string top = code_.new_label();
    code_.place(top);
    if (!lap(header, merge[1])) return;
    carry_over(carried);
    code_.jump(top);
  }

  // The copies act as one, so a carried register that another takes over is saved first.
  void carry_over(const std::map<std::size_t, Scalar>& carried) {
    const std::uint64_t first = carried.begin()->second.bits, last = carried.rbegin()->second.bits;
    for (const auto& [slot, reg] : carried) {
      Scalar& next = context_.slots[slot];
      if (next == reg || !next.is_register() || next.bits < first || next.bits > last) continue;
      const Scalar saved = code_.new_register(reg.rep);
      code_.add(paths_.copy(saved, std::exchange(next, saved)));
    }
    for (const auto& [slot, reg] : carried) {
      if (context_.slots[slot] != reg) code_.add(paths_.copy(reg, context_.slots[slot]));
    }
  }

  Context& context_;
  Builder& code_;
  Paths paths_;
  std::vector<Frame> frames_;
  std::map<Id, std::size_t> phi_slots_;
  std::vector<std::set<Id>> visited_;  ///< The blocks lowered so far in each open call and lap.
  std::set<Id> rolled_;
  std::uint64_t instructions_ = 0;
  std::size_t depth_ = 0;  ///< Of `run`.
};

}  // namespace

void lower_entry_point(Context& context) {
  Walker(context).inline_function(context.shader.entry_point.function);
  context.code.effect("ret");
}

}  // namespace warpsim::shader
