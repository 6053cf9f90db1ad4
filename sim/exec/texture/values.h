#pragma once

#include <span>

#include "sim/exec/texture/taps.h"

// From the bits of texels to the values that a fetch gives.
namespace warpsim::sim::texture {

using Words = Lanes<std::uint32_t>;

/// How the bits of a channel are read.
enum class Encoding : std::uint8_t { integer, single, half, unorm8, unorm16, snorm8, snorm16, srgb };

Encoding encoding_of(const TexelFormat& format, const Sampler& sampler, unsigned channel);

/// The bits that stand for the sampler's border colour in a texel.
[[gnu::noinline]] std::uint32_t border_bits(const TexelFormat& format, const Sampler& sampler, unsigned channel);

/// One texel's channel as it is, with no filter.
Words decode(Encoding encoding, const Words& bits);

/// The weighted sum of the taps' channel. The encoding is not `integer`.
Words blend(Encoding encoding, std::span<const Tap> taps, unsigned channel);

}  // namespace warpsim::sim::texture
