#pragma once

#include "frontend/host/libraries/algebra/matrix.h"

namespace warpsim::libraries {

/// A product's arithmetic.
enum class Precision : std::uint8_t {
  f64,
  f32,
  tf32,  ///< The factors are rounded to that, and summed in f32.
  // The rest are the tensor cores': the type of the factors, and that of the sums.
  bf16_into_f32,
  f16_into_f32,
  f16_into_f16,
};

/// The result has every element. `threads` is as in sim::Options.
Matrix multiply(Matrix a, Matrix b, Precision precision, unsigned threads);

}  // namespace warpsim::libraries
