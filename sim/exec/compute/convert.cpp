// cvt and cvt.pack. A few general functions, which read both types from the mode, cover every form; the forms that
// kernels run in hot loops have vector code besides.
#include "sim/exec/compute/families.h"
#include "sim/exec/compute/half.h"

namespace warpsim::sim::compute {
namespace {

using isa::Instruction;
using isa::Type;

/// One of a conversion's two types, in a byte of the mode.
struct Format {
  static constexpr unsigned source_shift = 16, target_shift = 24;
  static constexpr u32 sign_flag = 1, bfloat_flag = 128;

  static u32 encode(Type type) {
    return isa::bits_of(type) | (isa::is_signed(type) ? sign_flag : 0) | (type == Type::bf16 ? bfloat_flag : 0);
  }

  unsigned bits() const { return code & 0x7E; }
  bool is_signed() const { return (code & sign_flag) != 0; }
  bool is_bfloat() const { return (code & bfloat_flag) != 0; }

  template <class Word>
  Word extended(Word word) const {
    return extend(word, bits(), is_signed());
  }

  u32 code;
};

Format source_of(Mode mode) { return {mode.bits >> Format::source_shift}; }
Format target_of(Mode mode) { return {mode.bits >> Format::target_shift}; }

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);
}

template <auto Convert, class To, class From>
To on_words(From a, Mode mode) {
  return static_cast<To>(Convert(a, mode));
}

/// Binds a general function, which takes and gives 64 bits, for the words that the instruction's types live in.
template <u64 (*Convert)(u64, Mode)>
Binding bind_general(Mode mode) {
  const auto bind = [&]<class To, class From>(To, From) {
    return rounded<lane_by_lane<on_words<Convert, To, From>>>(mode);
  };
  if (source_of(mode).bits() == 64) return target_of(mode).bits() == 64 ? bind(u64{}, u64{}) : bind(u32{}, u64{});
  return target_of(mode).bits() == 64 ? bind(u64{}, u32{}) : bind(u32{}, u32{});
}

// Between integers

s128 integer_value(u64 a, Mode mode) {
  const u64 extended = source_of(mode).extended(a);
  return source_of(mode).is_signed() ? s128{static_cast<s64>(extended)} : s128{extended};
}

u64 clamp_to_target(s128 value, Mode mode) {
  return static_cast<u64>(clamp_to_bits(value, target_of(mode).bits(), target_of(mode).is_signed()));
}

u64 integer_to_integer(u64 a, Mode mode) {
  const s128 value = integer_value(a, mode);
  return has(mode, flag::sat) ? clamp_to_target(value, mode) : target_of(mode).extended(static_cast<u64>(value));
}

template <class From>
u32 to_narrow_integer(From a, Mode mode) {
  return target_of(mode).extended(static_cast<u32>(source_of(mode).extended(a)));
}

u64 to_wide_integer(u32 a, Mode mode) { return source_of(mode).extended(u64{a}); }

Binding bind_integer_to_integer(Type to, Type from, Mode mode) {
  const unsigned to_bits = isa::bits_of(to), from_bits = isa::bits_of(from);
  if (has(mode, flag::sat) || (to_bits == 64 && from_bits == 64)) return bind_general<integer_to_integer>(mode);
  if (to_bits == 64 && from_bits == 32) {
    return isa::is_signed(from) ? vectorised<cast<s64, s32>>() : vectorised<cast<u64, u32>>();
  }
  if (to_bits == 64) return vectorised<to_wide_integer>(mode.bits);
  if (from_bits != 64) return vectorised<to_narrow_integer<u32>>(mode.bits);
  return to_bits == 32 ? vectorised<cast<u32, u64>>() : vectorised<to_narrow_integer<u64>>(mode.bits);
}

/// cvt.pack: two saturated fields, with `c` shifted up above them.
u32 pack(s32 a, s32 b, u32 c, Mode mode) {
  const unsigned bits = target_of(mode).bits();
  const auto field = [&](s32 value) { return low_bits(clamp_to_target(value, mode), bits); };
  return static_cast<u32>((u64{c} << bits | field(a)) << bits | field(b));
}

u32 pack_halves(s32 a, s32 b, Mode mode) { return pack(a, b, 0, mode); }

// To and from floats. The general functions run with the host rounding as the instruction says.

/// Keeps a NaN's sign and payload.
double widen(float a) {
  const u64 nan = u64{to_word(a) >> 31} << 63 | u64{0xFFF} << 51 | u64{to_word(a)} << 29;
  return std::isnan(a) ? std::bit_cast<double>(nan) : a;
}

/// Keeps a NaN's sign and the top of its payload.
float narrow(double a) {
  const auto nan = static_cast<u32>(to_word(a) >> 63 << 31 | 0x7FC00000 | (to_word(a) >> 29 & 0x3FFFFF));
  return std::isnan(a) ? std::bit_cast<float>(nan) : host::convert<float>(a);
}

double float_value(u64 a, Mode mode) {
  const Format source = source_of(mode);
  if (source.bits() == 64) return std::bit_cast<double>(a);
  const auto single = from_word<float>(a);
  if (source.bits() == 32) return widen(has(mode, flag::ftz) ? settle_nan(flush(single)) : single);
  return widen(source.is_bfloat() ? flush(BF16::to_float(a), mode) : F16::to_float(a));
}

template <class Half>
u32 to_half(float a, Mode mode) {
  return Half::clamp(Half::from_float(a, rounding_of(mode)), mode);
}

/// For a value that is no NaN.
u64 to_target_float(double value, Mode mode) {
  const Format target = target_of(mode);
  if (has(mode, flag::sat)) value = saturate(value);
  if (target.bits() == 64) return to_word(value);
  if (target.bits() == 16) {
    return target.is_bfloat() ? to_half<BF16>(round_to_odd(value), mode) : to_half<F16>(round_to_odd(value), mode);
  }
  const auto single = host::convert<float>(value);
  return to_word(has(mode, flag::ftz) ? flush_result(single, host::convert<float>(2 * value)) : single);
}

/// A payload survives only where one side is f64.
u64 to_target_nan(double nan, Mode mode) {
  const Format target = target_of(mode);
  if (has(mode, flag::sat)) return 0;
  if (target.bits() == 64) return to_word(quieted(nan));
  const u32 single = to_word(source_of(mode).bits() == 64 ? narrow(nan) : f32_nan);
  if (target.bits() == 32) return single;
  return target.is_bfloat() ? single >> 16 : (single >> 16 & F16::sign) | (single >> 13 & F16::nan);
}

u64 float_to_float(u64 a, Mode mode) {
  const double value = float_value(a, mode);
  if (std::isnan(value)) return to_target_nan(value, mode);
  return to_target_float(has(mode, flag::whole) ? host::whole(value) : value, mode);
}

u64 integer_to_float(u64 a, Mode mode) {
  const s128 value = integer_value(a, mode);
  auto magnitude = static_cast<u64>(value < 0 ? -value : value);
  // On the way to a narrower float, the bits that a double would round off are folded into one.
  constexpr u64 excess = 0x7FF;
  if (target_of(mode).bits() < 64 && magnitude >> 53 != 0)
    magnitude = (magnitude | ((magnitude & excess) + excess)) & ~excess;
  if (value < 0) return to_target_float(host::convert<double>(static_cast<s64>(-magnitude)), mode);
  return to_target_float(host::convert<double>(magnitude), mode);
}

u64 float_to_integer(u64 a, Mode mode) {
  const Format target = target_of(mode);
  const double value = float_value(a, mode);
  if (std::isnan(value)) {
    const bool gives_top_bit = source_of(mode).bits() == 64 || target.bits() == 64;
    return gives_top_bit ? target.extended(u64{1} << (target.bits() - 1)) : 0;
  }
  const double whole = host::whole(value);
  if (whole >= 0x1p64) return clamp_to_target(s128{1} << 64, mode);
  if (whole >= 0) return clamp_to_target(static_cast<u64>(whole), mode);
  return clamp_to_target(static_cast<s64>(std::max(whole, -0x1p63)), mode);
}

// The common forms

template <class To>
To small_integer_to(u32 a, Mode mode) {
  return host::convert<To>(static_cast<s32>(source_of(mode).extended(a)));
}

template <class To, Rounding Direction>
To single_to_integer(float a) {
  constexpr auto lowest = static_cast<float>(std::numeric_limits<To>::min());
  constexpr float limit = std::is_signed_v<To> ? 0x1p31F : 0x1p32F;
  const float whole = Direction == Rounding::zero ? std::trunc(a) : std::nearbyint(a);
  const auto fitting = static_cast<To>(((whole >= lowest) & (whole < limit)) != 0 ? whole : 0.0F);
  return whole >= limit ? std::numeric_limits<To>::max() : whole < lowest ? std::numeric_limits<To>::min() : fitting;
}

/// Rounds as the host does.
template <class T>
T whole_number(T a) {
  return settle_nan(host::whole(a), a);
}

float f16_to_single(u32 a) { return settle_nan(F16::to_float(a)); }

template <class Half>
u32 to_half_pair(float high, float low, Mode mode) {
  return pair_of(to_half<Half>(low, mode), to_half<Half>(high, mode));
}

template <class Half>
u32 to_nearest_half(float a) {
  return Half::from_float(a);
}

template <class Half>
u32 to_nearest_pair(float high, float low) {
  return pair_of(Half::from_float(low), Half::from_float(high));
}

template <class Half>
Binding bind_single_to_half(bool is_pair, Mode mode) {
  if (low_bits(mode.bits, flag::count) == 0)
    return is_pair ? vectorised<to_nearest_pair<Half>>() : vectorised<to_nearest_half<Half>>();
  return is_pair ? lane_by_lane<to_half_pair<Half>>(mode.bits) : bind_general<float_to_float>(mode);
}

/// `.rna`: ties go away from zero.
u32 to_tf32(float a, Mode mode) {
  constexpr u32 last_place = 0x2000;
  const u32 result = (to_word(a) + (std::isfinite(a) ? last_place / 2 : 0)) & -last_place;
  return has(mode, flag::satfinite) && !std::isfinite(from_word<float>(result)) ? result - last_place : result;
}

/// `.rn` and `.rz`.
u32 to_rounded_tf32(float a, Mode mode) {
  constexpr u32 last_place = 0x2000;
  if (std::isnan(a)) return to_word(f32_nan) & -last_place;
  if (has(mode, flag::relu) && std::signbit(a)) return 0;
  const u32 to_even = last_place / 2 - 1 + (to_word(a) / last_place & 1);
  const u32 result = (to_word(a) + (rounding_of(mode) == Rounding::nearest ? to_even : 0)) & -last_place;
  return has(mode, flag::satfinite) && std::isinf(from_word<float>(result)) ? result - last_place : result;
}

Binding bind_integer_to_float(Type to, Type from, Mode mode) {
  if (isa::bits_of(to) == 16 || isa::bits_of(from) == 64 || has(mode, flag::sat)) {
    return bind_general<integer_to_float>(mode);
  }
  return by_width<float, double>(to, [&]<class To>(To) {
    return from == Type::u32 ? rounded<vectorised<host::convert<To, u32>>>(mode)
                             : rounded<vectorised<small_integer_to<To>>>(mode);
  });
}

Binding bind_float_to_integer(Type to, Type from, Mode mode) {
  const Rounding rounding = rounding_of(mode);
  // Denormals give 0 in these two roundings, with or without `.ftz`.
  if (from != Type::f32 || isa::bits_of(to) != 32 || rounding > Rounding::zero)
    return bind_general<float_to_integer>(mode);
  return by_width_and_sign<u32>(to, [&]<class To>(To) {
    return rounding == Rounding::zero ? vectorised<single_to_integer<To, Rounding::zero>>()
                                      : vectorised<single_to_integer<To, Rounding::nearest>>();
  });
}

Binding bind_float_to_float(Type to, Type from, Mode mode) {
  const auto is = [&](Type target, Type source) { return to == target && from == source; };
  if (to == Type::tf32) return lane_by_lane<to_tf32>(mode.bits);
  if (from == Type::f32 && to != Type::f32 && to != Type::f64) {
    return by_half_format(to,
                          [&]<class Half>(Half) { return bind_single_to_half<Half>(isa::bits_of(to) == 32, mode); });
  }
  if (is(Type::f32, Type::f32) && has(mode, flag::sat) && !has(mode, flag::whole | flag::ftz)) {
    return vectorised<saturate<float>>();
  }
  if (has(mode, flag::sat | flag::ftz)) return bind_general<float_to_float>(mode);
  if (to == from && isa::bits_of(to) > 16 && !has(mode, flag::whole)) {
    return by_width<u32, u64>(to, []<class T>(T) { return lane_by_lane<cast<T, T>>(); });
  }
  if (is(Type::f64, Type::f32)) return vectorised<widen>();
  if (is(Type::f32, Type::f64)) return rounded<vectorised<narrow>>(mode);
  if (is(Type::f32, Type::f16)) return vectorised<f16_to_single>();
  if (is(Type::f32, Type::bf16)) return vectorised<BF16::to_float>();
  if (is(Type::f32, Type::f32) && has(mode, flag::whole)) return rounded<vectorised<whole_number<float>>>(mode);
  if (is(Type::f64, Type::f64) && has(mode, flag::whole)) return rounded<vectorised<whole_number<double>>>(mode);
  return bind_general<float_to_float>(mode);
}

}  // namespace

Binding bind_convert(const Instruction& inst) {
  const Type to = inst.mnemonic->types[0], from = inst.mnemonic->types[1];
  const u32 ignored = to == Type::f16 ? flag::ftz : 0;  // As by the hardware.
  const Mode mode{(float_mode(inst).bits & ~ignored) | Format::encode(from) << Format::source_shift |
                  Format::encode(to) << Format::target_shift};
  if (isa::is_fp8(to) || isa::is_fp8(from)) return bind_fp8(inst);
  if (to == Type::tf32 && (inst.has(Modifier::rn) || inst.has(Modifier::rz)))
    return lane_by_lane<to_rounded_tf32>(mode.bits);
  if (inst.is(Op::cvt_pack)) {
    return isa::bits_of(to) == 16 ? lane_by_lane<pack_halves>(mode.bits) : lane_by_lane<pack>(mode.bits);
  }
  if (isa::is_float(to)) {
    return isa::is_float(from) ? bind_float_to_float(to, from, mode) : bind_integer_to_float(to, from, mode);
  }
  return isa::is_float(from) ? bind_float_to_integer(to, from, mode) : bind_integer_to_integer(to, from, mode);
}

}  // namespace warpsim::sim::compute
