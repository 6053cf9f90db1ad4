// Instructions that pass bits on unchanged: selection, and `mov` into and out of vectors.
#include "sim/exec/compute/families.h"
#include "sim/exec/compute/float.h"

namespace warpsim::sim::compute {
namespace {

using isa::Instruction;

template <class T>
T selp(T a, T b, bool condition) {
  return condition ? a : b;
}

template <class T>
T slct_by_integer(T a, T b, s32 c) {
  return c >= 0 ? a : b;
}

template <class T>
T slct_by_float(T a, T b, float c, Mode mode) {
  return flush(c, mode) >= 0 ? a : b;
}

Binding bind_slct(const Instruction& inst) {
  return by_width<u16, u32, u64>(inst.mnemonic->types.front(), [&]<class T>(T) {
    return isa::is_float(inst.type()) ? lane_by_lane<slct_by_float<T>>(float_mode(inst).bits)
                                      : lane_by_lane<slct_by_integer<T>>();
  });
}

template <class Whole, class... Parts>
Whole pack(Parts... parts) {
  Whole whole = 0;
  unsigned position = 0;
  ((whole |= Whole{parts} << position, position += width<Parts>), ...);
  return whole;
}

template <class Whole, class... Parts>
std::tuple<Parts...> unpack(Whole whole) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::tuple{static_cast<Parts>(whole >> Index * width<Parts>)...};
  }
  (std::index_sequence_for<Parts...>{});
}

template <class Whole, class... Parts>
Binding bind_packing(bool packs) {
  return packs ? vectorised<pack<Whole, Parts...>>() : lane_by_lane<unpack<Whole, Parts...>>();
}

template <class... Words>
std::tuple<Words...> copy(Words... words) {
  return {words...};
}

std::tuple<u64, u64> pack_quarters(u32 a, u32 b, u32 c, u32 d) { return {pack<u64>(a, b), pack<u64>(c, d)}; }

std::tuple<u32, u32, u32, u32> unpack_quarters(u64 low, u64 high) {
  return std::tuple_cat(unpack<u64, u32, u32>(low), unpack<u64, u32, u32>(high));
}

/// Each side is two halves, as a `.b128` register is, or four quarters.
Binding bind_wide_mov(bool to_halves, bool from_halves) {
  if (to_halves) return from_halves ? lane_by_lane<copy<u64, u64>>() : lane_by_lane<pack_quarters>();
  return from_halves ? lane_by_lane<unpack_quarters>() : lane_by_lane<copy<u32, u32, u32, u32>>();
}

Binding bind_mov(const Instruction& inst) {
  if (inst.has(Modifier::v2) || inst.has(Modifier::v4)) {
    return by_width<u16, u32, u64>(inst.type(), [&]<class T>(T) {
      return inst.has(Modifier::v2) ? lane_by_lane<copy<T, T>>() : lane_by_lane<copy<T, T, T, T>>();
    });
  }
  const std::size_t written = inst.operands.front().parts.size(), read = inst.operands.back().parts.size();
  if (inst.has(Modifier::b128)) return bind_wide_mov(written == 2, read == 2);
  if ((written == 0) == (read == 0)) return {};
  const bool packs = read != 0, halves = written + read == 2;
  switch (isa::bits_of(inst.type())) {
    case 16:
      return halves ? bind_packing<u16, u8, u8>(packs) : Binding{};
    case 32:
      return halves ? bind_packing<u32, u16, u16>(packs) : bind_packing<u32, u8, u8, u8, u8>(packs);
    default:
      return halves ? bind_packing<u64, u32, u32>(packs) : bind_packing<u64, u16, u16, u16, u16>(packs);
  }
}

/// A cache policy is opaque, and there is no cache for it to steer.
u64 createpolicy(Mode /*mode*/) { return 0; }

}  // namespace

Binding bind_move(const Instruction& inst) {
  if (inst.is(Op::selp)) return by_width<u16, u32, u64>(inst.type(), []<class T>(T) { return vectorised<selp<T>>(); });
  if (inst.is(Op::slct)) return bind_slct(inst);
  if (inst.is(Op::mov)) return bind_mov(inst);
  if (inst.is(Op::createpolicy)) return lane_by_lane<createpolicy>();
  return {};
}

}  // namespace warpsim::sim::compute
