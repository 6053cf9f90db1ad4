#pragma once

#include <map>
#include <string>
#include <vector>

#include "isa/module.h"

namespace warpsim::isa {

/// Names that take the place of the module's own, by index.
struct Renaming {
  std::map<std::uint32_t, std::string> registers, variables;
  std::map<std::uint32_t, std::string> labels;  ///< By instruction.
};

class InstructionPrinter {
 public:
  /// `function` is null outside any function.
  InstructionPrinter(const Module& module, const Function* function, const Renaming& renaming)
      : module_(module), function_(function), renaming_(renaming) {}

  /// A `brx.idx` names `list` in place of its labels, and an indirect call as its prototype, unless it is empty.
  std::string print(const Instruction& instruction, const std::string& list = {}) const;
  std::string print(const Operand& operand) const;
  std::string print_all(const std::vector<Operand>& operands) const;

 private:
  std::string print_operands(const Instruction& instruction, const std::string& list) const;
  std::string print_raw_operands(const Instruction& instruction) const;
  std::string label_at(std::uint32_t instruction) const;

  const Module& module_;
  const Function* function_;
  const Renaming& renaming_;
};

std::string print_constant(std::uint64_t bits, Type type);

}  // namespace warpsim::isa
