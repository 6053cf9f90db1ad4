// The libdevice functions that are an instruction or two, or that take pointers. The simulator supplies the rest.
#pragma once

#define WARPSIM_NV(Result, name, parameters, ...) \
  extern "C" WARPSIM_DEVICE Result __nv_##name parameters { return __VA_ARGS__; }

// clang-format off
WARPSIM_NV(int, abs, (int a), __builtin_elementwise_abs(a))
WARPSIM_NV(long long, llabs, (long long a), __builtin_elementwise_abs(a))
WARPSIM_NV(int, brev, (int a), __builtin_bitreverse32(a))
WARPSIM_NV(long long, brevll, (long long a), __builtin_bitreverse64(a))
WARPSIM_NV(int, byte_perm, (int a, int b, int selector), __nvvm_prmt(a, b, selector & 0x7777))
WARPSIM_NV(int, clz, (int a), a == 0 ? 32 : __builtin_clz(a))
WARPSIM_NV(int, clzll, (long long a), a == 0 ? 64 : __builtin_clzll(a))
WARPSIM_NV(int, ffs, (int a), __builtin_ffs(a))
WARPSIM_NV(int, ffsll, (long long a), __builtin_ffsll(a))
WARPSIM_NV(int, popc, (unsigned a), __builtin_popcount(a))
WARPSIM_NV(int, popcll, (unsigned long long a), __builtin_popcountll(a))
WARPSIM_NV(int, hadd, (int a, int b), (a & b) + ((a ^ b) >> 1))
WARPSIM_NV(int, rhadd, (int a, int b), (a | b) - ((a ^ b) >> 1))
WARPSIM_NV(int, uhadd, (unsigned a, unsigned b), (a & b) + ((a ^ b) >> 1))
WARPSIM_NV(unsigned, urhadd, (unsigned a, unsigned b), (a | b) - ((a ^ b) >> 1))
WARPSIM_NV(int, sad, (int a, int b, int c), __nvvm_sad_i(a, b, c))
WARPSIM_NV(unsigned, usad, (unsigned a, unsigned b, unsigned c), __nvvm_sad_ui(a, b, c))
WARPSIM_NV(int, mul24, (int a, int b), __nvvm_mul24_i(a, b))
WARPSIM_NV(unsigned, umul24, (unsigned a, unsigned b), __nvvm_mul24_ui(a, b))
WARPSIM_NV(int, mulhi, (int a, int b), __nvvm_mulhi_i(a, b))
WARPSIM_NV(unsigned, umulhi, (unsigned a, unsigned b), __nvvm_mulhi_ui(a, b))
WARPSIM_NV(long long, mul64hi, (long long a, long long b), __nvvm_mulhi_ll(a, b))
WARPSIM_NV(unsigned long long, umul64hi, (unsigned long long a, unsigned long long b), __nvvm_mulhi_ull(a, b))

#define WARPSIM_NV_EXTREMES(prefix, T)                      \
  WARPSIM_NV(T, prefix##min, (T a, T b), b < a ? b : a)     \
  WARPSIM_NV(T, prefix##max, (T a, T b), a < b ? b : a)
WARPSIM_NV_EXTREMES(, int)
WARPSIM_NV_EXTREMES(u, unsigned)
WARPSIM_NV_EXTREMES(ll, long long)
WARPSIM_NV_EXTREMES(ull, unsigned long long)

WARPSIM_NV(int, float_as_int, (float a), __builtin_bit_cast(int, a))
WARPSIM_NV(unsigned, float_as_uint, (float a), __builtin_bit_cast(unsigned, a))
WARPSIM_NV(float, int_as_float, (int a), __builtin_bit_cast(float, a))
WARPSIM_NV(float, uint_as_float, (unsigned a), __builtin_bit_cast(float, a))
WARPSIM_NV(unsigned long long, double_as_longlong, (double a), __builtin_bit_cast(long long, a))
WARPSIM_NV(double, longlong_as_double, (long long a), __builtin_bit_cast(double, a))
WARPSIM_NV(int, double2hiint, (double a), __nvvm_d2i_hi(a))
WARPSIM_NV(int, double2loint, (double a), __nvvm_d2i_lo(a))
WARPSIM_NV(double, hiloint2double, (int high, int low), __nvvm_lohi_i2d(low, high))
WARPSIM_NV(double, int2double_rn, (int a), a)
WARPSIM_NV(double, uint2double_rn, (unsigned a), a)

WARPSIM_NV(int, isnanf, (float a), __builtin_isnan(a))
WARPSIM_NV(int, isnand, (double a), __builtin_isnan(a))
WARPSIM_NV(int, isinff, (float a), __builtin_isinf(a))
WARPSIM_NV(int, isinfd, (double a), __builtin_isinf(a))
WARPSIM_NV(int, finitef, (float a), __builtin_isfinite(a))
WARPSIM_NV(int, isfinited, (double a), __builtin_isfinite(a))
WARPSIM_NV(int, signbitf, (float a), __nv_float_as_int(a) < 0)
WARPSIM_NV(int, signbitd, (double a), __nv_double_as_longlong(a) >> 63)

// `f` is the suffix of the float functions, and empty for double.
#define WARPSIM_NV_REAL(T, f)                                                                                  \
  WARPSIM_NV(T, fabs##f, (T a), __builtin_fabs##f(a))                                                          \
  WARPSIM_NV(T, copysign##f, (T a, T b), __builtin_copysign##f(a, b))                                          \
  WARPSIM_NV(T, fmin##f, (T a, T b), __builtin_fmin##f(a, b))                                                  \
  WARPSIM_NV(T, fmax##f, (T a, T b), __builtin_fmax##f(a, b))                                                  \
  WARPSIM_NV(T, fma##f, (T a, T b, T c), __builtin_fma##f(a, b, c))                                            \
  WARPSIM_NV(T, sqrt##f, (T a), __builtin_sqrt##f(a))                                                          \
  WARPSIM_NV(T, floor##f, (T a), __builtin_floor##f(a))                                                        \
  WARPSIM_NV(T, ceil##f, (T a), __builtin_ceil##f(a))                                                          \
  WARPSIM_NV(T, trunc##f, (T a), __builtin_trunc##f(a))                                                        \
  WARPSIM_NV(T, rint##f, (T a), __builtin_rint##f(a))                                                          \
  WARPSIM_NV(T, nearbyint##f, (T a), __builtin_rint##f(a))                                                     \
  WARPSIM_NV(long long, llrint##f, (T a), __nvvm_d2ll_rn(a))                                                   \
  WARPSIM_NV(long long, llround##f, (T a), __nvvm_d2ll_rz(__nv_round##f(a)))                                   \
  WARPSIM_NV(T, nan##f, (const signed char*), __builtin_nan##f(""))                                            \
  WARPSIM_NV(void, sincos##f, (T a, T* sine, T* cosine), void((*sine = __nv_sin##f(a), *cosine = __nv_cos##f(a)))) \
  WARPSIM_NV(void, sincospi##f, (T a, T* sine, T* cosine),                                                     \
             void((*sine = __nv_sinpi##f(a), *cosine = __nv_cospi##f(a))))                                     \
  extern "C" WARPSIM_DEVICE T __nv_modf##f(T a, T* whole) {                                                    \
    *whole = __builtin_trunc##f(a);                                                                            \
    return __builtin_copysign##f(__builtin_isinf(a) ? 0 : a - *whole, a);                                      \
  }                                                                                                            \
  extern "C" WARPSIM_DEVICE T __nv_frexp##f(T a, int* exponent) {                                              \
    *exponent = a == 0 || !__builtin_isfinite(a) ? 0 : __nv_ilogb##f(a) + 1;                                   \
    return __nv_ldexp##f(a, -*exponent);                                                                       \
  }
WARPSIM_NV_REAL(float, f)
WARPSIM_NV_REAL(double, )

WARPSIM_NV(float, saturatef, (float a), __nvvm_saturate_f(a))
WARPSIM_NV(float, rsqrtf, (float a), __nvvm_rsqrt_approx_f(a))
WARPSIM_NV(float, frsqrt_rn, (float a), 1 / __builtin_sqrt(a))
WARPSIM_NV(float, fast_fdividef, (float a, float b), __nvvm_div_approx_f(a, b))
WARPSIM_NV(float, fast_sinf, (float a), __nvvm_sin_approx_f(a))
WARPSIM_NV(float, fast_cosf, (float a), __nvvm_cos_approx_f(a))
WARPSIM_NV(float, fast_tanf, (float a), __nvvm_div_approx_f(__nv_fast_sinf(a), __nv_fast_cosf(a)))
WARPSIM_NV(void, fast_sincosf, (float a, float* sine, float* cosine),
           void((*sine = __nv_fast_sinf(a), *cosine = __nv_fast_cosf(a))))
WARPSIM_NV(float, fast_expf, (float a), __nvvm_ex2_approx_f(a * float(M_LOG2E)))
WARPSIM_NV(float, fast_exp10f, (float a), __nvvm_ex2_approx_f(a * float(M_LN10 / M_LN2)))
WARPSIM_NV(float, fast_log2f, (float a), __nvvm_lg2_approx_f(a))
WARPSIM_NV(float, fast_logf, (float a), __nvvm_lg2_approx_f(a) * float(M_LN2))
WARPSIM_NV(float, fast_log10f, (float a), __nvvm_lg2_approx_f(a) * float(M_LN2 / M_LN10))
WARPSIM_NV(float, fast_powf, (float a, float b), __nvvm_ex2_approx_f(b * __nvvm_lg2_approx_f(a)))

// CUDA calls the roundings down and up where PTX says minus and plus.
#define WARPSIM_NV_ROUNDED(cuda, ptx)                                                                \
  WARPSIM_NV(float, fadd_##cuda, (float a, float b), __nvvm_add_##ptx##_f(a, b))                     \
  WARPSIM_NV(float, fsub_##cuda, (float a, float b), __nvvm_add_##ptx##_f(a, -b))                    \
  WARPSIM_NV(float, fmul_##cuda, (float a, float b), __nvvm_mul_##ptx##_f(a, b))                     \
  WARPSIM_NV(float, fdiv_##cuda, (float a, float b), __nvvm_div_##ptx##_f(a, b))                     \
  WARPSIM_NV(float, frcp_##cuda, (float a), __nvvm_rcp_##ptx##_f(a))                                 \
  WARPSIM_NV(float, fsqrt_##cuda, (float a), __nvvm_sqrt_##ptx##_f(a))                               \
  WARPSIM_NV(float, fmaf_##cuda, (float a, float b, float c), __nvvm_fma_##ptx##_f(a, b, c))         \
  WARPSIM_NV(float, fmaf_ieee_##cuda, (float a, float b, float c), __nvvm_fma_##ptx##_f(a, b, c))    \
  WARPSIM_NV(double, dadd_##cuda, (double a, double b), __nvvm_add_##ptx##_d(a, b))                  \
  WARPSIM_NV(double, dsub_##cuda, (double a, double b), __nvvm_add_##ptx##_d(a, -b))                 \
  WARPSIM_NV(double, dmul_##cuda, (double a, double b), __nvvm_mul_##ptx##_d(a, b))                  \
  WARPSIM_NV(double, ddiv_##cuda, (double a, double b), __nvvm_div_##ptx##_d(a, b))                  \
  WARPSIM_NV(double, drcp_##cuda, (double a), __nvvm_rcp_##ptx##_d(a))                               \
  WARPSIM_NV(double, dsqrt_##cuda, (double a), __nvvm_sqrt_##ptx##_d(a))                             \
  WARPSIM_NV(double, fma_##cuda, (double a, double b, double c), __nvvm_fma_##ptx##_d(a, b, c))      \
  WARPSIM_NV(float, double2float_##cuda, (double a), __nvvm_d2f_##ptx(a))                            \
  WARPSIM_NV(int, double2int_##cuda, (double a), __nvvm_d2i_##ptx(a))                                \
  WARPSIM_NV(unsigned, double2uint_##cuda, (double a), __nvvm_d2ui_##ptx(a))                         \
  WARPSIM_NV(long long, double2ll_##cuda, (double a), __nvvm_d2ll_##ptx(a))                          \
  WARPSIM_NV(unsigned long long, double2ull_##cuda, (double a), __nvvm_d2ull_##ptx(a))               \
  WARPSIM_NV(int, float2int_##cuda, (float a), __nvvm_f2i_##ptx(a))                                  \
  WARPSIM_NV(unsigned, float2uint_##cuda, (float a), __nvvm_f2ui_##ptx(a))                           \
  WARPSIM_NV(long long, float2ll_##cuda, (float a), __nvvm_f2ll_##ptx(a))                            \
  WARPSIM_NV(unsigned long long, float2ull_##cuda, (float a), __nvvm_f2ull_##ptx(a))                 \
  WARPSIM_NV(float, int2float_##cuda, (int a), __nvvm_i2f_##ptx(a))                                  \
  WARPSIM_NV(float, uint2float_##cuda, (unsigned a), __nvvm_ui2f_##ptx(a))                           \
  WARPSIM_NV(float, ll2float_##cuda, (long long a), __nvvm_ll2f_##ptx(a))                            \
  WARPSIM_NV(float, ull2float_##cuda, (unsigned long long a), __nvvm_ull2f_##ptx(a))                 \
  WARPSIM_NV(double, ll2double_##cuda, (long long a), __nvvm_ll2d_##ptx(a))                          \
  WARPSIM_NV(double, ull2double_##cuda, (unsigned long long a), __nvvm_ull2d_##ptx(a))
// clang-format on
WARPSIM_NV_ROUNDED(rn, rn)
WARPSIM_NV_ROUNDED(rz, rz)
WARPSIM_NV_ROUNDED(rd, rm)
WARPSIM_NV_ROUNDED(ru, rp)

#undef WARPSIM_NV_ROUNDED
#undef WARPSIM_NV_REAL
#undef WARPSIM_NV_EXTREMES
#undef WARPSIM_NV
