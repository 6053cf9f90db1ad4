#pragma once

#include "isa/instruction.h"
#include "sim/base/host_rounding.h"
#include "sim/exec/compute/scalar.h"
#include "sim/exec/lanewise.h"

// The modifiers of floating-point instructions, as they travel in the low bits of a Mode.
namespace warpsim::sim::compute {

enum class Rounding : u8 { nearest, zero, down, up };

namespace flag {
constexpr u32 rounding = 3;
constexpr u32 ftz = 1 << 2;
constexpr u32 sat = 1 << 3;
constexpr u32 relu = 1 << 4;
constexpr u32 keep_nan = 1 << 5;
constexpr u32 xorsign = 1 << 6;
constexpr u32 satfinite = 1 << 7;
constexpr u32 whole = 1 << 8;  ///< The rounding is to a whole number.
constexpr unsigned count = 9;
}  // namespace flag

constexpr bool has(Mode mode, u32 flags) { return (mode.bits & flags) != 0; }
constexpr Rounding rounding_of(Mode mode) { return static_cast<Rounding>(mode.bits & flag::rounding); }

Mode float_mode(const isa::Instruction& instruction);

/// Sets the host's rounding for its lifetime.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding);
  ~RoundingScope() { host::set_rounding(previous_); }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;

 private:
  int previous_ = host::rounding();
};

/// Binds as `Bind` does, but with the host rounding as the mode says while the handler runs. So one handler serves all
/// four roundings. Its arithmetic cannot move out of the scope, since it starts from loads and ends in stores.
template <Binding (*Bind)(u32)>
Binding rounded(Mode mode) {
  if (rounding_of(mode) == Rounding::nearest) return Bind(mode.bits);
  const Handler directed = [](const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
    const RoundingScope scope(rounding_of({operands.mode}));
    Bind(operands.mode).handler(operands, threads, registers, block);
  };
  return {directed, mode.bits};
}

}  // namespace warpsim::sim::compute
