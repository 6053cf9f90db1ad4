// Barriers, fences and atomics.
#include <fmt/format.h>

#include "frontend/lang/shader/lower/context.h"
#include "isa/ptx/pragma.h"

namespace warpsim::shader {
namespace {

constexpr std::uint64_t both_ways =
    std::uint64_t{spv::MemorySemanticsAcquireReleaseMask} | spv::MemorySemanticsSequentiallyConsistentMask;
constexpr std::uint64_t releases = spv::MemorySemanticsReleaseMask | both_ways;
constexpr std::uint64_t acquires = spv::MemorySemanticsAcquireMask | both_ways;
constexpr std::uint64_t device_memory = std::uint64_t{spv::MemorySemanticsUniformMemoryMask} |
                                        spv::MemorySemanticsImageMemoryMask |
                                        spv::MemorySemanticsAtomicCounterMemoryMask;
constexpr std::uint64_t all_memory = device_memory | spv::MemorySemanticsWorkgroupMemoryMask;

bool spans_workgroups(std::uint64_t scope) {
  return scope == spv::ScopeCrossDevice || scope == spv::ScopeDevice || scope == spv::ScopeQueueFamily;
}

/// A barrier or fence that orders only the memory that `semantics` names.
void synchronise(Builder& code, std::string_view instruction, std::uint64_t semantics) {
  const isa::OrderedMemory named{.shared = (semantics & spv::MemorySemanticsWorkgroupMemoryMask) != 0,
                                 .global = (semantics & device_memory) != 0};
  std::string text(instruction);
  for (const auto& [pragma, memory] : isa::ordering_pragmas) {
    if (memory == named) text = fmt::format(".pragma \"{}\"; {}", pragma, instruction);
  }
  code.effect(text);
}

void fence(Builder& code, bool across_workgroups, std::uint64_t semantics = all_memory) {
  synchronise(code, across_workgroups ? "membar.gl" : "membar.cta", semantics);
}

// `memoryBarrierShared()` has device scope, but orders nothing that another workgroup can see.
bool orders_other_workgroups(const Context& context, Id scope, Id semantics) {
  return spans_workgroups(context.literal(scope)) && (context.literal(semantics) & device_memory) != 0;
}

void control_barrier(Context& context, const Inst& inst) {
  const std::uint64_t semantics = context.literal(inst[2]);
  const bool fences = orders_other_workgroups(context, inst[1], inst[2]);
  if (fences) fence(context.code, true, semantics);
  if (context.literal(inst[0]) == spv::ScopeSubgroup) {
    context.code.effect("bar.warp.sync ?", {member_mask(context)});
  } else if (context.literal(inst[0]) == spv::ScopeWorkgroup) {
    synchronise(context.code, "bar.sync 0", semantics);
  } else {
    context.refuse("a barrier that is wider than a workgroup");
  }
  // The second fence releases what the others wrote before the barrier.
  if (fences) fence(context.code, true, semantics);
}

/// One atomic instruction's memory and scope.
class Atomic {
 public:
  Atomic(Context& context, const Inst& inst)
      : context_(context), pointer_(context.pointer(inst[0])), rep_(rep_of(pointer_.type())) {
    if (pointer_.space != isa::Space::global && pointer_.space != isa::Space::shared) {
      context.refuse("an atomic operation outside buffers, images and shared memory");
    }
    if (pointer_.type().bits < 32) context.refuse("a 16-bit atomic operation");
    scope_ = spans_workgroups(context.literal(inst[1])) ? "gpu" : "cta";
  }

  Rep rep() const { return rep_; }

  /// `operation` ends with the letter of its type. Without `result`, a new register takes the old value.
  Scalar update(std::string_view operation, const Value& operands, Scalar guard = truth(true), Scalar result = {}) {
    if (!result.is_register()) result = context_.code.new_register(operands.at(0).rep);
    auto [address, inputs] = address_of(context_, pointer_, pointer_.placed.offset);
    inputs.insert(inputs.end(), operands.begin(), operands.end());
    const std::string text = fmt::format("atom.relaxed.{}{}.{}{} ?, {}, {}", scope_, space_suffix(pointer_), operation,
                                         bits_of(rep_), address, operands.size() == 1 ? "?" : "?, ?");
    context_.code.add({Statement::Kind::effect, text, {result}, inputs, guard});
    return result;
  }

  // Floats order as signed integers if positive, and the other way round as unsigned ones if negative.
  Scalar float_bound(bool is_minimum, Scalar value) {
    Builder& code = context_.code;
    const Scalar bits = code.in_register(context_.to_bits(value, pointer_.type()));
    const Scalar is_negative = code.compare(Compare::slt, bits, constant(bits.rep, 0));
    const Scalar old = update(is_minimum ? "max.u" : "min.u", {bits}, is_negative);
    return code.reinterpret(update(is_minimum ? "min.s" : "max.s", {bits}, code.invert(is_negative), old), rep_);
  }

  Scalar load() {
    const auto [address, inputs] = address_of(context_, pointer_, pointer_.placed.offset);
    const Scalar result = context_.code.new_register(rep_);
    context_.code.add({Statement::Kind::effect, fmt::format("ld{} ?, {}", suffixes(), address), {result}, inputs});
    return result;
  }

  Scalar store(Scalar value) {
    auto [address, inputs] = address_of(context_, pointer_, pointer_.placed.offset);
    inputs.push_back(value);
    context_.code.effect(fmt::format("st{} {}, ?", suffixes(), address), inputs);
    return {};
  }

 private:
  std::string suffixes() const {
    return fmt::format(".relaxed.{}{}.{}", scope_, space_suffix(pointer_), name_of(rep_));
  }

  Context& context_;
  const Pointer& pointer_;
  Rep rep_;
  std::string_view scope_;
};

Scalar perform(Context& context, const Inst& inst) {
  Atomic atomic(context, inst);
  const auto operand = [&] { return context.scalar(inst[3]); };
  const auto update = [&](std::string_view operation) { return atomic.update(operation, {operand()}); };
  // clang-format off
  switch (inst.op) {
    case spv::OpAtomicLoad: return atomic.load();
    case spv::OpAtomicStore: return atomic.store(operand());
    case spv::OpAtomicExchange: return update("exch.b");
    case spv::OpAtomicIIncrement: return atomic.update("add.u", {constant(atomic.rep(), 1)});
    case spv::OpAtomicIDecrement: return atomic.update("add.u", {constant(atomic.rep(), UINT64_MAX)});
    case spv::OpAtomicIAdd: return update("add.u");
    case spv::OpAtomicISub:
      return atomic.update("add.u", {context.code.integer(IntOp::sub, constant(atomic.rep(), 0), operand())});
    case spv::OpAtomicSMin: return update("min.s");
    case spv::OpAtomicUMin: return update("min.u");
    case spv::OpAtomicSMax: return update("max.s");
    case spv::OpAtomicUMax: return update("max.u");
    case spv::OpAtomicAnd: return update("and.b");
    case spv::OpAtomicOr: return update("or.b");
    case spv::OpAtomicXor: return update("xor.b");
    case spv::OpAtomicFAddEXT: return update("add.f");
    case spv::OpAtomicFMinEXT: case spv::OpAtomicFMaxEXT:
      return atomic.float_bound(inst.op == spv::OpAtomicFMinEXT, operand());
    default: return atomic.update("cas.b", {context.scalar(inst[5]), context.scalar(inst[4])});
  }
  // clang-format on
}

bool is_atomic(spv::Op op) {
  return (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) || op == spv::OpAtomicFAddEXT ||
         op == spv::OpAtomicFMinEXT || op == spv::OpAtomicFMaxEXT;
}

}  // namespace

bool lower_synchronisation(Context& context, const Inst& inst) {
  if (inst.op == spv::OpControlBarrier) {
    control_barrier(context, inst);
  } else if (inst.op == spv::OpMemoryBarrier) {
    fence(context.code, orders_other_workgroups(context, inst[0], inst[1]), context.literal(inst[1]));
  } else if (is_atomic(inst.op)) {
    const std::uint64_t semantics = context.literal(inst[2]);
    const bool is_wide = spans_workgroups(context.literal(inst[1]));
    if ((semantics & releases) != 0) fence(context.code, is_wide);
    context.define(inst, {perform(context, inst)});
    if ((semantics & acquires) != 0) fence(context.code, is_wide);
  } else {
    return false;
  }
  return true;
}

}  // namespace warpsim::shader
