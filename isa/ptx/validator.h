#pragma once

#include <vector>

#include "isa/opcode.h"
#include "isa/ptx/declaration.h"

namespace warpsim::isa {

/// Checks operands as they were read, where a register has its declared type and an immediate that of its Constant,
/// and gives each the type that the instruction uses it as.
class Validator {
 public:
  /// Errors point at `start`, the operand's first token.
  Validator(const Module& module, const Function& function, const Mnemonic& mnemonic, const Lexer& lexer,
            const Token& start)
      : module_(module), function_(function), mnemonic_(mnemonic), lexer_(lexer), start_(start) {}

  void check(Operand& operand, const OperandRule& rule) const;
  /// The selector and sign of one operand of a video instruction.
  void check_video(const std::vector<Operand>& operands, std::size_t position) const;
  /// The results (if `written`) or the arguments of a call.
  void check_list(Operand& list, const std::vector<Declaration>& declared, bool written) const;

 private:
  void check_scalar(Operand& operand, Type type, const OperandRule& rule) const;
  void check_vector(Operand& operand, OperandRule rule) const;
  void check_parts(Operand& operand, const OperandRule& rule) const;
  void check_pair(Operand& operand, const OperandRule& rule) const;
  void check_axes(Operand& operand, const OperandRule& rule, bool starts_with_layer) const;
  void check_texel(Operand& operand, const OperandRule& rule) const;
  void check_address(Operand& operand) const;
  [[noreturn]] void fail_mismatch(const Operand& operand, Type type) const;
  [[noreturn]] void fail_needs(std::string_view what, const std::string& help = {}) const;

  const Module& module_;
  const Function& function_;
  const Mnemonic& mnemonic_;
  const Lexer& lexer_;
  const Token& start_;
};

}  // namespace warpsim::isa
