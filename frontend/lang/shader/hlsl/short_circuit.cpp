// glslang translates `c ? a : b` to the code of c, that of a, that of b, and then an OpSelect. It shares no value
// between expressions, so the code of an operand is what lies between the end of the one before and its own end. Here
// those stretches become the two sides of a branch. `a && b` is `a ? b : false`, and `a || b` is `a ? true : b`.
//
// A choice whose sides only compute stays as it is: nobody could tell, and a branch is slower.
#include "frontend/lang/shader/hlsl/short_circuit.h"

#include <algorithm>
#include <array>
#include <set>

namespace warpsim::shader {
namespace {

class ShortCircuiter {
 public:
  explicit ShortCircuiter(std::vector<Inst> code) : code_(std::move(code)), effects_before_{0} {
    for (std::size_t at = 0; at < code_.size(); ++at) {
      const Inst& inst = code_[at];
      if (inst.result != 0) places_[inst.result] = at;
      if (inst.op == spv::OpName && inst.text(1) == "param") arguments_.insert(inst[0]);
      if (inst.op == spv::OpName) named_.insert(inst[0]);
      if (leads_to_shared_memory(inst)) shared_.insert(inst.result != 0 ? inst.result : inst[0]);
      if (inst.op == spv::OpFunction && first_function_ == 0) first_function_ = at;
      next_id_ = std::max(next_id_, inst.result + 1);
      effects_before_.push_back(effects_before_.back() + (first_function_ != 0 && can_be_noticed(inst)));
    }
  }

  std::vector<Inst> rewrite() {
    for (std::size_t at = first_function_; at < code_.size(); ++at) {
      if (const std::optional<Choice> choice = choice_at(at)) branch(*choice, at);
    }
    std::vector<Inst> result;
    for (std::size_t at = 0; at < code_.size(); ++at) {
      if (const auto added = before_.find(at); added != before_.end()) {
        result.insert(result.end(), added->second.begin(), added->second.end());
      }
      result.push_back(std::move(phis_.contains(at) ? phis_.at(at) : code_[at]));
    }
    return result;
  }

 private:
  struct Choice {
    Id condition = 0, if_true = 0, if_false = 0;
    std::size_t end = 0;  ///< Of the code of the sides.
  };

  const Inst& definition(Id id) const { return code_[places_.at(id)]; }
  // A constant, or a parameter that is passed by value.
  bool has_no_code(Id id) const {
    return !places_.contains(id) || places_.at(id) < first_function_ || definition(id).op == spv::OpFunctionParameter;
  }

  bool leads_to_shared_memory(const Inst& inst) const {
    if (inst.op == spv::OpDecorate) return inst[1] == spv::DecorationBufferBlock;
    if (inst.op == spv::OpTypePointer) {
      return inst[0] == spv::StorageClassWorkgroup || inst[0] == spv::StorageClassStorageBuffer ||
             shared_.contains(inst[1]);
    }
    return shared_.contains(inst.type) || (inst.op == spv::OpAccessChain && shared_.contains(inst[0]));
  }

  // Whether running it needlessly could change a result or make a finding.
  bool can_be_noticed(const Inst& inst) const {
    const auto varies = [&](Id index) { return !places_.contains(index) || places_.at(index) >= first_function_; };
    if (inst.op == spv::OpAccessChain) return std::ranges::any_of(inst.from(1), varies);
    if (inst.op == spv::OpLoad) return shared_.contains(inst[0]);
    return inst.op == spv::OpStore || inst.op == spv::OpFunctionCall || inst.op == spv::OpVectorExtractDynamic ||
           (inst.op >= spv::OpImageFetch && inst.op <= spv::OpImageWrite) ||
           (inst.op >= spv::OpAtomicLoad && inst.op <= spv::OpAtomicXor) ||
           (inst.op >= spv::OpGroupNonUniformElect && inst.op <= spv::OpGroupNonUniformQuadSwap);
  }

  std::optional<Choice> choice_at(std::size_t at) const {
    const Inst& inst = code_[at];
    if (inst.op == spv::OpSelectionMerge) return choice_of_composites(at);
    if (inst.op != spv::OpSelect && inst.op != spv::OpLogicalAnd && inst.op != spv::OpLogicalOr) return std::nullopt;
    Id condition = inst[0];
    // To choose between vectors, glslang spreads a scalar condition over a vector last of all.
    const Inst& last = code_[at - 1];
    const bool is_spread = inst.op == spv::OpSelect && last.op == spv::OpCompositeConstruct &&
                           last.result == condition &&
                           std::ranges::equal(last.from(1), last.from(0).first(last.operands.size() - 1));
    if (is_spread) condition = last[0];
    if (!places_.contains(condition) || definition(definition(condition).type).op != spv::OpTypeBool)
      return std::nullopt;
    if (inst.op == spv::OpSelect) return Choice{condition, inst[1], inst[2], at - is_spread};
    return inst.op == spv::OpLogicalAnd ? Choice{condition, inst[1], condition, at}
                                        : Choice{condition, condition, inst[1], at};
  }

  // Between structs or matrices, it chooses with an `if` whose sides store one of the two in a nameless variable.
  std::optional<Choice> choice_of_composites(std::size_t at) const {
    constexpr std::array pattern{
        spv::OpBranchConditional, spv::OpLabel, spv::OpStore, spv::OpBranch, spv::OpLabel, spv::OpStore, spv::OpBranch};
    const std::span rest = std::span(code_).subspan(at + 1);
    if (rest.size() < pattern.size() || !std::ranges::equal(rest.first(pattern.size()), pattern, {}, &Inst::op)) {
      return std::nullopt;
    }
    const Inst &if_true = rest[2], &if_false = rest[5];
    if (if_true[0] != if_false[0] || named_.contains(if_true[0])) return std::nullopt;
    return Choice{rest[0][0], if_true[1], if_false[1], at};
  }

  // Past the stores that follow a value: those of `x = value` and `i++`, and the `out` arguments of a call.
  std::size_t end_of(Id value, std::size_t limit) const {
    const Inst& inst = definition(value);
    std::set<Id> own{value};
    if (inst.op == spv::OpFunctionCall) {
      for (const Id argument : inst.from(1)) {
        if (arguments_.contains(argument)) own.insert(argument);
      }
    }
    std::size_t end = places_.at(value) + 1;
    for (std::size_t at = end; at < limit; ++at) {
      const Inst& later = code_[at];
      if (later.op == spv::OpStore && own.contains(later[1])) end = at + 1;
      const std::size_t last_id = later.op == spv::OpVectorShuffle ? 1 : 0;  // A swizzle is stored by a shuffle.
      if (later.type != 0 && later.operands.size() > last_id &&
          (own.contains(later[0]) || own.contains(later[last_id]))) {
        own.insert(later.result);
      }
    }
    return end;
  }

  // Where the code of the sides starts if the condition has none.
  std::size_t start_of(const Choice& choice) const {
    std::set<Id> needed;
    const auto need = [&](Id id) {
      if (!has_no_code(id) && (definition(id).op != spv::OpVariable || arguments_.contains(id)) &&
          places_.at(id) < choice.end) {
        needed.insert(id);
      }
    };
    need(choice.if_true);
    need(choice.if_false);
    std::size_t start = choice.end;
    for (std::size_t at = start; !needed.empty() && code_[at - 1].op != spv::OpLabel;) {
      const Inst& inst = code_[--at];
      if (needed.erase(inst.op == spv::OpStore ? inst[0] : inst.result) == 0) continue;
      start = at;
      for (const Id operand : value_operands(inst)) need(operand);
    }
    return start;
  }

  // Without the literals, which could be mistaken for ids.
  static std::span<const Id> value_operands(const Inst& inst) {
    if (inst.op == spv::OpExtInst) return inst.from(2);
    if (inst.op == spv::OpStore || inst.op == spv::OpFunctionCall) return inst.from(1);
    if (inst.op == spv::OpCompositeExtract || inst.op == spv::OpLoad) return inst.from(0).first(1);
    const bool has_two = inst.op == spv::OpVectorShuffle || inst.op == spv::OpCompositeInsert;
    return has_two ? inst.from(0).first(2) : inst.from(0);
  }

  void branch(const Choice& choice, std::size_t at) {
    const std::size_t start = has_no_code(choice.condition) ? start_of(choice) : end_of(choice.condition, choice.end);
    const auto has_code = [&](Id side) { return side != choice.condition && !has_no_code(side); };
    const auto is_earlier = [&](Id side) { return has_code(side) && places_.at(side) < start; };
    // With a vector as the condition, the sides come first, and both do run.
    if (is_earlier(choice.if_true) || is_earlier(choice.if_false)) return;
    if (start >= choice.end || effects_before_[start] == effects_before_[choice.end]) return;
    const std::size_t middle = code_[at].op == spv::OpLogicalAnd ? choice.end
                               : has_code(choice.if_true)        ? end_of(choice.if_true, choice.end)
                                                                 : start;

    const Id true_start = next_id_++, true_end = next_id_++, false_start = next_id_++, false_end = next_id_++,
             merge = next_id_++;
    const Inst& inst = code_[at];
    const auto label = [&](Id id) { return Inst{spv::OpLabel, 0, id, {}, inst.line}; };
    const auto plain = [&](spv::Op op, std::vector<Id> operands) {
      return Inst{op, 0, 0, std::move(operands), inst.line};
    };
    const auto go_to = [&](Id id) { return plain(spv::OpBranch, {id}); };
    // An outer choice is met after those inside it, and goes in front of what they put at the same place.
    const auto add = [&](std::size_t place, std::initializer_list<Inst> added) {
      before_[place].insert(before_[place].begin(), added);
    };
    // Each side ends in a block of its own, whose label the OpPhi can name.
    add(choice.end, {go_to(false_end), label(false_end), go_to(merge), label(merge)});
    add(middle, {go_to(true_end), label(true_end), go_to(merge), label(false_start)});
    add(start, {plain(spv::OpSelectionMerge, {merge, 0}),
                plain(spv::OpBranchConditional, {choice.condition, true_start, false_start}), label(true_start)});
    if (inst.op == spv::OpSelectionMerge) return;
    phis_[at] = {spv::OpPhi, inst.type, inst.result, {choice.if_true, true_end, choice.if_false, false_end}, inst.line};
  }

  std::vector<Inst> code_;
  std::vector<std::size_t> effects_before_;  ///< For each place, how many instructions before it can be noticed.
  std::unordered_map<Id, std::size_t> places_;
  std::set<Id> named_, arguments_;  ///< The latter are the variables in which glslang passes arguments.
  std::set<Id> shared_;             ///< The types of, and pointers into, what other invocations may write.
  std::map<std::size_t, std::vector<Inst>> before_;  ///< What is to be inserted.
  std::map<std::size_t, Inst> phis_;                 ///< What takes the place of a choice.
  std::size_t first_function_ = 0;
  Id next_id_ = 1;
};

}  // namespace

std::vector<Inst> with_short_circuits(std::vector<Inst> code) { return ShortCircuiter(std::move(code)).rewrite(); }

}  // namespace warpsim::shader
