#pragma once

#include <map>
#include <vector>

#include "sim/decode/step_builder.h"

namespace warpsim::sim {

/// Parameters and calls. A `.param` variable is held as 64-bit values, unless its address is taken. Arguments and
/// results travel in values that all functions share, so a caller needs to know nothing of its callee.
class CallLowering {
 public:
  explicit CallLowering(StepBuilder& builder) : builder_(builder) {}

  /// Lowers an ld.param or st.param of a variable that is held in values. False for any other instruction.
  bool lower_parameter_access();
  /// Lowers a call of a function that the simulator supplies. False if the module defines the callee.
  bool lower_builtin();
  /// `alloca`, `stacksave` or `stackrestore`.
  void lower_stack_change();

  void send(const std::vector<isa::Operand>& operands);
  void receive(const std::vector<isa::Operand>& operands);
  /// The first and last steps of a function that is called.
  void enter();
  void leave();

 private:
  Value stack_pointer();
  bool is_in_memory(std::uint32_t variable) const { return builder_.program().variable_addresses.contains(variable); }
  std::size_t word_count(const isa::Operand& operand) const;
  Value word(std::uint32_t variable, std::size_t index);
  Value read_word(const isa::Operand& operand, std::size_t index);
  void write_word(const isa::Operand& operand, std::size_t index, Value from);
  Value transfer(std::size_t index);
  void change_activation(std::int64_t change);

  StepBuilder& builder_;
  std::map<std::pair<std::uint32_t, std::size_t>, Value> words_;
  std::vector<Value> transfers_;
  Value stack_pointer_ = no_value;
  Value callers_stack_pointer_ = no_value;  // Of the function being lowered, if it has an `alloca`.
  Address stack_base_ = 0;
};

}  // namespace warpsim::sim
