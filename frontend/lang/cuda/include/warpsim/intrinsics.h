// The built-in functions that clang's own headers lack.
#pragma once

#include "device_library.h"

// clang-format off
// The result has the type of a + b. clang declares the device's min and max of two ints.
#define WARPSIM_INTEGER_EXTREMES(where, A, B)                                                        \
  static where auto min(A a, B b) { using T = decltype(a + b); return T(b) < T(a) ? T(b) : T(a); }   \
  static where auto max(A a, B b) { using T = decltype(a + b); return T(a) < T(b) ? T(b) : T(a); }
#define WARPSIM_UNSIGNED_EXTREMES(T)                                    \
  WARPSIM_INTEGER_EXTREMES(WARPSIM_ANYWHERE, unsigned T, unsigned T)    \
  WARPSIM_INTEGER_EXTREMES(WARPSIM_ANYWHERE, T, unsigned T)             \
  WARPSIM_INTEGER_EXTREMES(WARPSIM_ANYWHERE, unsigned T, T)
#define WARPSIM_REAL_EXTREMES(A, B, f)                                           \
  static WARPSIM_ANYWHERE auto min(A a, B b) { return __builtin_fmin##f(a, b); } \
  static WARPSIM_ANYWHERE auto max(A a, B b) { return __builtin_fmax##f(a, b); }
WARPSIM_INTEGER_EXTREMES(WARPSIM_INLINE, int, int)
WARPSIM_INTEGER_EXTREMES(WARPSIM_ANYWHERE, long, long)
WARPSIM_INTEGER_EXTREMES(WARPSIM_ANYWHERE, long long, long long)
WARPSIM_UNSIGNED_EXTREMES(int)
WARPSIM_UNSIGNED_EXTREMES(long)
WARPSIM_UNSIGNED_EXTREMES(long long)
WARPSIM_REAL_EXTREMES(float, float, f)
WARPSIM_REAL_EXTREMES(double, double, )
WARPSIM_REAL_EXTREMES(float, double, )
WARPSIM_REAL_EXTREMES(double, float, )

// CUDA gives these to host code too.
static WARPSIM_INLINE float rsqrtf(float a) { return 1 / __builtin_sqrt(a); }
static WARPSIM_INLINE double rsqrt(double a) { return 1 / __builtin_sqrt(a); }

// Cache hints change no result, so these are plain loads and stores.
#define WARPSIM_LOAD(name) template <class T> WARPSIM_DEVICE T name(const T* address) { return *address; }
#define WARPSIM_STORE(name) \
  template <class T, class Value> WARPSIM_DEVICE void name(T* address, Value value) { *address = value; }
WARPSIM_LOAD(__ldg)
WARPSIM_LOAD(__ldca)
WARPSIM_LOAD(__ldcg)
WARPSIM_LOAD(__ldcs)
WARPSIM_LOAD(__ldlu)
template <class T> WARPSIM_DEVICE T __ldcv(const T* address) {
  asm volatile("" ::: "memory");  // It fetches again each time.
  return *address;
}
WARPSIM_STORE(__stwb)
WARPSIM_STORE(__stcg)
WARPSIM_STORE(__stcs)
WARPSIM_STORE(__stwt)

#define WARPSIM_TERNARY(name, opcode, T)                                        \
  WARPSIM_DEVICE T name(T a, T b, T c) {                                        \
    T result;                                                                   \
    asm(opcode " %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));     \
    return result;                                                              \
  }
WARPSIM_TERNARY(__funnelshift_l, "shf.l.wrap.b32", unsigned)
WARPSIM_TERNARY(__funnelshift_lc, "shf.l.clamp.b32", unsigned)
WARPSIM_TERNARY(__funnelshift_r, "shf.r.wrap.b32", unsigned)
WARPSIM_TERNARY(__funnelshift_rc, "shf.r.clamp.b32", unsigned)
WARPSIM_TERNARY(__dp4a, "dp4a.s32.s32", int)
WARPSIM_TERNARY(__dp4a, "dp4a.u32.u32", unsigned)
WARPSIM_TERNARY(__dp2a_lo, "dp2a.lo.s32.s32", int)
WARPSIM_TERNARY(__dp2a_lo, "dp2a.lo.u32.u32", unsigned)
WARPSIM_TERNARY(__dp2a_hi, "dp2a.hi.s32.s32", int)
WARPSIM_TERNARY(__dp2a_hi, "dp2a.hi.u32.u32", unsigned)

WARPSIM_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) { return __nvvm_fns(mask, base, offset); }
WARPSIM_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }

#define WARPSIM_SPACE(Name, space, number)                                                           \
  WARPSIM_DEVICE unsigned __is##Name(const void* address) { return __nvvm_isspacep_##space(address); } \
  WARPSIM_DEVICE size_t __cvta_generic_to_##space(const void* address) {                             \
    return (size_t)(const __attribute__((address_space(number))) void*)address;                      \
  }
WARPSIM_SPACE(Global, global, 1)
WARPSIM_SPACE(Shared, shared, 3)
WARPSIM_SPACE(Local, local, 5)
// clang-format on

#undef WARPSIM_SPACE
#undef WARPSIM_TERNARY
#undef WARPSIM_STORE
#undef WARPSIM_LOAD
#undef WARPSIM_REAL_EXTREMES
#undef WARPSIM_UNSIGNED_EXTREMES
#undef WARPSIM_INTEGER_EXTREMES
