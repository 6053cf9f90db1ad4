#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "sim/ir/loaded_module.h"
#include "sim/ir/program.h"

namespace warpsim::sim {

Width width_of(isa::Type type);

/// A value that holds an address, plus a constant.
struct Pointer {
  Value base = no_value;
  std::int64_t offset = 0;
};

/// Turns the operands of one instruction into values, and appends its steps to the program's last segment.
/// Every step gets the instruction's guard. A reference to a step holds until the next one is added.
class StepBuilder {
 public:
  StepBuilder(Program& program, const LoadedModule& loaded) : program_(program), loaded_(loaded) {}

  void begin(isa::CodePoint code);
  /// Widens the results that go to registers wider than their type.
  void finish();
  /// For steps that run only in lanes that have passed the guard.
  void drop_guard() { guard_ = no_value; }

  Program& program() const { return program_; }
  const isa::Instruction& instruction() const { return program_.module->at(code_); }
  isa::CodePoint code() const { return code_; }
  Width width(Value value) const { return program_.values[value].width; }
  [[noreturn]] void refuse(const std::string& message, const std::string& help = {}) const;

  Value temporary(Width width, unsigned bits = 0);
  Value constant(std::uint64_t bits, Width width = Width::word);
  Value special(isa::SpecialRegister name, Width width = Width::word);
  Value parameter(std::uint32_t offset, isa::Type type);

  /// A source without parts, in the word of its type and with any `!` applied.
  Value read(const isa::Operand& leaf);
  /// Where a step must put a destination without parts.
  Value write(const isa::Operand& leaf);
  /// The same for each leaf.
  Values read_all(const isa::Operand& operand);
  Values write_all(const isa::Operand& operand);
  /// Of an operand in brackets, as an address in `space`.
  Pointer pointer(const isa::Operand& address, isa::Space space);
  /// The same as one value of 64 bits.
  Value wide_address(const isa::Operand& address, isa::Space space);
  /// A variable's address in its own space, plus `offset`.
  Value address_of(std::uint32_t variable, std::uint64_t offset, Width width);
  /// A local address of the function's current activation.
  Value in_activation(Value address);

  /// The instruction's guard and position, with nothing to do yet.
  Step blank_step() const;
  Step& add(Step::Kind kind, Binding binding, Values results, Values sources);
  /// A pure step into a new temporary.
  Value compute(Binding binding, Width width, Values sources, Flow flow = Flow::mix, unsigned data_sources = 0);
  /// Converts between widths if need be.
  void assign(Value to, Value from, bool is_signed = false);
  Value converted(Value from, Width width, bool is_signed = false);
  Value sum(Value a, Value b);

  /// One access of consecutive elements, 32 bytes at most, which must be aligned to its whole size.
  Step& load(isa::Space space, Pointer from, isa::Type element, Values results);
  Step& store(isa::Space space, Pointer to, isa::Type element, const Values& data);
  Step& access(Handler handler, AccessForm form, Pointer at, Values results, const Values& data);
  /// Orders the memory accesses of a warp's lanes, which must all be running this instruction, as __syncwarp does.
  void order_lanes();

 private:
  Value fixed(ValueInfo info);
  Value plus(Value value, std::uint64_t addend);
  Value subscripted(Value address, const isa::Operand& variable);
  Value register_value(std::uint32_t index);

  Program& program_;
  const LoadedModule& loaded_;
  isa::CodePoint code_;
  Value guard_ = no_value;
  bool guard_negated_ = false;
  std::vector<std::tuple<Value, Value, bool>> widenings_;
  std::map<std::tuple<ValueInfo::Source, Width, isa::Type, std::uint64_t, std::optional<std::uint32_t>>, Value>
      fixed_values_;
};

}  // namespace warpsim::sim
