#include "shader_support.h"

namespace warpsim::test {
namespace {

// Each condition is tested in one shader. `one` and `unit` are 1 and 1.0, but unknown to the compiler.
void check_all(const std::vector<std::string>& conditions, const std::string& preparation = "") {
  std::string code = "bool near(float a, float b) { return abs(a - b) < 1e-5; }\nvoid main() {\n";
  code += "int one = results[0]; float unit = float(one);\n" + preparation + '\n';
  for (std::size_t index = 0; index < conditions.size(); ++index) {
    code += "results[" + std::to_string(index) + "] = (" + conditions[index] + ") ? 7 : 0;\n";
  }
  const Outcome outcome = run("numbers.comp", glsl(1, code + "}\n"), {"results=i32[64]:fill=1"});
  CHECK(outcome.findings() == "");
  for (std::size_t index = 0; index < conditions.size(); ++index) {
    CAPTURE(conditions[index]);
    CHECK(outcome.buffer()[index] == 7);
  }
}

TEST_CASE("integers of every width wrap, extend and divide") {
  check_all({"int8_t(127 * one) + int8_t(1) == int8_t(-128)",
             "int(int8_t(200 * one)) == -56",
             "uint8_t(200 * one) > uint8_t(100)",
             "int8_t(-7 * one) / int8_t(2) == int8_t(-3)",
             "int16_t(-32 * one) >> 3 == int16_t(-4)",
             "uint16_t(300 * one) * uint16_t(300) == uint16_t(24464)",
             "min(int16_t(-one), int16_t(1)) == int16_t(-1)",
             "abs(int8_t(-5 * one)) == int8_t(5)",
             "(int64_t(one) << 40) / -1024l == -1073741824l",
             "uint64_t(-one) == 0xfffffffffffffffful",
             "pack32(u8vec4(one, 2, 3, 4)) == 0x04030201u",
             "unpack16(0x00020001u * one) == u16vec2(1, 2)",
             "unpackUint2x32(0x500000003ul * one) == uvec2(3, 5)",
             "bitfieldInsert(0xff * one, 5, 4, 4) == 0x5f",
             "bitfieldExtract(0xf0 * one, 4, 4) == -1",
             "bitfieldReverse(uint(one)) == 0x80000000u",
             "findMSB(-one) == -1 && findLSB(8 * one) == 3",
             "sum == 1u && carry == 1u",
             "high == -1 && low == -6",
             "sign(-5 * one) == -1",
             "clamp(-5 * one, -2, 3) == -2"},
            "uint carry, sum = uaddCarry(0xffffffffu * one, 2u, carry); int high, low; imulExtended(-2 * one, 3, high, "
            "low);");
}

TEST_CASE("floats of every width round as their type does") {
  check_all(
      {"float16_t(2048 * unit) + 1.0hf == 2048.0hf", "double(unit) + 1e-12lf > 1.0lf",
       "float(double(unit) / 3.0lf) == 1.0 / 3.0", "int(-2.75 * unit) == -2", "floatBitsToInt(unit) == 0x3f800000",
       "isnan((unit - 1) / (unit - 1)) && isinf(-unit / (unit - 1))", "mod(-7 * unit, 3.0) == 2.0",
       "roundEven(2.5 * unit) == 2.0 && ceil(-1.5 * unit) == -1.0", "fraction == -0.75 && whole == -2.0",
       "significand == 0.75 && exponent == 4", "ldexp(0.75 * unit, 4) == 12.0", "exact == 0.0"},
      "float whole, fraction = modf(-2.75 * unit, whole); int exponent; float significand = frexp(12 * unit, exponent);"
      "float x = 1.1 * unit, square = x * x; precise float exact = x * x + (-square);");
}

TEST_CASE("the built-in functions agree with their definitions") {
  check_all({"near(tan(unit), 1.5574077) && near(asinh(unit), 0.8813736) && near(acos(0.5 * unit), 1.0471976)",
             "near(atan(unit, -unit), 2.3561945) && near(degrees(unit), 57.29578) && log2(8 * unit) == 3.0",
             "pow(3 * unit, 2.0) == 9.0 && inversesqrt(4 * unit) == 0.5",
             "smoothstep(0.0, 4.0, unit) == 0.15625",
             "mix(2.0, 6.0, 0.25 * unit) == 3.0 && step(2.0, unit) == 0.0",
             "cross(vec3(unit, 2, 3), vec3(4, 5, 6)) == vec3(-3, 6, -3)",
             "distance(vec2(unit), vec2(4, 5)) == 5.0",
             "reflect(vec2(unit, -1), vec2(0, 1)) == vec2(1, 1)",
             "refract(vec2(0.8, -0.6), vec2(0, 1), 2 * unit) == vec2(0)",
             "near(refract(vec2(0.6, -0.8), vec2(0, 1), 0.5 * unit).y, -0.9539392)",
             "faceforward(vec2(unit), vec2(1), vec2(1)) == vec2(-1)",
             "determinant(mat3(unit, 2, 3, 0, 1, 4, 5, 6, 0)) == 1.0",
             "inverse(mat3(unit, 2, 3, 0, 1, 4, 5, 6, 0)) == mat3(-24, 18, 5, 20, -15, -4, -5, 4, 1)",
             "mat3x2(unit, 2, 3, 4, 5, 6) * vec3(1, 10, 100) == vec2(531, 642)",
             "vec2(unit, 10) * mat3x2(1, 2, 3, 4, 5, 6) == vec3(21, 43, 65)",
             "transpose(mat3x2(unit, 2, 3, 4, 5, 6)) == mat2x3(1, 3, 5, 2, 4, 6)",
             "outerProduct(vec2(unit, 2), vec3(1, 10, 100)) == mat3x2(1, 2, 10, 20, 100, 200)",
             "packUnorm4x8(vec4(unit, 0, 0.5, 2)) == 0xff8000ffu",
             "packSnorm2x16(vec2(-unit, 1)) == 0x7fff8001u",
             "unpackSnorm4x8(0x007f8180u * one) == vec4(-1, -1, 1, 0)",
             "packHalf2x16(vec2(unit, -2)) == 0xc0003c00u",
             "unpackHalf2x16(0xc0003c00u * one) == vec2(1, -2)",
             "unpackDouble2x32(double(unit)) == uvec2(0, 0x3ff00000)"});
}

TEST_CASE("atomics of every type") {
  const Outcome outcome = run("atomics.comp", glsl(40, R"(
    layout(binding = 1) buffer Reals { float sum, least, most; } reals;
    layout(binding = 2) buffer Wide { uint64_t wide; };
    void main() {
      atomicAdd(results[0], me); atomicMin(results[1], me - 5); atomicOr(results[2], 1 << (me % 4));
      atomicCompSwap(results[3], 0, 9);
      atomicAdd(reals.sum, 0.5); atomicMin(reals.least, float(me - 7)); atomicMax(reals.most, float(me - 7));
      atomicAdd(wide, 0x80000000ul);
    })"),
                              {"results=i32[4]:zeros", "reals=f32[3]:zeros", "wide=u64[1]:zeros"});
  CHECK(outcome.findings() == "");
  CHECK(outcome.buffer() == Ints{780, -5, 15, 9});
  CHECK(outcome.buffer<Floats>("reals") == Floats{20, -7, 32});
  CHECK(outcome.buffer("wide") == Ints{0, 20});
}

TEST_CASE("debugPrintfEXT prints a line") {
  const Outcome outcome = run("print.comp", glsl(1, R"(
    void main() { debugPrintfEXT("%d à %.1v2f, 100%% %lu", me - 1, vec2(1.5, 2), 1ul << 40); })"),
                              {});
  CHECK(outcome.printed == "-1 à 1.5, 2.0, 100% 1099511627776\n");
}

}  // namespace
}  // namespace warpsim::test
