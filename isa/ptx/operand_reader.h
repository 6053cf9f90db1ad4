#pragma once

#include "isa/ptx/context.h"
#include "isa/ptx/unique_names.h"

namespace warpsim::isa {

/// Thrown for a name that no scope has. The statement may yet be real PTX that is refused.
struct UnknownName {
  Token name;
};

/// Reads the operands of one function, as Validator expects them, and numbers its registers.
class OperandReader {
 public:
  OperandReader(ParseContext& context, Lexer& lexer, Function& function)
      : context_(context), lexer_(lexer), function_(function) {}

  Operand read();
  /// `[object, {coordinates}]`
  Operand read_texel();
  /// A short cut for most operands. False, with nothing read, unless the operand is one scalar register.
  bool read_plain_register(Operand& operand);
  /// A name or a constant.
  Operand read_leaf();
  Operand read_name();
  /// As read_leaf, but a register may have a selector and a minus sign.
  Operand read_video_operand();
  /// The elements up to and including `close`.
  Operand read_sequence(Operand::Kind kind, std::string_view close);
  Operand use_register(Symbol& symbol, std::string_view name, std::uint32_t element = 0);

  /// A whole vector register, or an element of one, counts too.
  std::optional<Operand> find_register_or_variable(std::string_view name);

 private:
  Operand read_vector_or_leaf();
  Operand read_address();
  void number_register(Symbol& symbol, std::string_view name, Type type);
  std::optional<Operand> find_reserved_shared(std::string_view name);
  Operand read_variable(std::uint32_t index);
  Operand use_whole_register(Symbol& symbol, std::string_view name);
  std::optional<Operand> find_element(std::string_view name);

  ParseContext& context_;
  Lexer& lexer_;
  Function& function_;
  UniqueNames register_names_;
  std::deque<Symbol> elements_;  // Of vector registers, whose own index points here.
};

}  // namespace warpsim::isa
