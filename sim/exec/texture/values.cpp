// Each rule here was fitted to an H100's results, bit for bit.
#include "sim/exec/texture/values.h"

#include "sim/exec/compute/half.h"
#include "sim/exec/texture/srgb.h"

namespace warpsim::sim::texture {
namespace {

using compute::F16;

constexpr std::uint32_t sign_bit = 0x8000'0000, exponent_bits = 0x7f80'0000;
constexpr std::uint32_t single_nan = 0x7fff'ffff, half_nan = 0x7fff'e000;
constexpr float largest_unorm = 65535, largest_snorm = 32767;

float as_float(std::uint32_t bits) { return std::bit_cast<float>(bits); }
float as_number(std::uint32_t bits) { return static_cast<float>(static_cast<std::int32_t>(bits)); }
float from_srgb(std::uint32_t bits) { return static_cast<float>(linear_of_srgb[bits & 0xff]) * 0x1p-14F; }
std::uint32_t flushed(std::uint32_t bits) { return (bits & exponent_bits) == 0 ? bits & sign_bit : bits; }
std::uint32_t filtered_single(float value) { return std::isnan(value) ? single_nan : flushed(to_word(value)); }

/// The power of two at or below a magnitude.
double binade_of(double number) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(number) & 0x7ff0'0000'0000'0000);
}

/// To a multiple of `quantum`, ties away from zero.
double rounded(double number, double quantum) {
  return std::copysign(std::floor(std::abs(number) / quantum + 0.5) * quantum, number);
}

struct FloatFormat {
  double kept;       ///< Texels are cut to multiples of this much of the largest binade that has weight in their slice.
  double precision;  ///< The sum is rounded to a multiple of this much of its own binade.
  double least_normal;
};
constexpr FloatFormat singles{0x1p-27, 0x1p-23, 0x1p-126}, halves{0x1p-14, 0x1p-10, 0x1p-14},
    colours{0x1p-7, 0x1p-10, 0x1p-14};

/// `to_float(bits)` gives a texel's value, and `to_scale(bits)` a number whose exponent it is held with.
template <class ToFloat, class ToScale>
Lanes<float> blend_floats(std::span<const Tap> taps, unsigned channel, FloatFormat format, ToFloat to_float,
                          ToScale to_scale) {
  const auto texel = [&](const Tap& tap, unsigned lane, auto convert) -> double {
    return tap.weights[lane] != 0 ? convert(tap.channels[channel][lane]) : -0.0F;
  };
  // Infinities and NaNs go through the sums as they are, so no quantum may be infinite.
  const auto finite_binade = [&](double number) { return std::clamp(binade_of(number), format.least_normal, 0x1p127); };
  Lanes<double> sums = by_lane([](unsigned) { return -0.0; });
  while (!taps.empty()) {
    const std::span slice(taps.begin(), std::ranges::find_if(taps.subspan(1), &Tap::starts_slice));
    taps = taps.subspan(slice.size());
    Lanes<double> quanta{};
    for (const Tap& tap : slice) {
      for (unsigned lane = 0; lane < chunk_lanes; ++lane)
        quanta[lane] = std::max(quanta[lane], finite_binade(texel(tap, lane, to_scale)) * format.kept);
    }
    const Lanes<double> steps = by_lane([&](unsigned lane) { return 1 / quanta[lane]; });
    for (const Tap& tap : slice) {
      for (unsigned lane = 0; lane < chunk_lanes; ++lane)
        sums[lane] += std::trunc(texel(tap, lane, to_float) * steps[lane]) * quanta[lane] * tap.weights[lane];
    }
  }
  return by_lane([&](unsigned lane) {
    const double sum = sums[lane] / whole_weight;
    return static_cast<float>(rounded(sum, finite_binade(sum) * format.precision));
  });
}

Words blend_singles(std::span<const Tap> taps, unsigned channel) {
  // Many programs filter at the centres of texels, where one tap has all the weight.
  if (taps.size() == 1)
    return by_lane([&](unsigned lane) { return filtered_single(as_float(taps[0].channels[channel][lane])); });
  const auto value = [](std::uint32_t bits) { return as_float(flushed(bits)); };
  const Lanes<float> sums = blend_floats(taps, channel, singles, value, value);
  return by_lane([&](unsigned lane) { return filtered_single(sums[lane]); });
}

Words blend_halves(std::span<const Tap> taps, unsigned channel) {
  const auto value = [](std::uint32_t bits) { return F16::to_float(bits); };
  const Lanes<float> sums = blend_floats(taps, channel, halves, value, value);
  return by_lane([&](unsigned lane) { return std::isnan(sums[lane]) ? half_nan : to_word(sums[lane]); });
}

/// Each eight neighbours in the table share an exponent.
[[gnu::noinline]] Words blend_srgb(std::span<const Tap> taps, unsigned channel) {
  const auto scale = [](std::uint32_t bits) { return from_srgb(bits | 7); };
  return std::bit_cast<Words>(blend_floats(taps, channel, colours, from_srgb, scale));
}

/// `narrow(sum)` takes a sum of integers, in 256ths, to a whole number of which `largest` stands for 1.
template <class Narrow>
Words blend_integers(std::span<const Tap> taps, unsigned channel, float largest, Narrow narrow) {
  Lanes<std::int32_t> sums{};
  for (const Tap& tap : taps) {
    for (unsigned lane = 0; lane < chunk_lanes; ++lane)
      sums[lane] += static_cast<std::int32_t>(tap.channels[channel][lane]) * tap.weights[lane];
  }
  return by_lane(
      [&](unsigned lane) { return to_word(std::max(static_cast<float>(narrow(sums[lane])) / largest, -1.0F)); });
}

std::int32_t nearest_whole(std::int32_t sum) { return (sum + whole_weight / 2) >> fraction_bits; }

/// Scales by about 32767 / (127 * 256). The correction is made from a sum that has lost its last four bits.
std::int32_t widen_snorm8(std::int32_t sum) {
  const std::int32_t rough = sum & ~15;
  return sum + ((rough + (rough >> 8) + 64) >> 7);
}

std::uint32_t quantised(float colour, float lowest, float steps) {
  return static_cast<std::int32_t>(std::nearbyint(std::max(tamed(colour, 1), lowest) * steps));
}

}  // namespace

Encoding encoding_of(const TexelFormat& format, const Sampler& sampler, unsigned channel) {
  using enum Encoding;
  if (format.number == TexelFormat::Number::real) return format.channel_bytes == 4 ? single : half;
  if (!sampler.normalised_values || format.channel_bytes == 4) return integer;
  if (format.number == TexelFormat::Number::signed_integer) return format.channel_bytes == 1 ? snorm8 : snorm16;
  if (format.channel_bytes == 2) return unorm16;
  // The last of two or four channels is alpha.
  const bool is_colour = channel == 0 || channel + 1U < format.channels;
  return sampler.is_srgb && is_colour ? srgb : unorm8;
}

std::uint32_t border_bits(const TexelFormat& format, const Sampler& sampler, unsigned channel) {
  const float colour = sampler.border[channel];
  switch (encoding_of(format, sampler, channel)) {
    case Encoding::half:
      return F16::from_float(colour, compute::Rounding::zero);
    case Encoding::unorm8:
    case Encoding::srgb:
      return quantised(colour, 0, 255);
    case Encoding::unorm16:
      return quantised(colour, 0, largest_unorm);
    case Encoding::snorm8:
      return quantised(colour, -1, 127);
    case Encoding::snorm16:
      return quantised(colour, -1, largest_snorm);
    case Encoding::single:
    case Encoding::integer:
      break;
  }
  const unsigned spare = 32 - 8 * format.channel_bytes;
  const std::uint32_t raised = to_word(colour) << spare;
  return format.number == TexelFormat::Number::signed_integer ? static_cast<std::int32_t>(raised) >> spare
                                                              : raised >> spare;
}

Words decode(Encoding encoding, const Words& bits) {
  const auto each = [&](auto value) { return by_lane([&](unsigned lane) { return to_word(value(bits[lane])); }); };
  const auto normalised = [&](float largest) {
    return each([&](std::uint32_t word) { return std::max(as_number(word) / largest, -1.0F); });
  };
  switch (encoding) {
    case Encoding::half:
      return each(F16::to_float);
    case Encoding::unorm8:
      return normalised(255);
    case Encoding::unorm16:
      return normalised(largest_unorm);
    case Encoding::snorm8:
      return normalised(127);
    case Encoding::snorm16:
      return normalised(largest_snorm);
    case Encoding::srgb:
      return each(from_srgb);
    case Encoding::single:
    case Encoding::integer:
      break;
  }
  return bits;
}

Words blend(Encoding encoding, std::span<const Tap> taps, unsigned channel) {
  switch (encoding) {
    case Encoding::half:
      return blend_halves(taps, channel);
    case Encoding::srgb:
      return blend_srgb(taps, channel);
    case Encoding::unorm8:
      return blend_integers(taps, channel, largest_unorm, [](std::int32_t sum) { return nearest_whole(sum * 257); });
    case Encoding::unorm16:
      return blend_integers(taps, channel, largest_unorm, nearest_whole);
    case Encoding::snorm8:
      return blend_integers(taps, channel, largest_snorm, widen_snorm8);
    case Encoding::snorm16:
      return blend_integers(taps, channel, largest_snorm, nearest_whole);
    case Encoding::single:
    case Encoding::integer:
      break;
  }
  return blend_singles(taps, channel);
}

}  // namespace warpsim::sim::texture
