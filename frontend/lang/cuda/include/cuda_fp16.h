// half and half2, on clang's _Float16.
#pragma once

#include <type_traits>

#include "cuda_runtime.h"

// clang-format off
struct __half {
  _Float16 value;

  __half() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic<Number>::value>>
  WARPSIM_ANYWHERE __half(Number number) : value(static_cast<_Float16>(number)) {}
  WARPSIM_ANYWHERE __half(_Float16 number) : value(number) {}
  WARPSIM_ANYWHERE operator float() const { return value; }
};
struct alignas(4) __half2 {
  __half x, y;
};
using half = __half;
using half2 = __half2;

WARPSIM_ANYWHERE half __float2half(float a) { return a; }
WARPSIM_ANYWHERE half __float2half_rn(float a) { return a; }
WARPSIM_ANYWHERE half __double2half(double a) { return a; }
WARPSIM_ANYWHERE half __int2half_rn(int a) { return a; }
WARPSIM_ANYWHERE float __half2float(half a) { return a; }
WARPSIM_ANYWHERE unsigned short __half_as_ushort(half a) { return __builtin_bit_cast(unsigned short, a); }
WARPSIM_ANYWHERE short __half_as_short(half a) { return __builtin_bit_cast(short, a); }
WARPSIM_ANYWHERE half __ushort_as_half(unsigned short a) { return __builtin_bit_cast(half, a); }
WARPSIM_ANYWHERE half __short_as_half(short a) { return __builtin_bit_cast(half, a); }

WARPSIM_ANYWHERE half2 make_half2(half low, half high) { return {low, high}; }
WARPSIM_ANYWHERE half2 __halves2half2(half low, half high) { return {low, high}; }
WARPSIM_ANYWHERE half2 __half2half2(half a) { return {a, a}; }
WARPSIM_ANYWHERE half2 __float2half2_rn(float a) { return {a, a}; }
WARPSIM_ANYWHERE half2 __floats2half2_rn(float low, float high) { return {low, high}; }
WARPSIM_ANYWHERE half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
WARPSIM_ANYWHERE float2 __half22float2(half2 a) { return {a.x, a.y}; }
WARPSIM_ANYWHERE half __low2half(half2 a) { return a.x; }
WARPSIM_ANYWHERE half __high2half(half2 a) { return a.y; }
WARPSIM_ANYWHERE float __low2float(half2 a) { return a.x; }
WARPSIM_ANYWHERE float __high2float(half2 a) { return a.y; }

// The _rn forms are never fused into a multiply-add.
#define WARPSIM_HALF_OPERATOR(name, op)                                                               \
  WARPSIM_ANYWHERE half operator op(half a, half b) { return a.value op b.value; }                    \
  WARPSIM_ANYWHERE half2 operator op(half2 a, half2 b) { return {a.x op b.x, a.y op b.y}; }           \
  WARPSIM_ANYWHERE half& operator op##=(half& a, half b) { return a = a op b; }                       \
  WARPSIM_ANYWHERE half2& operator op##=(half2& a, half2 b) { return a = a op b; }                    \
  WARPSIM_ANYWHERE half __h##name(half a, half b) { return a op b; }                                  \
  WARPSIM_ANYWHERE half2 __h##name##2(half2 a, half2 b) { return a op b; }                            \
  WARPSIM_ANYWHERE half __h##name##_rn(half a, half b) {                                              \
    _Pragma("clang fp contract(off)") return a.value op b.value;                                      \
  }                                                                                                   \
  WARPSIM_ANYWHERE half2 __h##name##2_rn(half2 a, half2 b) { return {__h##name##_rn(a.x, b.x), __h##name##_rn(a.y, b.y)}; }
WARPSIM_HALF_OPERATOR(add, +)
WARPSIM_HALF_OPERATOR(sub, -)
WARPSIM_HALF_OPERATOR(mul, *)
WARPSIM_HALF_OPERATOR(div, /)
WARPSIM_ANYWHERE half2 __h2div(half2 a, half2 b) { return a / b; }

WARPSIM_ANYWHERE half operator-(half a) { return -a.value; }
WARPSIM_ANYWHERE half2 operator-(half2 a) { return {-a.x, -a.y}; }
WARPSIM_ANYWHERE half __hneg(half a) { return -a; }
WARPSIM_ANYWHERE half2 __hneg2(half2 a) { return -a; }
WARPSIM_ANYWHERE half __habs(half a) { return __builtin_fabsf(a); }
WARPSIM_ANYWHERE half __hmin(half a, half b) { return __builtin_fminf(a, b); }
WARPSIM_ANYWHERE half __hmax(half a, half b) { return __builtin_fmaxf(a, b); }
WARPSIM_ANYWHERE half2 __habs2(half2 a) { return {__habs(a.x), __habs(a.y)}; }
WARPSIM_ANYWHERE half2 __hmin2(half2 a, half2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }
WARPSIM_ANYWHERE half2 __hmax2(half2 a, half2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }

WARPSIM_ANYWHERE bool __heq(half a, half b) { return a.value == b.value; }
WARPSIM_ANYWHERE bool __hne(half a, half b) { return a.value < b.value || a.value > b.value; }
WARPSIM_ANYWHERE bool __hlt(half a, half b) { return a.value < b.value; }
WARPSIM_ANYWHERE bool __hle(half a, half b) { return a.value <= b.value; }
WARPSIM_ANYWHERE bool __hgt(half a, half b) { return a.value > b.value; }
WARPSIM_ANYWHERE bool __hge(half a, half b) { return a.value >= b.value; }
WARPSIM_ANYWHERE bool __hisnan(half a) { return a.value != a.value; }
#undef WARPSIM_HALF_OPERATOR

#ifdef __CUDA__
WARPSIM_DEVICE half __hfma(half a, half b, half c) { return __builtin_fmaf16(a.value, b.value, c.value); }
WARPSIM_DEVICE half2 __hfma2(half2 a, half2 b, half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
WARPSIM_DEVICE half hsqrt(half a) { return sqrtf(a); }
WARPSIM_DEVICE half hrsqrt(half a) { return rsqrtf(a); }
WARPSIM_DEVICE half hrcp(half a) { return 1 / float(a); }
WARPSIM_DEVICE half hexp(half a) { return expf(a); }
WARPSIM_DEVICE half hlog(half a) { return logf(a); }
WARPSIM_DEVICE half hsin(half a) { return sinf(a); }
WARPSIM_DEVICE half hcos(half a) { return cosf(a); }

#define WARPSIM_HALF_SHUFFLE(name, Lane, T, Bits)                                                    \
  WARPSIM_DEVICE T name(unsigned mask, T value, Lane lane, int width = warpSize) {                    \
    return __builtin_bit_cast(T, (Bits)name(mask, +__builtin_bit_cast(Bits, value), lane, width)); \
  }
#define WARPSIM_HALF_COLLECTIVES(T, Bits, type, reg)                                                 \
  WARPSIM_HALF_SHUFFLE(__shfl_sync, int, T, Bits)                                                    \
  WARPSIM_HALF_SHUFFLE(__shfl_up_sync, unsigned, T, Bits)                                            \
  WARPSIM_HALF_SHUFFLE(__shfl_down_sync, unsigned, T, Bits)                                          \
  WARPSIM_HALF_SHUFFLE(__shfl_xor_sync, int, T, Bits)                                                \
  WARPSIM_DEVICE T atomicAdd(T* address, T value) {                                                  \
    Bits old;                                                                                        \
    asm volatile("atom.add.noftz." type " %0, [%1], %2;"                                             \
                 : "=" reg(old) : "l"(address), reg(__builtin_bit_cast(Bits, value)) : "memory");    \
    return __builtin_bit_cast(T, old);                                                               \
  }
WARPSIM_HALF_COLLECTIVES(half, unsigned short, "f16", "h")
WARPSIM_HALF_COLLECTIVES(half2, unsigned, "f16x2", "r")
#undef WARPSIM_HALF_COLLECTIVES
#undef WARPSIM_HALF_SHUFFLE
#endif
// clang-format on
