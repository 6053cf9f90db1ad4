#pragma once

#include "frontend/host/libraries/algebra/matrix.h"

namespace warpsim::libraries {

/// The least that a product's arithmetic must keep. With tf32, the factors are rounded to that and summed in f32.
enum class Precision : std::uint8_t { f64, f32, tf32 };

/// The result has every element. `threads` is as in sim::Options.
Matrix multiply(Matrix a, Matrix b, Precision precision, unsigned threads);

}  // namespace warpsim::libraries
