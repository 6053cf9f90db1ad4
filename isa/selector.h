#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "isa/instruction.h"

// The operands of video instructions may name parts of a register: `%r1.b2`, `%r1.h10`, `%r1.b7650`.
namespace warpsim::isa {

/// A register with a selector has one part: an immediate that holds this.
struct alignas(8) Selector {
  std::uint16_t bits = 32;               ///< Of each field: 8, 16, or 32 for the whole register.
  std::uint16_t count = 0;               ///< Of the digits.
  std::array<std::uint8_t, 4> fields{};  ///< The digits, last one first.
};

/// From what follows the register's name, such as `.b3210`.
std::optional<Selector> selector_named(std::string_view suffix);
std::string name_of(Selector selector);

inline Selector selector_of(const Operand& operand) {
  return operand.parts.empty() ? Selector{} : std::bit_cast<Selector>(operand.parts[0].value);
}

/// How many fields of a word a video instruction works on: 1, 2 or 4. It is 0 for all other instructions.
inline unsigned video_fields(const Mnemonic& mnemonic) {
  // The table has them in three runs.
  const Op op = mnemonic.op;
  if (mnemonic.category != Category::compute || op < Op::vadd || op > Op::vset4) return 0;
  return op >= Op::vadd4 ? 4 : op >= Op::vadd2 ? 2 : 1;
}

}  // namespace warpsim::isa
