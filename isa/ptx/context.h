#pragma once

#include <deque>
#include <string>
#include <vector>

#include "isa/opcode.h"
#include "isa/ptx/declaration.h"
#include "isa/ptx/locations.h"
#include "isa/ptx/scopes.h"

namespace warpsim::isa {

/// What the readers of a module's parts share.
struct ParseContext {
  Module& module;
  Scopes scopes;
  Locations locations{module};
  std::vector<Signature> signatures;  ///< By function.
  NameMap<Opcode> opcodes;
  std::deque<std::string> made_names;              ///< Spellings and names that are not in the text as one piece.
  std::optional<std::uint32_t> reserved_shared{};  ///< That variable, once it is needed.
  // Counted against the limits.
  std::uint64_t initialised_bytes = 0, numbered_variables = 0, branch_targets = 0;

  /// The variables that `name<N>` stands for, or else the one declared.
  std::vector<Declaration> expand(const Lexer& lexer, const Declaration& declaration);
};

}  // namespace warpsim::isa
