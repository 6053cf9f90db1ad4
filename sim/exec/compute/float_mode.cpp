#include "sim/exec/compute/float_mode.h"

#include <array>

namespace warpsim::sim::compute {

Mode float_mode(const isa::Instruction& instruction) {
  constexpr auto zero = static_cast<u32>(Rounding::zero), down = static_cast<u32>(Rounding::down),
                 up = static_cast<u32>(Rounding::up);
  static constexpr auto modifiers = std::to_array<std::pair<Modifier, u32>>({
      {Modifier::rz, zero},
      {Modifier::rm, down},
      {Modifier::rp, up},
      {Modifier::rni, flag::whole},
      {Modifier::rzi, flag::whole | zero},
      {Modifier::rmi, flag::whole | down},
      {Modifier::rpi, flag::whole | up},
      {Modifier::ftz, flag::ftz},
      {Modifier::sat, flag::sat},
      {Modifier::satfinite, flag::satfinite},
      {Modifier::relu, flag::relu},
      {Modifier::NaN, flag::keep_nan},
      {Modifier::xorsign, flag::xorsign},
  });
  Mode mode{0};
  for (const auto& [modifier, bits] : modifiers) {
    if (instruction.has(modifier)) mode.bits |= bits;
  }
  return mode;
}

RoundingScope::RoundingScope(Rounding rounding) {
  constexpr std::array directions{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  host::set_rounding(directions[static_cast<std::size_t>(rounding)]);
}

}  // namespace warpsim::sim::compute
