// cvt to and from pairs of 8-bit floats.
#include "sim/exec/compute/fp8.h"

#include "sim/exec/compute/families.h"

namespace warpsim::sim::compute {
namespace {

float rectify(float value, Mode mode) { return has(mode, flag::relu) && value <= 0 ? 0 : value; }

template <class Byte>
u32 from_singles(float high, float low, Mode mode) {
  return Byte::from_float(rectify(high, mode)) << 8 | Byte::from_float(rectify(low, mode));
}

template <class Byte>
u32 from_halves(u32 pair, Mode mode) {
  return from_singles<Byte>(F16::to_float(pair >> 16), F16::to_float(pair), mode);
}

template <class Byte>
u32 to_halves(u32 pair, Mode mode) {
  const auto widen = [&](u32 byte) { return F16::from_float(rectify(Byte::to_float(byte), mode)); };
  return pair_of(widen(pair), widen(pair >> 8));
}

template <class Byte>
Binding bind_format(const isa::Instruction& inst) {
  const u32 mode = float_mode(inst).bits;
  if (isa::is_fp8(inst.type())) return lane_by_lane<to_halves<Byte>>(mode);
  return inst.type() == isa::Type::f32 ? lane_by_lane<from_singles<Byte>>(mode) : lane_by_lane<from_halves<Byte>>(mode);
}

}  // namespace

Binding bind_fp8(const isa::Instruction& inst) {
  return std::ranges::count(inst.mnemonic->types, isa::Type::e4m3x2) != 0 ? bind_format<E4M3>(inst)
                                                                          : bind_format<E5M2>(inst);
}

}  // namespace warpsim::sim::compute
