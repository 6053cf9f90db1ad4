#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "isa/instruction.h"

namespace warpsim::isa {

/// What one operand of one opcode must be.
struct OperandRule {
  enum class Shape : std::uint8_t {
    scalar,
    constant,
    mask,    ///< 32 bits, or a 64-bit register.
    count,   ///< A u32, or a predicate.
    vector,  ///< Of `length` elements.
    parts,   ///< A scalar, or a vector of its pieces.
    pair,    ///< A scalar, perhaps with `|p`.
    axes,    ///< A vector of at least `length` elements, of which the rest are ignored.
    address,
    texel,  ///< `[object, {coordinates}]`, with `length` coordinates.
    label,
    labels,
    factor,  ///< Of wgmma: a 64-bit descriptor, or a vector of four registers.
  };

  Shape shape = Shape::scalar;
  Type type = Type::b32;
  unsigned length = 1;
  bool written = false;
  bool may_be_wider = false;
  bool optional = false;
  bool may_have_predicate = false;  ///< A vector may be followed by `|p`.
};

/// A spelling matched to a form of the instruction table.
struct Opcode {
  std::shared_ptr<const Mnemonic> mnemonic;
  std::vector<OperandRule> operands;
  std::string unsupported;           ///< What is refused, with Category::unsupported.
  bool has_refused_variant = false;  ///< A later architecture takes this spelling with more operands.
};

/// Throws InputError, without a position, if PTX has no such opcode.
Opcode match_opcode(std::string_view spelling);

}  // namespace warpsim::isa
