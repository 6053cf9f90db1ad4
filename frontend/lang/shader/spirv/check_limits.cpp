#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "frontend/lang/shader/spirv/limits.h"
#include "frontend/lang/shader/spirv/program.h"
#include "isa/error.h"

namespace warpsim::shader {
namespace {

class LimitChecker {
 public:
  LimitChecker(const Program& program, const std::string& file) : program_(program), file_(file) {}

  void check_types() const {
    struct Extent {
      unsigned depth = 0;
      std::uint64_t members = 0;
    };
    std::unordered_map<Id, Extent> extents;
    for (const Inst& inst : program_.globals) {
      const bool is_struct = inst.op == spv::OpTypeStruct;
      if (!is_struct && inst.op != spv::OpTypeArray && inst.op != spv::OpTypeRuntimeArray) continue;
      Extent extent;
      for (std::size_t at = 0; at < (is_struct ? inst.operands.size() : 1); ++at) {
        extent.depth = std::max(extent.depth, extents[inst[at]].depth + 1);
        extent.members += extents[inst[at]].members + is_struct;
      }
      if (extent.depth > limits::type_depth) refuse(fmt::format("a type nested more than {} deep", limits::type_depth));
      if (extent.members > limits::type_members)
        refuse(fmt::format("a struct of more than {} members in all", limits::type_members));
      extents[inst.result] = extent;
    }
  }

  void check_control_flow() const {
    if (deepest_nesting(program_) > limits::nesting) refuse_nesting();
    for (const auto& [id, function] : program_.functions) {
      for (const Block& block : function.blocks) {
        // A case takes two words, unless its selector is 64 bits wide.
        if (block.terminator.op == spv::OpSwitch && block.terminator.from(2).size() > 2 * limits::switch_cases) {
          refuse(fmt::format("a switch of more than {} cases", limits::switch_cases));
        }
      }
    }
  }

  struct Inlined {
    std::uint64_t instructions = 0;
    std::size_t call_depth = 0;
    bool is_finished = false;
  };

  const Inlined& inlined(Id id, std::size_t callers) {
    if (callers > limits::nesting) refuse_nesting();
    const auto [entry, is_new] = inlined_.try_emplace(id);
    Inlined& size = entry->second;
    if (!is_new && !size.is_finished) refuse("recursion");
    if (!is_new) return size;
    for (const Block& block : program_.functions.at(id).blocks) {
      size.instructions += block.body.size() + 1;
      for (const Inst& inst : block.body) {
        if (inst.op != spv::OpFunctionCall) continue;
        const Inlined& callee = inlined(inst[0], callers + 1);
        size.instructions += callee.instructions;
        size.call_depth = std::max(size.call_depth, callee.call_depth + 1);
      }
    }
    if (size.call_depth > limits::nesting) refuse_nesting();
    if (size.instructions > limits::inlined_instructions) {
      refuse(fmt::format("a shader of more than {} instructions after inlining", limits::inlined_instructions));
    }
    size.is_finished = true;
    return size;
  }

 private:
  [[noreturn]] void refuse(const std::string& what) const {
    throw isa::InputError(what + " is not supported", {}, {.file = file_});
  }
  [[noreturn]] void refuse_nesting() const {
    refuse(fmt::format("control flow nested more than {} deep", limits::nesting));
  }

  const Program& program_;
  const std::string& file_;
  std::map<Id, Inlined> inlined_;
};

}  // namespace

std::size_t deepest_nesting(const Program& program) {
  std::size_t deepest = 0;
  for (const auto& [id, function] : program.functions) {
    std::set<Id> open_merges;
    for (const Block& block : function.blocks) {
      open_merges.erase(block.label);
      if (block.merge) open_merges.insert((*block.merge)[0]);
      deepest = std::max(deepest, open_merges.size());
    }
  }
  return deepest;
}

void check_limits(const Program& program, const std::string& file) {
  LimitChecker checker(program, file);
  checker.check_types();
  checker.check_control_flow();
  for (const EntryPoint& entry : program.entry_points) checker.inlined(entry.function, 0);
}

}  // namespace warpsim::shader
