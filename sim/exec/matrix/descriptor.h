#pragma once

#include <vector>

#include "sim/block/block.h"

namespace warpsim::sim::matrix {

/// Some lines of a factor of wgmma: rows of A, or columns of B.
struct SharedFactor {
  std::uint64_t descriptor;
  unsigned first_line, lines;
  unsigned line_bytes;  ///< Along k.
  bool is_transposed;   ///< Neighbours in memory are of one k, and not of one line. Its elements have 16 bits.
  bool is_b;
};

/// Copies the factor out of shared memory, line after line, and tells the monitors. A fault stops the launch.
[[gnu::noinline]] void read_factor(const Step& step, unsigned thread, Block& block, const SharedFactor& factor,
                                   std::byte* lines);

}  // namespace warpsim::sim::matrix
