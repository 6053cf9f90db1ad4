#include "shader_support.h"

namespace warpsim::test {
namespace {

Outcome run_glsl(const std::string& code) { return run("faulty.comp", glsl(64, code), {"results=i32[64]:zeros"}); }

TEST_CASE("a fence is no barrier") {
  const auto with = [](const std::string& between) {
    return run_glsl("shared int work[64]; void main() { work[me] = 0; barrier();\nwork[me] = me;\n" + between +
                    "\nresults[me] = work[me ^ 32]; }");
  };
  CHECK(with("barrier();").findings() == "");
  const Outcome fenced = with("memoryBarrierShared();");
  REQUIRE(fenced.findings() == "race:2,4");
  CHECK(fenced.result.findings[0].place.value_or(sim::MemoryPlace{}).name == "work");
}

TEST_CASE("a finding names the element as the shader does") {
  const auto headline = [](const std::string& code, const Words& arguments = {}) {
    Outcome outcome = run("named.comp", glsl(2, code), arguments);
    return report::describe(outcome.result.findings.at(0), outcome.prepared.context(sim::Model::stack)).headline;
  };
  CHECK(contains(headline("struct P { vec3 at; bool b; }; shared P ps[2][3]; void main() { ps[1][2].at.y = me; }"),
                 "`ps[1][2].at.y`"));
  CHECK(contains(
      headline(
          "layout(binding = 1, row_major) buffer B { int n; mat3x2 all[]; } b; void main() { b.all[1][2].y = me; }",
          {"b=f32[64]"}),
      "`b.all[1][2].y`"));
  CHECK(contains(headline("layout(rg32f) uniform image2D i; void main() { imageStore(i, ivec2(3, 1), vec4(me)); }",
                          {"i=f32[2,4,2]"}),
                 "`i[(3,1)]."));
}

TEST_CASE("a barrier that some invocations miss") {
  CHECK(run_glsl("void main() { if (me > 40) return;\nbarrier(); results[me] = 1; }").findings() ==
        "barrier-divergence:2");
}

TEST_CASE("an index outside an inner array is found although it stays inside the variable") {
  const Outcome outcome = run_glsl("shared int rows[3][32];\nvoid main() { rows[1][me] = 1; }");
  REQUIRE(outcome.findings() == "out-of-bounds:2");
  const sim::MemoryPlace place = outcome.result.findings[0].place.value_or(sim::MemoryPlace{});
  CHECK(place.name == "rows[1]");
  CHECK(place.size == 32);
  CHECK(run_glsl("void main() { int few[2];\nfor (int i = 0; i < 3; ++i) few[i] = 1; }").findings() ==
        "out-of-bounds:2");
  CHECK(run_glsl("void main() {\nresults[me - 1] = 1; }").findings() == "out-of-bounds:2");
}

TEST_CASE("a variable is reported only if it is used before it is set") {
  const auto with = [](const std::string& condition) {
    return run_glsl("void main() { int x; if (me < 5) x = 1; if (" + condition + ") results[me] = x + 1; }").findings();
  };
  CHECK(with("me < 4") == "");
  CHECK(with("me < 6") == "uninitialized:1");
}

TEST_CASE("a swizzle does not race with a store to another component") {
  CHECK(run_glsl(R"(shared ivec4 v[64];
    void main() { v[me] = ivec4(1); barrier(); v[me].z = 2; ivec2 xy = v[63 - me].xy; results[me] = xy.x + xy.y; })")
            .findings() == "");
}

TEST_CASE("a copy of a struct reads only the members that are used") {
  const auto run_with = [](const std::string& member) {
    return run("boids.comp",
               glsl(64,
                    "struct Boid { int id, place, heading, mates; }; layout(binding = 1) buffer B { Boid boids[]; };\n"
                    "void main() { Boid other = boids[63 - me];\n boids[me].heading = results[me] = other." +
                        member + "; }"),
               {"results=i32[64]", "boids=i32[256]:iota"});
  };
  const Outcome apart = run_with("place");
  CHECK(apart.findings() == "");
  CHECK(apart.buffer()[62] == 5);
  CHECK(run_with("heading").findings() == "race:2,3");
}

}  // namespace
}  // namespace warpsim::test
