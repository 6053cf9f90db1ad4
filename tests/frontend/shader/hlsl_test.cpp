// HLSL beyond its arithmetic: the preprocessor, choices, layouts, refusals and Slang.
#include "frontend/support/process.h"
#include "shader_support.h"

namespace warpsim::test {
namespace {

/// `int results[]` and `me`. `globals` is at line 1, and `body` starts on the line after it.
std::string hlsl(const std::string& globals, const std::string& body, unsigned threads = 1) {
  return "RWStructuredBuffer<int> results; " + globals + " [numthreads(" + std::to_string(threads) +
         ", 1, 1)] void main(uint me : SV_GroupIndex) {\n" + body + "\n}\n";
}

CompilerOptions with_slang() {
  CompilerOptions options;
  options.compiler = Compiler::slang;
  return options;
}

/// glslang, and Slang where it is installed.
std::vector<CompilerOptions> compilers() {
  if (!support::find_on_path("slangc")) return {{}};
  return {{}, with_slang()};
}

TEST_CASE("the repairs see through macros and -D") {
  CompilerOptions options;
  options.definitions = {"TOP=0x80000000", "SCALE(x)=x *= 1.5"};
  const Outcome outcome = run(options, "a.hlsl", hlsl("\n#define FILL(T) (T)-1\n#define JOIN(a, b) a##b\n", R"(
    int n = 3; SCALE(n);
    float2x2 m = FILL(float2x2);
    results[0] = TOP >> 31; results[1] = n; results[2] = (m * m)[0][1];
    results[3] = JOIN(m, ul)(m,
    #if 1
      m
    #endif
    )[0][1];)"),
                              {"results=i32[4]"});
  CHECK(outcome.buffer() == Ints{1, 4, 1, 2});
}

TEST_CASE("literals and lines survive the preprocessor") {
  const Project project;
  project.write("far.hlsli", "\n\nvoid poke(int at) {\n  results[at] = 1;\n}\n");
  const std::string text =
      hlsl("\n#include \"far.hlsli\"\n", R"(printf("a\"b\\%d", 'A' + (1.#INF > 1e+38)); poke(9);)");
  const Outcome outcome = run(project.load("a.hlsl", text, {"results=i32[1]"}));
  CHECK(outcome.printed == "a\"b\\66\n");
  CHECK(outcome.findings() == "out-of-bounds:4");
  CHECK(refusal("a.hlsl", hlsl("\n#include \"none.hlsli\"\n", "")).starts_with("a.hlsl:2: "));
}

TEST_CASE("a side that is not chosen does not run") {
  const std::string globals =
      "StructuredBuffer<int> few; struct Two { int a, b; }; StructuredBuffer<Two> twos; static const bool never = "
      "false;"
      "int at(uint i) { return few[i]; } bool count(inout int n) { return ++n > 1; }"
      "int pick(const bool first, const uint i) { int base = few[0]; return base + (first ? few[i] : 5); }";
  const std::string body = R"(
    Two none = {0, 7}; int n = 0, a = 0, b = 0;
    Two two = me < 1 ? twos[me] : none;
    int2 spread = me >= 2 ? 0 : at(me).xx;
    bool both = me == 2 && count(n) || count(n) && n > 1;
    int old = me < 1 ? a++ : b++;
    results[me] = (me < 2 && few[me] > 0) + (me >= 2 || at(me) > 0) + (never ? at(me + 9) : 0) + two.b * 10 + spread.y * 100 +
                  n * 1000 + both * 10000 + b * 100000 + old;
    results[me + 3] = pick(me < 2, me) + (me < 2 ? WaveActiveSum(10) : 0);)";
  for (const CompilerOptions& options : compilers()) {
    const Outcome outcome =
        run(options, "a.hlsl", hlsl(globals, body, 3), {"results=i32[6]", "few=i32[]:0,4", "twos=i32[]:1,2"});
    CHECK(outcome.findings() == "");
    CHECK(outcome.buffer() == Ints{1020, 101472, 112071, 20, 24, 5});
  }
  CHECK(run("a.hlsl", hlsl("", "results[me] = me <= 2 ? results[me + 2] : 0;", 3), {"results=i32[4]:zeros"})
            .findings()
            .starts_with("out-of-bounds:2"));
}

TEST_CASE("a constant buffer has Direct3D's layout") {
  const std::string globals =
      "struct Inner { int x; }; cbuffer Block { int list[2]; int after_list; Inner inner; int2 after_struct; int2 "
      "pushed; "
      "row_major float2x3 rows; int after_rows; }; cbuffer Placed { int late : packoffset(c1.y); int early[1] : "
      "packoffset(c0); };";
  const std::string body =
      "results[0] = after_list; results[1] = inner.x; results[2] = after_struct.x; results[3] = pushed.x;"
      "results[4] = rows[1][2] > 0; results[5] = after_rows; results[6] = late;";
  for (const CompilerOptions& options : compilers()) {
    const Outcome outcome = run(options, "a.hlsl", hlsl(globals, body),
                                {"results=i32[7]", "Block=i32[24]:iota", "Placed=i32[8]:iota", "rows=0,0,0,0,0,1"});
    CHECK(outcome.buffer() == Ints{5, 8, 9, 12, 1, 23, 5});
  }
}

TEST_CASE("declarations mean what they do to Direct3D") {
  const std::string globals =
      "typedef ByteAddressBuffer Bytes; Bytes bytes; CONST int given = 1; const float tiny; "
      "AppendStructuredBuffer<int> queue; half to16_two(half x) { return x; }";
  const std::string body =
      "uint size; bytes.GetDimensions(size); queue.Append(3);"
      "results[0] = size; results[1] = given; results[2] = tiny > 0; results[3] = asint(tiny * 2);"
      "results[4] = to16_two(given * 1001.0);";
  for (CompilerOptions options : compilers()) {
    // Slang refuses a global `const` with an initialiser, unless it is `static`.
    options.definitions = {options.compiler == Compiler::slang ? "CONST=" : "CONST=const"};
    const Outcome outcome =
        run(options, "a.compute", "#pragma kernel main;\n" + hlsl(globals, body),
            {"results=i32[5]", "bytes=u32[3]", "given=7", "tiny=1e-40", "queue=i32[1]", "queue.count=u32[1]:zeros"});
    CHECK(outcome.buffer() == Ints{12, 7, 0, 0, 7007});
    CHECK(outcome.buffer("queue") == Ints{3});
  }
}

TEST_CASE("`half` has 16 bits on request") {
  for (CompilerOptions options : compilers()) {
    options.sixteen_bit_types = true;
    const std::string text = hlsl("StructuredBuffer<half> halves;", "results[0] = (float)halves[1];");
    CHECK(run(options, "a.hlsl", text, {"results=i32[1]", "halves=f16[]:1,6"}).buffer() == Ints{6});
  }
}

TEST_CASE("a swizzle stores to a matrix of integers") {
  const std::string body = "int2x2 m = 0; m._12_21 = int2(results[0], 2); results[1] = m[0][1];";
  CHECK(run("a.hlsl", hlsl("", body), {"results=i32[]:33554433,0"}).buffer()[1] == 33554433);
}

TEST_CASE("`WaveSize` must agree with the warp size") {
  for (const CompilerOptions& options : compilers()) {
    const std::string text = hlsl("[WaveSize(16)]", "results[0] = WaveGetLaneCount();");
    const lang::LaunchFactory factory = Project{options}.load("a.hlsl", text, {"results=i32[1]"});
    CHECK(run(factory, sim::Model::stack, 16).buffer() == Ints{16});
    CHECK_THROWS_WITH(run(factory), "the shader's `WaveSize` does not admit waves of 32");
  }
}

TEST_CASE("what glslang gets wrong is refused with its line and the way out") {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"double d = results[0]; results[0] = max(d, d);", "this intrinsic of a 64-bit value"},
      {"results[0] = min(0.1L, 1) > 0;", "`min` of a `double`"},
      {"results[0] = WaveActiveAllEqual(int2(me, 1));", "`WaveActiveAllEqual` of a vector"},
      {"float2x2 m = next(); results[0] = m[1][1];", "filling a matrix from one call"},
      {"float2x2 m = results[0]; if (m == m) results[0] = 1;", "comparing matrices"},
      {"const float big = 3e9; results[0] = (int)(big * 2);", "a float constant outside the range of `int`"},
      {"int n; results[0] = me > 0 ? (n = 1) : results[1];", "an assignment or a comma"},
      {"float2x2 m = results[0]; results[0] = m._12_21.x;", "the matrix swizzle `_12_21`"},
      {"int64_t wide = 1;", "'int64_t'"}};
  for (const auto& [body, words] : examples) {
    const std::string said = refusal("a.hlsl", hlsl("float next() { return results[1]++; }", body));
    INFO(said);
    CHECK(said.starts_with("a.hlsl:2: " + words));
    CHECK(contains(said, "`--compiler slang`"));
  }
}

TEST_CASE("Slang compiles what glslang cannot, and its errors and findings have lines" *
          doctest::skip(!support::find_on_path("slangc"))) {
  const std::string body =
      "int64_t wide = results[0]; results[0] = int(max(wide << 40, 1) >> 39);\nresults[me + 1] = 1;";
  const Outcome outcome = run(with_slang(), "a.hlsl", hlsl("RWByteAddressBuffer idle;", body), {"results=i32[]:3"});
  CHECK(outcome.buffer() == Ints{6});
  CHECK(outcome.findings() == "out-of-bounds:3");
  CHECK(refusal("a.hlsl", hlsl("", "nothing = 1;"), {}, with_slang()).starts_with("a.hlsl:2: undefined identifier"));
  CHECK(run(with_slang(), "a.hlsl", hlsl("", "results[0] = abs(uint(results[0]));"), {"results=i32[]:-2"}).buffer() ==
        Ints{-2});
  CHECK(refusal("a.hlsl", hlsl("\nint2x3 m;", "results[0] = m[0][1];"), {}, with_slang())
            .starts_with("a.hlsl:2: with Slang, a column-major"));
  CHECK(refusal("a.hlsl", hlsl("", "results[0] = countbits(int16_t(results[0]));"), {}, with_slang())
            .starts_with("a.hlsl:2: with Slang, `countbits`"));
  const std::string pushed = hlsl("struct S { int list[2]; }; [[vk::push_constant]] S s;", "results[0] = s.list[1];");
  CHECK(
      contains(refusal("a.hlsl", pushed, {"results=i32[1]", "s=i32[8]:iota"}, with_slang()), "cannot be given whole"));
  CHECK(run(with_slang(), "a.hlsl", pushed, {"results=i32[1]", "list=4,5"}).buffer() == Ints{5});
  CHECK(refusal("a.hlsl", hlsl("", "bool2 same = WaveActiveAllEqual(int2(me, 1)); results[0] = same.y;"), {},
                with_slang())
            .starts_with("a.hlsl:2: with Slang, `WaveActiveAllEqual`"));
}

}  // namespace
}  // namespace warpsim::test
