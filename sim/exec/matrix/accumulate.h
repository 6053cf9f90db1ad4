#pragma once

#include <array>

#include "sim/exec/compute/float_mode.h"
#include "sim/exec/matrix/fragment.h"

// D = A * B + C, rounded as an H100 does. Matrices are row-major doubles, which hold every element type exactly.
namespace warpsim::sim::matrix {

struct Matrices {
  Shape shape;
  std::array<double, 16 * 256> a;
  std::array<double, 256 * 8> b;
  std::array<double, 16 * 16> sums;  ///< C, and afterwards D.
};

/// Tensor cores add `depth` products and the running sum at once. They align all of them to the largest exponent and
/// cut off what lies more than 25 bits below it. The sum is then cut to f32, or rounded to the nearest f16.
[[gnu::noinline]] void accumulate_aligned(Matrices& matrices, isa::Type factor, isa::Type sum, unsigned depth,
                                          bool shortcuts);

/// The same for a wgmma of 8-bit floats, which keeps only 13 bits below the largest exponent, and 13 of an f32's
/// fraction.
[[gnu::noinline]] void accumulate_bytes(Matrices& matrices, isa::Type a, isa::Type b, isa::Type sum);

/// An `mma` of 8-bit floats. An H100 widens them to f16, sums the first two of every four products and then the others,
/// and adds C last.
[[gnu::noinline]] void accumulate_widened(Matrices& matrices, isa::Type sum, bool shortcuts);

/// One fused multiply-add after another.
void accumulate_doubles(Matrices& matrices, compute::Rounding rounding);

/// The products are summed in f32 before C is added.
void accumulate_singles(Matrices& matrices);

/// Exact. With `counts_differences`, for `.xor.popc`, unequal bits take the place of products.
[[gnu::noinline]] void accumulate_integers(Matrices& matrices, bool counts_differences);

}  // namespace warpsim::sim::matrix
