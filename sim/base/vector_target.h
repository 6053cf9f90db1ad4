#pragma once

namespace warpsim::sim {

/// Compiles `Body`, with all that it calls inlined, once for the architecture's baseline and on x86-64 again for AVX2.
/// Inlining keeps wide instructions out of functions that the linker could share with baseline code.
template <auto Body>
struct VectorTargets;

template <class Result, class... Arguments, Result (*Body)(Arguments...)>
struct VectorTargets<Body> {
  [[gnu::flatten]] static Result baseline(Arguments... arguments) { return Body(arguments...); }

#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] static Result wide(Arguments... arguments) {
    return Body(arguments...);
  }

  static auto best() {
    const bool has_wide =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    return has_wide ? &wide : &baseline;
  }
#else
  static auto best() { return &baseline; }
#endif
};

/// The build of `Body` for the widest vectors that this processor has.
template <auto Body>
auto vector_code() {
  return VectorTargets<Body>::best();
}

}  // namespace warpsim::sim
