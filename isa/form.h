#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "isa/instruction_table.h"

namespace warpsim::isa {

/// One place for a modifier or a type, written `a|b|$set`, with `?` after it if it may stay empty.
/// Types fill their places in order; modifiers in any order.
struct Choice {
  std::vector<std::string_view> words;
  bool optional = false;
  bool is_type = false;
};

/// An operand of a form, written `NAME[:TYPE][+][*COUNT][|NAME][?]`.
/// The name `d` is the destination, `[NAME]` an address and `[NAME,NAME]` an object with coordinates. `|NAME` allows a
/// second, predicate destination.
struct OperandForm {
  std::string_view name;
  /// Nothing for the opcode's first type, a digit for another, a type's name, or:
  /// `wide` (twice the first type), `mask` and `pointer` (32 or 64 bits), `count` (u32 or pred),
  /// `logic` (a predicate, there only with `.and`, `.or` or `.xor`), `constant` (a u32 immediate), `label`, `labels`,
  /// `factor` (a matrix descriptor or a fragment).
  std::string_view type;
  /// Of a vector: `n` (as `.v2` or `.x4` says), `parts` (the pieces of one value), `G` (one for each axis of a
  /// texture), `I` (one for each axis of an image), or matrix fragment `A`, `B`, `C`, `S` (a sparse A) or `D` (the sums
  /// of a warpgroup).
  std::string_view count;
  std::string_view second;
  bool may_be_wider = false;  ///< `+`: the register may have more bits than the type.
  bool optional = false;
};

/// A way to write an instruction: `CHOICE CHOICE... : OPERAND, OPERAND...`.
/// `refused` in place of the operands marks real PTX that does not run here.
struct Form {
  std::vector<Choice> choices;
  std::vector<OperandForm> operands;
  bool refused = false;
};

std::vector<Form> forms_of(const InstructionRow& row);

/// The pieces of `text` between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace warpsim::isa
