// Complex numbers, as cuBLAS takes them.
#pragma once

#include <math.h>

#include "cuda_runtime.h"

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// clang-format off
#define WARPSIM_COMPLEX(C, Real, f)                                                                           \
  WARPSIM_ANYWHERE C make_##C(Real real, Real imaginary) { return {real, imaginary}; }                        \
  WARPSIM_ANYWHERE Real cuCreal##f(C a) { return a.x; }                                                       \
  WARPSIM_ANYWHERE Real cuCimag##f(C a) { return a.y; }                                                       \
  WARPSIM_ANYWHERE Real cuCabs##f(C a) { return hypot##f(a.x, a.y); }                                         \
  WARPSIM_ANYWHERE C cuConj##f(C a) { return {a.x, -a.y}; }                                                   \
  WARPSIM_ANYWHERE C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }                                   \
  WARPSIM_ANYWHERE C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }                                   \
  WARPSIM_ANYWHERE C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }           \
  WARPSIM_ANYWHERE C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); }                       \
  WARPSIM_ANYWHERE C cuCdiv##f(C a, C b) {                                                                    \
    const Real size = cuCabs##f(b);                                                                           \
    return cuCmul##f({a.x / size, a.y / size}, {b.x / size, -b.y / size});                                    \
  }
// clang-format on
WARPSIM_COMPLEX(cuFloatComplex, float, f)
WARPSIM_COMPLEX(cuDoubleComplex, double, )
#undef WARPSIM_COMPLEX

WARPSIM_ANYWHERE cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
WARPSIM_ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
WARPSIM_ANYWHERE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {float(a.x), float(a.y)}; }
