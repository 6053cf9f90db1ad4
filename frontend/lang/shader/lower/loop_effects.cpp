#include "frontend/lang/shader/lower/context.h"

namespace warpsim::shader {
namespace {

Id root_of(Context& context, Id pointer) {
  const Program& program = context.program;
  for (const Inst* inst = program.definition(pointer); inst != nullptr; inst = program.definition(pointer)) {
    if (inst->op != spv::OpAccessChain && inst->op != spv::OpInBoundsAccessChain && inst->op != spv::OpCopyObject)
      break;
    context.count_copies(search_cost);
    pointer = (*inst)[0];
  }
  return pointer;
}

class WriteFinder {
 public:
  explicit WriteFinder(Context& context) : context_(context), program_(context.program) {}

  void scan(const Block& block, bool in_callee) {
    context_.count_copies(search_cost * (1 + block.body.size()));
    for (const Inst& inst : block.body) {
      if (inst.op == spv::OpStore || inst.op == spv::OpCopyMemory) note(inst[0], in_callee);
      if (inst.op != spv::OpFunctionCall && inst.op != spv::OpExtInst) continue;
      for (const Id argument : inst.from(inst.op == spv::OpExtInst ? 2 : 1)) note(argument, in_callee);
      if (inst.op == spv::OpFunctionCall && callees_.insert(inst[0]).second) {
        for (const Block& inner : program_.functions.at(inst[0]).blocks) scan(inner, true);
      }
    }
  }

  std::set<Id> written;

 private:
  void note(Id pointer, bool in_callee) {
    const Id root = root_of(context_, pointer);
    const Inst* inst = program_.definition(root);
    const bool is_global = inst != nullptr && inst->op == spv::OpVariable && (*inst)[0] != spv::StorageClassFunction;
    if (is_global || !in_callee) written.insert(root);
  }

  Context& context_;
  const Program& program_;
  std::set<Id> callees_;
};

}  // namespace

std::set<std::size_t> slots_changed_in_loop(Context& context, Id header, Id merge) {
  WriteFinder finder(context);
  std::set<Id> seen{header, merge};
  for (std::vector<Id> work{header}; !work.empty();) {
    const Block& block = context.program.block(work.back());
    work.pop_back();
    finder.scan(block, false);
    for (const Id next : context.program.successors(block)) {
      if (seen.insert(next).second) work.push_back(next);
    }
  }
  std::set<std::size_t> slots;
  for (const Id root : finder.written) {
    const auto found = context.pointers.find(root);
    if (found == context.pointers.end() || found->second.space || found->second.constant != 0) continue;
    const Pointer& pointer = found->second;
    // Which image or sampler a variable means is settled while lowering.
    if (pointer.type().kind == Type::Kind::image || pointer.type().kind == Type::Kind::sampler) continue;
    for (std::size_t leaf = 0; leaf < std::max(pointer.type().leaves, pointer.component_count); ++leaf) {
      slots.insert(pointer.slot + leaf);
    }
  }
  return slots;
}

}  // namespace warpsim::shader
