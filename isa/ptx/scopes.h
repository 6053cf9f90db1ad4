#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/ptx/flat_map.h"
#include "isa/ptx/lexer.h"

namespace warpsim::isa {

struct Symbol {
  enum class Kind : std::uint8_t { reg, variable, function, texture, prototype, call_targets, branch_targets };
  static constexpr std::uint32_t unused = ~std::uint32_t{0};

  Kind kind = Kind::reg;
  std::uint32_t index = unused;  ///< A register gets its index at its first use.
  Type type = Type::b32;         ///< Of a register.
  std::uint32_t vector_length = 1;
};

/// The names that are visible at a point of the text. The outermost scope is the module's.
class Scopes {
 public:
  void open() { scopes_.emplace_back(); }
  void close() { scopes_.pop_back(); }

  /// Fails if the innermost scope has the name already.
  void declare(const Lexer& lexer, const Token& name, Symbol symbol);
  /// `prefix<count>`. Only the names that are looked up take memory.
  void declare_numbered(const Lexer& lexer, const Token& prefix, std::uint32_t count, Symbol symbol);
  /// Stays valid until its scope closes. `name` must outlive the scope too.
  Symbol* find(std::string_view name);
  /// Advice about a name that `find` does not know.
  std::string help_for(std::string_view name) const;

 private:
  struct Numbered {
    std::uint32_t count = 0;
    Symbol symbol;
  };
  struct Scope {
    NameMap<Symbol> names;
    NameMap<Numbered> numbered;
  };

  static const Numbered* numbered_holding(const Scope& scope, std::string_view name);

  std::vector<Scope> scopes_ = std::vector<Scope>(1);
};

}  // namespace warpsim::isa
