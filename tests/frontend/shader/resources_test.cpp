#include "frontend/data/picture.h"
#include "frontend/support/files.h"
#include "shader_support.h"

namespace warpsim::test {
namespace {

TEST_CASE("buffers follow std140 and std430, and a store leaves padding alone") {
  const Outcome outcome = run("layouts.comp", glsl(1, R"(
    struct Item { float list[2]; vec3 triple; };
    layout(std140, binding = 1) buffer Loose { layout(row_major) mat3x2 wide; Item items[]; } loose;
    layout(std430, binding = 2) buffer Tight { Item tight[]; };
    void main() {
      tight[me] = loose.items[me + 1];
      results[0] = loose.items.length(); results[1] = int(loose.wide[me + 2].y);
    })"),
                              {"0=i32[2]", "Loose=f32[32]:iota", "tight=f32[8]:fill=-1"});
  CHECK(outcome.findings() == "");
  CHECK(outcome.buffer() == Ints{2, 6});
  CHECK(outcome.buffer<Floats>("2") == Floats{20, 24, -1, -1, 28, 29, 30, -1});
}

TEST_CASE("uniforms are set by name, as a whole block, or by their initialisers") {
  const std::string text = R"(#version 430
    layout(local_size_x = 1) in;
    buffer Results { int results[]; };
    uniform ivec2 pair = ivec2(3, 4);
    uniform bool flag;
    uniform float unused;
    layout(std140) uniform Table { int rows[20]; } table;
    void main() {
      results[0] = pair.x + 10 * pair.y + (flag ? 100 : 0);
      results[1] = table.rows[gl_WorkGroupID.x + 2];
    })";
  CHECK(run("uniforms.glsl", text, {"results=i32[2]", "flag=true", "table=i32[80]:iota"}).buffer() == Ints{143, 8});
  CHECK(run("uniforms.glsl", text, {"results=i32[2]", "flag=0", "pair=-1,2", "table.rows=i32[20]:iota"}).buffer() ==
        Ints{19, 2});
  CHECK(contains(refusal("uniforms.glsl", text, {"results=i32[2]", "flag=0", "table=i32[4]:iota"}),
                 "`rows` ends at byte 308"));
  const std::string missing = refusal("uniforms.glsl", text, {"table=i32[80]:iota"});
  CHECK(contains(missing, "no `--arg` gives the shader"));
  CHECK(contains(missing, "--arg flag=NUMBER"));
  CHECK(contains(missing, "--arg results=i32[N]"));
  CHECK(!contains(missing, "unused"));
}

TEST_CASE("specialisation constants size workgroups and arrays") {
  const std::string text = R"(#version 450
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int extra = 2;
    layout(push_constant) uniform Push { int start; };
    layout(binding = 0) buffer Results { int results[]; };
    shared int work[gl_WorkGroupSize.x * 2 + extra];
    void main() { results[gl_LocalInvocationIndex] = start + int(work.length()); })";
  CHECK(run("spec.comp", text, {"results=i32[2]:zeros", "start=100"}).buffer() == Ints{104, 0});
  CHECK(run("spec.comp", text, {"results=i32[2]:zeros", "start=100", "local_size_x=2", "extra=5"}).buffer() ==
        Ints{109, 109});
}

TEST_CASE("images come from PNG files and arrays, and hold only what their format can") {
  const Project project;
  const std::string picture = project.write("in.png", data::encode_png({2, 1, 3, 255, {255, 0, 51, 0, 102, 0}}));
  const std::string text = glsl(2, R"(
    layout(binding = 1, rgba8) uniform image2D picture;
    layout(binding = 2, r32i) uniform iimage3D counts;
    void main() {
      imageStore(picture, ivec2(me, 0), imageLoad(picture, ivec2(me, 0)).bgra * 1.999);
      imageAtomicAdd(counts, ivec3(0, 1, imageSize(counts).z - 1), imageSize(picture).x);
    })");
  const Outcome outcome = run(project.load("image.comp", text, {"picture=@" + picture, "counts=i32[2,2,1]:zeros"}));
  CHECK(outcome.findings() == "");
  CHECK(outcome.buffer<Floats>("picture") == Floats{0.4F, 0, 1, 1, 0, 0.8F, 0, 1});
  CHECK(outcome.buffer("counts") == Ints{0, 0, 0, 4});

  const data::Buffer& texels = outcome.prepared.buffer("picture");
  support::OutputFile file(picture);
  texels.formats.at(0).write(texels, texels.contents(*outcome.prepared.device), file);
  file.commit();
  CHECK(data::read_png(picture).samples == std::vector<std::uint16_t>{102, 0, 255, 255, 0, 204, 0, 255});

  CHECK(run("image.comp", text, {"picture=u8[2,1,4]:zeros", "counts=i32[2,2,1]:zeros"}).findings() ==
        "out-of-bounds:5");
  CHECK(contains(refusal("image.comp", text, {"picture=f32[8]"}), "f32[8] is not the shape of this image2D"));
  CHECK_THROWS_AS(data::read_png(project.write("cut.png", "\x89PNG")), isa::InputError);
}

TEST_CASE("inspect shows each resource's layout") {
  const Project project;
  const std::string path = project.write("shown.hlsl", R"(
    struct Particle { float3 position; float3 speed; };
    RWStructuredBuffer<Particle> particles : register(u2);
    [numthreads(8, 2, 1)] void Move(uint id : SV_GroupIndex) { particles[id].position += particles[id].speed; })");
  CHECK(lang::shader_language().compile({{path}}, {}).resources ==
        "workgroup size 8 x 2 x 1\n"
        "storage buffer `particles` (binding 2)\n"
        "  offset 0     Particle[] particles  (stride 24)\n"
        "    offset 0     float3 position\n"
        "    offset 12    float3 speed\n");
}

}  // namespace
}  // namespace warpsim::test
