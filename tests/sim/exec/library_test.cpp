#include <doctest/doctest.h>

#include <bit>
#include <cmath>

#include "isa/opcode.h"
#include "sim/exec/libc/math_library.h"
#include "sim/exec/memory/atomic_math.h"

namespace warpsim::test {
namespace {

std::uint64_t atomic(const char* opcode, std::uint64_t old, std::uint64_t b, std::uint64_t c = 0) {
  const isa::Instruction instruction{.mnemonic = isa::match_opcode(opcode).mnemonic};
  return sim::atomic_update(instruction, instruction.space())(old, b, c);
}

std::uint64_t call(const char* name, std::uint64_t a, std::uint64_t b = 0) {
  const sim::MathFunction function = sim::find_math_function(name).value_or(sim::MathFunction{});
  REQUIRE(static_cast<bool>(function.call));
  return function.call({a, b});
}

double call_double(const char* name, double a) {
  return std::bit_cast<double>(call(name, std::bit_cast<std::uint64_t>(a)));
}

TEST_CASE("atomics see only the bits of their type") {
  CHECK(atomic("atom.add.u32", 0xAFFFFFFFF, 0xB00000002) == 1);
  CHECK(atomic("red.min.s32", 1, 0xFFFFFFFF) == 0xFFFFFFFF);
  CHECK(atomic("atom.cas.b16", 0x10005, 0x20005, 0x30007) == 7);
  CHECK(atomic("atom.cas.b64", 4, 5, 7) == 4);
  CHECK(atomic("atom.inc.u32", 9, 9) == 0);
  CHECK(atomic("atom.dec.u32", 10, 9) == 9);
  CHECK(atomic("atom.add.noftz.f16x2", 0x3C000001, 0x3C000001) == 0x40000002);
}

TEST_CASE("float atomics differ between global and shared memory") {
  CHECK(atomic("atom.global.add.f32", 1, 1) == 0);
  CHECK(atomic("atom.shared.add.f32", 1, 1) == 2);
  CHECK(atomic("atom.global.add.f64", 0x7FF0000000000001, 0) == 0x7FF0000000000001);
  CHECK(atomic("atom.shared.add.f64", 0x7FF0000000000001, 0) == 0x7FF8000000000001);
}

TEST_CASE("libdevice functions are found by name, in both precisions") {
  CHECK(call("__nv_powf", 0x40000000, 0x40400000) == 0x41000000);
  CHECK(call("__nv_ldexpf", 0x3F800000, 0xFFFFFFFF) == 0x3F000000);
  CHECK(call("__nv_nextafterf", 0, 0x3F800000) == 1);
  CHECK(call("__nv_fast_logf", 0xBF800000) == 0x7FFFFFFF);
  CHECK(call("__nv_isnand", 0x7FF8000000000000) == 1);
  CHECK(call_double("__nv_erf", 100) == 1);
  CHECK(call("__nv_erff", 0x42C80000) == 0x3F800000);
  CHECK_FALSE(sim::find_math_function("__nv_sincosf").has_value());
  CHECK_FALSE(sim::find_math_function("sinf").has_value());
}

TEST_CASE("the functions that the host lacks") {
  CHECK(call_double("__nv_sinpi", 1e15 + 0.5) == 1);
  CHECK(call_double("__nv_cospi", 2.5) == 0);
  CHECK(call_double("__nv_normcdfinv", 0.975) == doctest::Approx(1.959963984540054).epsilon(1e-14));
  CHECK(call_double("__nv_cyl_bessel_i0", 1) == doctest::Approx(1.2660658777520084).epsilon(1e-14));
  for (const double x : {-0.9, 1e-9, 0.3, 1.5}) {
    CHECK(call_double("__nv_erfinv", std::erf(x)) / x == doctest::Approx(1).epsilon(1e-14));
  }
  for (const double x : {0.6, 5.0, 12.0, 26.0}) {
    CHECK(call_double("__nv_erfcinv", std::erfc(x)) == doctest::Approx(x).epsilon(1e-14));
    CHECK(call_double("__nv_erfcx", x) == doctest::Approx(std::exp(x * x) * std::erfc(x)).epsilon(1e-14));
  }
}

}  // namespace
}  // namespace warpsim::test
