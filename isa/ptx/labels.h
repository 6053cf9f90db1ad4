#pragma once

#include <vector>

#include "isa/ptx/lexer.h"
#include "isa/ptx/unique_names.h"

namespace warpsim::isa {

/// The labels of one function. A label is visible in its whole block, before its definition too.
class Labels {
 public:
  explicit Labels(Function& function) : function_(function) {}

  void open_block() { blocks_.emplace_back(); }
  /// Closing the outermost block points every label operand of the body at its instruction.
  void close_block(const Lexer& lexer);
  /// Names the next instruction.
  void define(const Lexer& lexer, const Token& name);
  /// An operand that is complete once the function is closed.
  Operand use(const Token& name);

 private:
  struct Use {
    Token name;
    std::uint32_t instruction = 0;
  };
  struct Block {
    NameMap<std::uint32_t> defined;
    std::vector<std::uint32_t> open_uses;
  };

  void patch(Operand& operand) const;
  [[noreturn]] void fail_unknown(const Lexer& lexer, const Token& name) const;

  Function& function_;
  UniqueNames names_;
  std::vector<Use> uses_;
  std::vector<Block> blocks_;
};

}  // namespace warpsim::isa
