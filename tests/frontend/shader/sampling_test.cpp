#include "shader_support.h"

namespace warpsim::test {
namespace {

Ints sampled(const std::string& declarations, const std::string& expression, Words arguments,
             unsigned invocations = 1) {
  arguments.push_back("results=i32[" + std::to_string(invocations) + "]:zeros");
  const Outcome outcome =
      run("sample.comp", glsl(invocations, declarations + "\nvoid main() { results[me] = int(" + expression + "); }"),
          arguments);
  CHECK(outcome.findings() == "");
  return outcome.buffer();
}

TEST_CASE("a sampler is linear and clamps, unless its argument says otherwise") {
  const auto row = [](Words arguments) {
    arguments.emplace_back("t=f32[1,4]:iota");
    return sampled("uniform sampler2D t;", "10 * texture(t, vec2(me * 0.5 - 0.5, 0.5)).x", arguments, 4);
  };
  CHECK(row({}) == Ints{0, 0, 15, 30});
  CHECK(row({"t.sampler=nearest,repeat"}) == Ints{20, 0, 20, 0});
  CHECK(row({"t.sampler=linear,border,clamp,white"}) == Ints{10, 5, 15, 20});
  CHECK(contains(refusal("bad.comp", glsl(1, "uniform sampler2D t; void main() {}"), {"t.sampler=cubic"}),
                 "`cubic` is no filter or address mode"));
}

TEST_CASE("every shape of texture is sampled, with the layer last") {
  CHECK(sampled("uniform sampler1D t;", "2 * texture(t, 0.5).x", {"t=f32[4]:iota"}) == Ints{3});
  CHECK(sampled("uniform sampler1DArray t;", "2 * texture(t, vec2(0.5, 0.7)).x", {"t=f32[2,4]:iota"}) == Ints{11});
  CHECK(sampled("uniform sampler3D t;", "2 * texture(t, vec3(0.5)).x", {"t=f32[2,2,2]:iota"}) == Ints{7});
  CHECK(sampled("uniform isampler2DArray t;", "texture(t, vec3(0.9, 0, me - 1.0)).x", {"t=i32[2,2,2]:iota"}, 4) ==
        Ints{1, 1, 5, 5});
  CHECK(sampled("uniform samplerCube t;", "texture(t, vec3(0, -2, 0)).x + 10 * textureSize(t, 0).y",
                {"t=f32[6,1,1]:iota"}) == Ints{13});
  CHECK(sampled("uniform samplerCubeArray t;", "texture(t, vec4(0, 0, 1, 1)).x + 100 * textureSize(t, 0).z",
                {"t=f32[12,1,1]:iota"}) == Ints{210});
  CHECK(sampled("uniform sampler2D t;", "dot(textureProj(t, vec3(3, 1, 4)), vec4(1000, 100, 10, 1))",
                {"t=f32[1,2,3]:iota"}) == Ints{3451});
}

TEST_CASE("mip levels are arguments of their own") {
  const Words levels{"t=f32[2,2]:zeros", "t.mip1=f32[1,1]:fill=1"};
  const std::string declared = "uniform sampler2D t;";
  CHECK(sampled(declared, "4 * textureLod(t, vec2(0), me / 4.0).x", levels, 3) == Ints{0, 1, 2});
  CHECK(sampled(declared, "textureGrad(t, vec2(0), vec2(me, 0), vec2(0)).x", levels, 2) == Ints{0, 1});
  CHECK(sampled(declared,
                "texelFetch(t, ivec2(0), int(me)).x + 10 * textureSize(t, int(me)).x + 100 * textureQueryLevels(t)",
                levels, 2) == Ints{220, 211});
  const std::string text = glsl(1, declared + "void main() { results[0] = int(texture(t, vec2(0)).x); }");
  CHECK(contains(refusal("mip.comp", text, {"results=i32[1]:zeros", levels[0], "t.mip1=f32[2,2]:zeros"}),
                 "is not the shape of `t.mip1`"));
  CHECK(contains(refusal("mip.comp", text, {"results=i32[1]:zeros", levels[0], "t.mip2=f32[1,1]:zeros"}),
                 "`t.mip1` is not"));
}

TEST_CASE("a texture and a sampler may be separate, pass through functions, and gather") {
  const std::string declared = R"(layout(binding = 1) uniform texture2D t; layout(binding = 2) uniform sampler s;
    vec4 four(texture2D a, sampler b) { return textureGatherOffset(sampler2D(a, b), vec2(0.5), ivec2(1, 0)); })";
  CHECK(sampled(declared, "dot(four(t, s), vec4(1000, 100, 10, 1))", {"t=f32[2,2]:iota", "s=repeat"}) == Ints{3201});
  CHECK(sampled("uniform sampler2D t; const ivec2 moves[4] = {ivec2(1, 1), ivec2(0, 1), ivec2(1, 0), ivec2(0, 0)};",
                "dot(textureGatherOffsets(t, vec2(0.5), moves), vec4(1000, 100, 10, 1))",
                {"t=f32[2,2]:iota"}) == Ints{3210});
}

TEST_CASE("HLSL samples too, and Unity's names give a sampler its state") {
  const Outcome outcome = run("sample.hlsl", R"(
    Texture2D<float> t; SamplerState plain, sampler_point_repeat; RWStructuredBuffer<float> results;
    float through(Texture2D<float> a, SamplerState b) { return a.SampleLevel(b, float2(1.5, 0.25), 0); }
    [numthreads(1, 1, 1)] void main() {
      results[0] = t.SampleLevel(plain, float2(0.5, 0.5), 0);
      results[1] = t.SampleLevel(sampler_point_repeat, float2(1.1, 0.75), 0);
      results[2] = t.SampleGrad(plain, float2(0, 0), float2(1, 0), float2(0, 1), int2(1, 1));
      results[3] = dot(t.GatherRed(plain, float2(0.5, 0.5)), float4(1000, 100, 10, 1));
      results[4] = through(t, plain);
    })",
                              {"t=f32[2,2]:iota", "results=f32[5]:zeros"});
  CHECK(outcome.findings() == "");
  CHECK(outcome.buffer<Floats>() == Floats{1.5, 2, 1.5, 2310, 1});
}

}  // namespace
}  // namespace warpsim::test
