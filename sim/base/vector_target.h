#pragma once

namespace warpsim::sim {

/// Compiles `Body`, with all that it calls inlined, for the architecture's baseline, and on x86-64 again for AVX2 and
/// for AVX-512. Inlining keeps wide instructions out of functions that the linker could share with baseline code.
template <auto Body>
struct VectorTargets;

template <class Result, class... Arguments, Result (*Body)(Arguments...)>
struct VectorTargets<Body> {
#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] static Result avx2(Arguments... arguments) {
    return Body(arguments...);
  }
  [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi,bmi2,popcnt")]] static Result avx512(
      Arguments... arguments) {
    return Body(arguments...);
  }
  static auto best() {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
      return Body;
    // Processors from before VBMI2 lower their clock for AVX-512.
    return __builtin_cpu_supports("avx512vbmi2") ? &avx512 : &avx2;
  }
#else
  [[gnu::flatten]] static Result baseline(Arguments... arguments) { return Body(arguments...); }
  static auto best() { return &baseline; }
#endif
};

/// The build of `Body` for the widest vectors that this processor has.
template <auto Body>
auto vector_code() {
  return VectorTargets<Body>::best();
}

}  // namespace warpsim::sim
