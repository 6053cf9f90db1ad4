// int2, float4 and their kin, with CUDA's alignments, and dim3.
#pragma once

#include "warpsim/qualifiers.h"

// clang-format off
#define WARPSIM_VECTORS(name, T)                                                   \
  struct name##1 { T x; };                                                         \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                               \
  struct name##3 { T x, y, z; };                                                   \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };    \
  WARPSIM_ANYWHERE name##1 make_##name##1(T x) { return {x}; }                     \
  WARPSIM_ANYWHERE name##2 make_##name##2(T x, T y) { return {x, y}; }             \
  WARPSIM_ANYWHERE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }     \
  WARPSIM_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
WARPSIM_VECTORS(char, signed char)
WARPSIM_VECTORS(uchar, unsigned char)
WARPSIM_VECTORS(short, short)
WARPSIM_VECTORS(ushort, unsigned short)
WARPSIM_VECTORS(int, int)
WARPSIM_VECTORS(uint, unsigned)
WARPSIM_VECTORS(long, long)
WARPSIM_VECTORS(ulong, unsigned long)
WARPSIM_VECTORS(longlong, long long)
WARPSIM_VECTORS(ulonglong, unsigned long long)
WARPSIM_VECTORS(float, float)
WARPSIM_VECTORS(double, double)
#undef WARPSIM_VECTORS

struct dim3 {
  unsigned x, y, z;

  WARPSIM_ANYWHERE constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  WARPSIM_ANYWHERE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  WARPSIM_ANYWHERE constexpr operator uint3() const { return {x, y, z}; }
};
