#pragma once

#include "sim/block/block.h"
#include "sim/exec/texture/taps.h"

namespace warpsim::sim::texture {

/// Some neighbouring channels of a texel, and which of a fetch's four results the first goes into.
struct ChannelRange {
  unsigned first = 0, count = 0, first_result = 0;
};

/// Reads a tap's texels from memory. They are checked, and shown to the monitors, like any other global access.
class TexelReader {
 public:
  TexelReader(const Step& step, Block& block) : step_(step), block_(block) {}

  /// Fills those channels of the tap in `lanes`, and zeroes them in the others. Stops the launch at a fault.
  void read(Tap& tap, const Image& image, const Sampler& sampler, ChannelRange channels, unsigned chunk,
            ChunkMask lanes);

 private:
  using Offsets = Lanes<std::uint64_t>;

  [[gnu::noinline]] void stop_at_fault(Address texel, const TexelFormat& format, unsigned thread) const;
  void announce(const Region& region, const Offsets& offsets, const TexelFormat& format, ChannelRange channels,
                unsigned chunk, ChunkMask lanes);

  const Step& step_;
  Block& block_;
  alignas(64) std::array<std::int32_t, hardware::threads_per_block> offsets_by_thread_;
};

}  // namespace warpsim::sim::texture
