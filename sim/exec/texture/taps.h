#pragma once

#include <boost/container/static_vector.hpp>

#include "sim/exec/texture/lanes.h"
#include "sim/texture.h"

namespace warpsim::sim::texture {

/// Where the lanes of a chunk sample an image.
struct Position {
  std::array<Lanes<float>, 3> coordinates;
  std::array<Lanes<std::int32_t>, 3> offsets;  ///< In texels.
  Lanes<std::int32_t> slice;                   ///< The layer and face, unless the image is a volume.
};

/// One of the texels that each lane blends.
struct Tap {
  Tap() {}  // NOLINT(modernize-use-equals-default): that would have its lanes zeroed for nothing.

  unsigned level;
  bool starts_slice;            ///< It is the first of the up to four taps in one slice of one level.
  Lanes<std::int32_t> x, y, z;  ///< One that is negative stands for the border.
  Lanes<std::int32_t> weights;
  std::array<Lanes<std::uint32_t>, 4> channels;  ///< Once it has been read: the bits, with any sign extended.
};

/// At most the corners of a box in each of two levels.
using Taps = boost::container::static_vector<Tap, 16>;

enum class Filter : std::uint8_t {
  nearest,
  linear,  ///< Corners that have no weight in any lane are left out.
  gather,  ///< All four corners, in the order 00, 10, 01, 11 (xy). Each has the whole share for its weight.
};

/// Adds the taps of one level, whose weights sum to `share` in each of `lanes`.
void add_taps(Taps& taps, const Image& image, const Sampler& sampler, Filter filter, unsigned level,
              const Position& position, const Lanes<std::int32_t>& share, ChunkMask lanes);

}  // namespace warpsim::sim::texture
