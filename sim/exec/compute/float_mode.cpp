#include "sim/exec/compute/float_mode.h"

#include <array>

namespace warpsim::sim::compute {

Mode float_mode(const isa::Instruction& instruction) {
  constexpr auto zero = static_cast<u32>(Rounding::zero), down = static_cast<u32>(Rounding::down),
                 up = static_cast<u32>(Rounding::up);
  static constexpr auto modifiers = std::to_array<std::pair<std::string_view, u32>>({
      {"rz", zero},
      {"rm", down},
      {"rp", up},
      {"rni", flag::whole},
      {"rzi", flag::whole | zero},
      {"rmi", flag::whole | down},
      {"rpi", flag::whole | up},
      {"ftz", flag::ftz},
      {"sat", flag::sat},
      {"satfinite", flag::satfinite},
      {"relu", flag::relu},
      {"NaN", flag::keep_nan},
      {"xorsign", flag::xorsign},
  });
  Mode mode{0};
  for (const auto& [name, bits] : modifiers) {
    if (instruction.has(name)) mode.bits |= bits;
  }
  return mode;
}

RoundingScope::RoundingScope(Rounding rounding) {
  constexpr std::array directions{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(directions[static_cast<std::size_t>(rounding)]);
}

}  // namespace warpsim::sim::compute
