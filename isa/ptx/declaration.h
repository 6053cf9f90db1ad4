#pragma once

#include <optional>
#include <vector>

#include "isa/ptx/lexer.h"

namespace warpsim::isa {

/// A register or a variable as it is declared, without its initialiser.
struct Declaration {
  Token name;
  std::optional<Space> space;  ///< Nothing for `.reg`.
  Type type = Type::b8;
  std::uint32_t vector_length = 1;
  std::uint32_t alignment = 0;            ///< 0 if not given.
  std::vector<std::uint64_t> dimensions;  ///< The first is 0 in `name[]`.
  std::optional<std::uint32_t> numbered;  ///< `name<N>`
  bool is_extern = false;
  bool is_texture = false;  ///< `.texref`, `.surfref` or `.samplerref`
  bool is_b128 = false;     ///< Held as two b64.

  /// The values of `type` in one element: a `.b128` is a vector of two.
  std::uint32_t scalars() const { return vector_length * (is_b128 ? 2 : 1); }
  std::uint64_t size() const;
  Variable variable(std::optional<std::uint32_t> owner) const;
};

struct Signature {
  std::vector<Declaration> results, parameters;
};

/// Whether `.reg` or a state space comes next.
bool at_declaration(const Lexer& lexer);
/// What the names of one statement share: `.shared .align 4 .f32`.
Declaration read_specifiers(Lexer& lexer);
/// One name with its dimensions or count.
Declaration read_declarator(Lexer& lexer, Declaration specifiers);
/// A list in parentheses; empty if none comes next.
std::vector<Declaration> read_parameters(Lexer& lexer);
/// Reads the directives between a function's parameters and its body.
void read_function_directives(Lexer& lexer, Function& function);
/// The strings of a `.pragma`, up to its `;`.
std::vector<std::string> read_pragma(Lexer& lexer);
/// Passes `(...)` after `.attribute`.
void skip_attribute(Lexer& lexer);

}  // namespace warpsim::isa
