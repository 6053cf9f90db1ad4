#pragma once

#include "isa/ptx/labels.h"
#include "isa/ptx/operand_reader.h"

namespace warpsim::isa {

/// Reads the instructions of one function, and the lists that its calls and branches name.
class InstructionReader {
 public:
  InstructionReader(ParseContext& context, Lexer& lexer, Function& function, OperandReader& operands, Labels& labels)
      : context_(context), lexer_(lexer), function_(function), operands_(operands), labels_(labels) {}

  /// From after the `@`.
  Operand read_guard();
  /// From after the opcode to after the `;`.
  void read(const Token& opcode, Instruction& instruction);

  // Each reads from after `name: .directive`.
  void read_prototype(const Token& name);
  void read_call_targets(const Token& name);
  void read_branch_targets(const Token& name);

 private:
  const Opcode& read_opcode(const Token& token);
  bool read_operands(const Token& token, const Opcode& opcode, Instruction& instruction);
  void read_operand(OperandRule::Shape shape, Operand& operand);
  Operand read_target_list();
  void read_call(Instruction& instruction);
  const Signature* read_indirect_signature();
  const Symbol& read_symbol(Symbol::Kind kind, std::string_view what);
  void refuse(Instruction& instruction, std::string what);
  void require_vectors_alone(Category category) const;
  std::string refused_name_ahead() const;
  [[noreturn]] void fail_undeclared(const Token& name) const;

  ParseContext& context_;
  Lexer& lexer_;
  Function& function_;
  OperandReader& operands_;
  Labels& labels_;
  std::vector<Signature> prototypes_;
  std::vector<Operand> branch_targets_;
  std::vector<Token> starts_;  // Of the operands being read.
};

}  // namespace warpsim::isa
