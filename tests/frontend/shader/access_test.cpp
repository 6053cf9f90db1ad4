// Robust access, coherent resources, views of one buffer, and shuffles from beyond the subgroup.
#include "frontend/lang/shader/compile.h"
#include "frontend/lang/shader/lower/lower.h"
#include "shader_support.h"

namespace warpsim::test {
namespace {

Outcome run_robustly(const std::string& code, const Words& arguments) {
  CompilerOptions options;
  options.robust = true;
  return run(options, "robust.comp", glsl(4, code), arguments);
}

shader::Lowered lowered(const std::string& name, const std::string& text) {
  const Project project;
  return shader::lower(shader::compile(project.write(name, text), {}), {});
}

TEST_CASE("robust access reads zero, drops writes and goes on") {
  const Outcome outcome =
      run_robustly(R"(layout(binding = 1) buffer B { int two[2]; ivec2 rest[]; };
    layout(r32i) uniform iimage2D picture; uniform int table[3]; void main() {
    results[me] = two[me] + 10 * rest[me - 1].y;
    results[me] += 100 * table[me];
    results[me] += 1000 * imageAtomicAdd(picture, ivec2(me, 0), 1);
    imageStore(picture, ivec2(me, -1), ivec4(9));
    atomicAdd(results[me + 4], 1); })",
                   {"results=i32[5]:zeros", "B=i32[]:1,2,0,3,0,4", "picture=i32[1,2]:fill=5", "table=6,7,8"});
  CHECK(outcome.findings() == "out-of-bounds:3 out-of-bounds:4 out-of-bounds:5 out-of-bounds:6 out-of-bounds:7");
  for (const sim::Finding& finding : outcome.result.findings) CHECK(finding.severity == sim::Severity::warning);
  CHECK(outcome.buffer() == Ints{5601, 5732, 840, 0, 1});
  CHECK(outcome.buffer("picture") == Ints{6, 6});
}

TEST_CASE("robust access covers a buffer that is smaller than its block, but no other memory") {
  const Outcome outcome =
      run_robustly("layout(binding = 1) buffer B { int all[4]; };\nvoid main() { results[me] = all[me]; }",
                   {"results=i32[4]", "B=i32[]:8,9"});
  CHECK(outcome.findings() == "out-of-bounds:2");
  CHECK(outcome.buffer() == Ints{8, 9, 0, 0});
  const Outcome stopped = run_robustly("shared int few[2]; void main() { few[me] = 1; }", {});
  CHECK(stopped.result.findings.at(0).severity == sim::Severity::error);
}

TEST_CASE("only the loads of coherent resources are volatile") {
  const auto count = [](const std::string& ptx) {
    int found = 0;
    for (std::size_t at = 0; (at = ptx.find("ld.volatile", at + 1)) != std::string::npos;) ++found;
    return found;
  };
  CHECK(count(lowered("a.comp", glsl(1, R"(layout(binding = 1) buffer B { coherent int a; int b; volatile int c; };
    layout(r32i) coherent uniform iimage2D i; layout(r32i) uniform iimage2D j;
    void main() { results[0] = results[1] + a + b + c + imageLoad(i, ivec2(0)).x + imageLoad(j, ivec2(0)).x; })"))
                  .ptx) == 3);
  // glslang gives these two buffers one type.
  CHECK(count(lowered("a.hlsl",
                      R"(RWStructuredBuffer<int> plain; globallycoherent RWStructuredBuffer<int> seen : register(u3);
    [numthreads(1, 1, 1)] void main() { plain[0] = plain[1] + plain[2] + seen[0]; })")
                  .ptx) == 1);
}

TEST_CASE("blocks with one binding are views of one buffer") {
  const std::string code =
      "layout(binding = 0) buffer Quads { ivec4 quads[]; };\nvoid main() { results[me] = 5;\n"
      "results[me + 4] = quads[0][me] + quads.length(); }";
  CHECK(run("a.comp", glsl(2, code), {"quads=i32[8]:zeros"}).buffer() == Ints{5, 5, 0, 0, 7, 7, 0, 0});
  CHECK(contains(refusal("a.comp", glsl(2, code), {"quads=i32[8]", "results=i32[8]"}), "views of one buffer"));
}

TEST_CASE("constants that share an id but not a default get a warning") {
  const auto warnings = [](const std::string& value) {
    return lowered("a.comp",
                   "#version 450\nlayout(local_size_x = 2, local_size_x_id = 3) in; "
                   "layout(constant_id = 3) const uint N = " +
                       value + "; buffer B { uint n; }; void main() { n = N; }")
        .warnings;
  };
  CHECK(warnings("2").empty());
  CHECK(contains(warnings("8").at(0), "`N` and `local_size_x`"));
}

TEST_CASE("a shuffle from beyond the subgroup is reported only if its value is used") {
  const auto findings = [](const std::string& body) {
    return run("a.comp", glsl(32, "void main() { int v = results[me];\n" + body + " }"), {"results=i32[32]:iota"})
        .findings();
  };
  CHECK(findings(R"(for (int by = 1; by < 32; by *= 2) { int left = subgroupShuffleUp(v, by); if (me >= by) v += left; }
    int right = subgroupShuffleDown(v, 1);
    if (me < 31 && right > 0) v += right;
    v += right * int(me < 31) + (me == 31 ? 0 : right);
    results[me] = v;
    for (int by = 16; by > 0; by /= 2) v += subgroupShuffleDown(v, by);
    if (me == 0) results[0] = v;)") == "");
  CHECK(findings("v = subgroupShuffleUp(v, 1);\nv = subgroupShuffleXor(v + 1, 1);\nif (me == 1) results[1] = v;") ==
        "undefined:2");
  CHECK(findings("if (subgroupShuffle(v, me + 1) > 3)\nresults[me] = 1;") == "undefined:2");
}

}  // namespace
}  // namespace warpsim::test
