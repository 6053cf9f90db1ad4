#include "shader_support.h"

namespace warpsim::test {
namespace {

struct Example {
  std::string preparation, expression;
  float expected = 0;
};

// Each is run with constants, which glslang folds, and with `ONE` and `UNIT` read from uniforms.
void check_all(const std::vector<Example>& examples, const std::string& globals = "") {
  std::string code = "RWStructuredBuffer<float> results;\n" + globals + "\n[numthreads(1, 1, 1)] void main() {\n";
  for (std::size_t index = 0; index < examples.size(); ++index) {
    code += "{ " + examples[index].preparation + "; results[" + std::to_string(index) +
            "] = " + examples[index].expression + "; }\n";
  }
  for (const std::string numbers : {"#define ONE 1\n#define UNIT 1.0\n", ""}) {
    std::string text = "int ONE; float UNIT; RWByteAddressBuffer raw; Texture2D<float> picture;\n";
    text.append(numbers).append(code).append("}\n");
    const Outcome outcome =
        run("examples.hlsl", text,
            {"results=f32[32]:zeros", "ONE=1", "UNIT=1", "raw=u32[4]:zeros", "picture=f32[2,2]:iota"});
    CHECK(outcome.findings() == "");
    for (std::size_t index = 0; index < examples.size(); ++index) {
      INFO(examples[index].preparation, "; ", examples[index].expression, numbers);
      CHECK(outcome.buffer<Floats>()[index] == doctest::Approx(examples[index].expected));
    }
  }
}

TEST_CASE("HLSL gives Direct3D's results where glslang departs from them") {
  const Outcome outcome = run("departures.hlsl", R"(
    RWStructuredBuffer<int> results;
    RWStructuredBuffer<float3> points;
    [numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {
      results[id] = WavePrefixSum(id + 2) + 100 * WavePrefixProduct(id + 2);
      points[id].z = id;
      if (id != 3) return;
      uint count, stride;
      points.GetDimensions(count, stride);
      results[4] = 100 * count + stride;
      results[5] = -7 % int(id);
      results[6] = fmod(-7.0, float(id));
      results[7] = fmod(-7.0, 3.0) + 10 * (-8.0 % 3);
      InterlockedCompareStore(results[8], 0, 5);
      InterlockedCompareStore(results[9], 1, 5);
    })",
                              {"results=i32[10]:zeros", "points=f32[12]:zeros"});
  CHECK(outcome.findings() == "");
  CHECK(outcome.buffer() == Ints{100, 202, 605, 2409, 412, -1, -1, -21, 5, 0});
  CHECK(outcome.buffer<Floats>("points") == Floats{0, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3});
}

TEST_CASE("HLSL's intrinsics follow their formulas") {
  check_all({{"", "lit(0.5 * UNIT, 0.5, 3).z", 0.125},
             {"", "lit(-UNIT, 0.5, 3).z + lit(0.25 * UNIT, -1, 3).y", 0.25},
             {"", "(sign(0 * UNIT) + 1) / 2", 0},
             {"", "asint(sign(float2(1, -2) * UNIT).y)", -1},
             {"", "sign(0x80000000u * ONE)", 1},
             {"", "abs(0xffffff00u * ONE) >> 24", 255},
             {"", "any(float2(0, 0.5) * UNIT) + all(0.5 * UNIT)", 2},
             {"", "dot(int3(1, 2, 3) * ONE, int3(4, 5, 6))", 32},
             {"", "fmod(-7 * UNIT, 3)", -1},
             {"uint bytes; raw.GetDimensions(bytes)", "bytes", 16},
             {"float count, stride; results.GetDimensions(count, stride)", "count / stride", 8}});
}

TEST_CASE("HLSL's operators work in the type of their wider operand") {
  check_all({{"const float a = 7.5 * UNIT, b = 3", "a % b", 1.5},
             {"", "(7.5 * UNIT) % (2)", 1.5},
             {"", "REST(period, 2)", 1.25},
             {"int i = 10 * ONE; i *= 0.5 * UNIT", "i", 5},
             {"int i = 10 * ONE; i /= ONE > 0 ? 0.5 : 2", "i", 20},
             {"int i = 10 * ONE; i -= 0.5", "i", 9},
             {"int i = 10 * ONE; i *= (int)(2.5 * UNIT)", "i", 20},
             {"int i = 16777217 * ONE; i += 2 * ONE", "i & 3", 3},
             {"uint2 i = 10 * ONE; i *= float2(0.5, 1.5)", "i.y", 15},
             {"int i = -2 * ONE; i /= 0x40000000u", "i", 3},
             {"", "UNIT * 2147483648.0 / 0xffffffff", 0.5},
             {"", "max(-5 * ONE, -2147483648)", -5}},
            "static const float period = 7.25;\n#define REST(a, b) a % b");
}

TEST_CASE("`*` of HLSL matrices works on each component, and `mul` does not") {
  const std::string matrix = "const float2x2 m = {1, 2, 3, 4 * UNIT}";
  check_all({{matrix, "(m * m)[0][1]", 4},
             {matrix, "mul(m, m)[0][1]", 10},
             {matrix, "(mul(m * m, m) * m)[0][1]", 36},
             {matrix + "; float2x2 n = m; n *= m; n += m * m", "n[0][1]", 8},
             {matrix, "min(m, 2 * m)[1][1] + lerp(m, 3 * m, 0.5)[1][1]", 12},
             {matrix, "any(m) + all(m)", 2},
             {"", "(int2x2(1, 2, 3, 4) * ONE * int2x2(5, 6, 7, 8))[0][1]", 12}});
  check_all(
      {{matrix, "PRODUCT(m, m)[0][1]", 10}, {matrix, "APPLY(mul, m * m, m)[0][1]", 18}, {matrix, "(m * m)[0][1]", 4}},
      "#define PRODUCT mul\n#define APPLY(f, a, b) f(a, b)");
  check_all({{matrix + "; float mul = 2", "(m * m)[0][1] * mul", 8}});
}

TEST_CASE("a scalar of any type is cast to a matrix") {
  check_all({{"", "((float4x4)0)[3][2]", 0},
             {"float3x3 m = (float3x3)ONE", "m[1][2]", 1},
             {"const int n[2] = {2, 3}; float2x2 m = (float2x2)-n[1] + 1", "m[1][0]", -2},
             {"", "((int2x2)(2.5 * UNIT))[1][0] + ((uint2x2)3.5L)[1][1]", 5},
             {"", "((half2x2)true)[0][1] + ((double2x2)(uint)UNIT)[0][1]", 2},
             {"", "((Square)3)[0][1] + ((SQUARE)4)[0][1] + ((matrix<float, 2, 2>)5)[0][1] + ((matrix)6)[0][1]", 18},
             {"", "float2x2(3)[0][1] + threes[1][1]", 6},
             {"float3x3 m = {1, 2, 3, 4, 5, 6, 7, 8, 9}", "mul((float2x2)m, (float2x2)transpose(m))[1][0]", 14},
             {"int2x2 m = (int2x2)5; m *= 0.5 * UNIT; m *= 3", "m[1][1]", 6}},
            "typedef float2x2 Square;\n#define SQUARE float2x2\nstatic const float2x2 threes = (float2x2)3;");
}

TEST_CASE("a cast to a matrix is right wherever it stands") {
  check_all(
      {{"float2x2 m; CLEAR(float2x2, m)", "m[1][1] + FILL(float3x3, 2 * ONE)[2][0]", 2},
       {"Pair pair; CLEAR(Pair, pair)", "pair.a + pair.b + LESS(5, 1)", 4},
       {"", "((const float2x2)4)[0][1] + ((float2x2)(int)-2)[0][1]", 2}},
      "#define CLEAR(type, name) if (ONE) name = (type)0\n#define FILL(T, x) ((T)(x))\n#define LESS(a, b) (a) - b\n"
      "struct Pair { int a; float b; };");
  check_all({{"", "corner()", 3}}, "float corner(float2x2 m = (float2x2)3) { return m[1][0]; }");
}

TEST_CASE("the rows of matrices may be compared") {
  check_all({{"float2x2 a = {1, 2, 3, UNIT}, b = a; bool same = all(a[0] == b[0]) && all(a[1] == b[1])", "same", 1}});
}

TEST_CASE("a swizzle reads a column of a matrix") {
  const std::string matrices = "float3x2 m[1] = {float3x2(1, 2, 3, 4, 5, 6) * UNIT}";
  check_all({{matrices, "2 * m[0]._m21_m01.x", 12},
             {matrices, "(int)(m[0] * 1.5)._11_21_31.y", 4},
             {matrices + "; m[0]._m00_m10 = float2(7, 8)", "m[0]._m10_m20.x", 8}});
}

TEST_CASE("Unity's own macros need no header") {
  check_all({{"int n = 0; UNITY_LOOP for (; n < 3;) ++n", "n", 3}},
            "CBUFFER_START(Settings)\nfloat unused;\nCBUFFER_END");
  check_all({{"", "UNITY_LOOP", 2}}, "#define UNITY_LOOP 2");
}

TEST_CASE("an HLSL argument is evaluated once") {
  check_all({{"int k = 0; float s, c; sincos(next(k), s, c)", "k + s + c", 2},
             {"float s = 0, c; s += UNIT; sincos(s, s, c)", "c", 0.5403023F},
             {"int k = 0; f16tof32(f32tof16(float2(1, 2) * ++k))", "k", 1},
             {"int k = 0; dst(float4(1, 2, 3, 4) * ++k, 1)", "k", 1},
             {"int k = 1; raw.Store2(4, uint2(7, 8) * next(k))", "raw.Load(8) + k", 10},
             {"int k = 1", "abs(picture.Load(int3(1, next(k), 0))) + k", 5}},
            "int next(inout int k) { return k++; }");
}

TEST_CASE("HLSL may use the repaired names and operators in its own ways") {
  check_all({{"", "lit(2) + mul(3, 4)", 10},
             {"float sign = 2", "sign", 2},
             {"float list[size] = {1, 2, 3}", "list[2] + period % 2", 4.25},
             {"int i = 0; switch (ONE) { case 7 % 2: i = FEW; }", "i", 1}},
            "float lit(float x) { return x + 1; }\nfloat mul(int a, int b) { return a + b; }\n"
            "static const int size = 11 % 4; static const float period = 7.25;\n"
            "#define FEW (7 % 3)\n#if !FEW\n#error\n#endif");
}

TEST_CASE("what HLSL cannot get right is refused at its line") {
  const auto refusal_of = [](const std::string& code) {
    return refusal("a.hlsl", "RWStructuredBuffer<float> r;\n[numthreads(1, 1, 1)] void main() {\n" + code + "\n}");
  };
  CHECK(refusal_of("const float a = 7, b = 4;\nfloat list[(int)(a % b)];").starts_with("a.hlsl:4: `%` or `fmod`"));
  CHECK(refusal_of("float2x2 m = r[0];\nr[0] = m < m;").starts_with("a.hlsl:4: comparing matrices"));
  CHECK(refusal_of("float2x2 m = r[0];\nm = m == m;").starts_with("a.hlsl:4: comparing matrices"));
  CHECK(refusal_of("float3x3 m = r[0];\nbool b = m != m;").starts_with("a.hlsl:4: comparing matrices"));
  CHECK(refusal_of("int2x2 m = r[0];\nm += 3;").starts_with("a.hlsl:4: this operator on a matrix of integers"));
  CHECK(refusal_of("int whole = 0;\nmodf(r[0], whole);").starts_with("a.hlsl:4: an `inout` or `out` argument"));
}

TEST_CASE("a finding inside a repaired intrinsic has the line of the call") {
  CHECK(run("a.hlsl",
            "RWByteAddressBuffer raw;\n[numthreads(1, 1, 1)] void main() {\n int k = 4;\n raw.Store2(k++, 1);\n}",
            {"raw=u32[2]"})
            .findings() == "out-of-bounds:4");
}

}  // namespace
}  // namespace warpsim::test
