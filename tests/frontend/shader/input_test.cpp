#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "frontend/lang/shader/source/tools.h"
#include "frontend/lang/shader/spirv/program.h"
#include "frontend/support/files.h"
#include "frontend/support/process.h"
#include "shader_support.h"

namespace warpsim::test {
namespace {

std::string spirv_of(const std::string& text) {
  const Project project;
  const shader::StagedSources sources(project.write("source.comp", text), false, {});
  sources.write(sources.texts());
  return shader::run_glslang(sources, {"--target-env", "vulkan1.1"}).spirv;
}

TEST_CASE("a Unity file runs as it was saved") {
  const Project project;
  project.write("Assets/Lib/common.cginc",
                "\xEF\xBB\xBF#pragma once\r\nvoid put(RWStructuredBuffer<int> to, int at) {\r\n  to[at] = VALUE;\r\n}");
  const std::string text =
      "\xEF\xBB\xBF#pragma kernel First VALUE=7\r\n#pragma kernel Second VALUE=8 // Eight\r\n// #pragma kernel "
      "Third\r\n"
      "#pragma multi_compile NEAR FAR\r\n#include \"Assets/Lib/common.cginc\"\r\n#include \"../Lib/common.cginc\"\r\n"
      "RWStructuredBuffer<int> results, other; int _At;\r\n[numthreads(1,1,1)] void First() { put(other, 0); }\r\n"
      "[numthreads(1,1,1)] void Second() { put(results, _At + NEAR); }\r\n";
  const auto second = [&](const std::string& at) {
    return run(project.load("Assets/Shaders/a.compute", text, {"results=i32[2]:zeros", at}, "Second"));
  };
  CHECK(second("_At=0").buffer() == Ints{0, 8});
  const Outcome outside = second("_At=1");
  REQUIRE(outside.findings() == "out-of-bounds:3");
  CHECK(outside.result.findings[0].sites[0].source.file.ends_with("Lib/common.cginc"));
  CHECK(refusal("a.compute", text).ends_with("choose with `--kernel`: First, Second"));
}

TEST_CASE("line endings, comments and file names change neither results nor lines") {
  const Project project;
  const std::string call = "#include \"größe (1).INC\"\n", body = "void main() { put(0);\n put(1); }";
  const std::map<std::string, std::string> shaders{
      {"-a b/-é.COMP", glsl(1, "// Latin-1: \xF6\n" + call + body)},
      {"-a b/-é.Compute", "RWStructuredBuffer<int> results;\n" + call + "[numthreads(1, 1, 1)]" + body}};
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    const auto saved = [&](const std::string& text) {
      return "\xEF\xBB\xBF" + boost::replace_all_copy(text, "\n", ending);
    };
    project.write(
        "-a b/größe (1).INC",
        saved(
            "/* 日本語\n */ #define TWO \\\n  2\nint put(int at) { // \\\n continued\n  return results[at] = TWO;\n}"));
    for (const auto& [name, text] : shaders) {
      CHECK(run(project.load(name, saved(text), {"results=i32[2]"})).buffer() == Ints{2, 2});
      const Outcome outside = run(project.load(name, saved(text), {"results=i32[1]"}));
      REQUIRE(outside.findings() == "out-of-bounds:6");
      CHECK(outside.result.findings[0].sites[0].source.file.ends_with("-a b/größe (1).INC"));
    }
  }
}

TEST_CASE("the temporary folder's name does not matter") {
  const Project project;
  const std::string folder = project.folder.path() / "é ü", before = std::filesystem::temp_directory_path();
  std::filesystem::create_directory(folder);
  setenv("TMPDIR", folder.c_str(), 1);
  const Outcome outcome = run(project.load("a.comp", glsl(2, "void main() { results[me] = 1; }"), {"results=i32[1]"}));
  setenv("TMPDIR", before.c_str(), 1);
  CHECK(outcome.result.findings.at(0).sites.at(0).source.file.ends_with("/a.comp"));
}

TEST_CASE("a cycle of includes is refused") {
  CHECK(contains(refusal("self.hlsl", "\n#include \"self.hlsl\""), "self.hlsl:2: '#error' : this include leads back"));
}

TEST_CASE("an older OpenGL shader may use ballots and atomic counters") {
  const Outcome outcome = run("old.glsl", R"(#version 430
    #extension GL_ARB_gpu_shader_int64 : require
    #extension GL_ARB_shader_ballot : require
    layout(local_size_x = 3) in;
    buffer Results { int results[]; };
    layout(binding = 1) uniform atomic_uint next;
    void main() { results[atomicCounterIncrement(next)] = int(ballotARB(gl_LocalInvocationIndex != 1)); })",
                              {"results=i32[3]", "next=u32[1]:zeros"});
  CHECK(outcome.buffer() == Ints{5, 5, 5});
}

TEST_CASE("SPIR-V runs, unless it is malformed") {
  const std::string spirv = spirv_of(glsl(2, "void main() { results[me] = me + 4; }"));
  CHECK(run("whole.spv", spirv, {"0=i32[2]"}).buffer() == Ints{4, 5});
  std::string big_endian = spirv;
  for (auto word = big_endian.begin(); word != big_endian.end(); word += 4) std::reverse(word, word + 4);
  CHECK(run("BIG.SPV", big_endian, {"results=i32[2]"}).buffer() == Ints{4, 5});
  for (const std::size_t size :
       {std::size_t{12}, std::size_t{20}, spirv.size() / 8 * 4, spirv.size() - 8, spirv.size() - 1}) {
    CHECK(contains(refusal("cut.spv", spirv.substr(0, size)), "cut short"));
  }
  std::string unknown_capability = spirv;
  unknown_capability.replace(24, 4, 4, '\xff');
  CHECK(contains(refusal("capability.spv", unknown_capability), "malformed SPIR-V"));
  CHECK(contains(refusal("text.spv", "#version 450"), "magic number"));
  CHECK(contains(refusal("empty.spv", ""), "malformed SPIR-V"));
}

TEST_CASE("an operand of the wrong type is refused even if the validator passes it") {
  std::string spirv = spirv_of(glsl(2, "void main() { results[me] = int(subgroupBallot(me > 0).x); }"));
  const auto start_of = [&](spv::Op op) {
    const std::uint32_t first_word = 5 << spv::WordCountShift | op;
    return spirv.find(reinterpret_cast<const char*>(&first_word), 0, sizeof first_word);
  };
  // The ballot takes `me` in place of the comparison.
  spirv.replace(start_of(spv::OpGroupNonUniformBallot) + 16, 4, spirv.substr(start_of(spv::OpSGreaterThan) + 12, 4));
  CHECK(contains(refusal("ballot.spv", spirv, {"0=i32[2]"}), "malformed SPIR-V"));
}

TEST_CASE("so is a subgroup operation that does not suit its types") {
  const std::string spirv =
      spirv_of(glsl(2, "void main() { results[me] = subgroupShuffle(me, 1u) + subgroupAdd(me); }"));
  const auto refusal_with = [&](spv::Op written, spv::Op other) {
    std::uint32_t first_word = 6 << spv::WordCountShift | written;
    const std::string_view bytes(reinterpret_cast<const char*>(&first_word), sizeof first_word);
    const std::size_t start = spirv.find(bytes);
    first_word += other - written;
    return refusal("other.spv", std::string(spirv).replace(start, bytes.size(), bytes), {"0=i32[2]"});
  };
  CHECK(refusal_with(spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformSMax) == "not refused");
  CHECK(contains(refusal_with(spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformFMax), "malformed SPIR-V"));
  CHECK(contains(refusal_with(spv::OpGroupNonUniformShuffle, spv::OpGroupNonUniformBallotBitExtract),
                 "malformed SPIR-V"));
}

TEST_CASE("optimised SPIR-V runs: it has phis, and loads and stores through one pointer") {
  const Project project;
  const std::string path = project.write("plain.spv", spirv_of(glsl(3, R"(void main() {
    int list[3] = int[](1, 2, 3), sum = 0;
    list[me] += 10;
    for (int i = 0; i <= me; ++i) sum += i == 1 ? 100 : list[i];
    switch (me) { case 0: sum += 1000; default: break; }  // The optimiser puts the default first.
    results[me] = sum;
  })")));
  REQUIRE(support::run_to_end({"spirv-opt", "-O", path, "-o", path}).status == 0);
  CHECK(run("optimised.spv", support::read_file(path), {"0=i32[3]"}).buffer() == Ints{1011, 101, 114});
}

TEST_CASE("errors and refusals name their cause and line") {
  CHECK(refusal("typo.comp", glsl(1, "void main() {\n  results[0] = nothing;\n}"))
            .starts_with("typo.comp:2: 'nothing' : undeclared"));
  CHECK(refusal("typo.hlsl", "[numthreads(1,1,1)]\nvoid main() {\n  nothing = 1;\n}").starts_with("typo.hlsl:3: "));
  CHECK(refusal("pasted.comp", "#version 450\nint\u00a0x;")
            .starts_with("pasted.comp:2: this line has a character outside ASCII"));
  CHECK(refusal("lost.compute", "\n#include \"lost.cginc\"\n[numthreads(1,1,1)] void K() {}")
            .starts_with("lost.compute:2: "));
  CHECK(contains(refusal("paint.frag", ""), "a fragment shader is not supported"));
  CHECK(contains(refusal("place.glsl", "#version 450\nvoid main() { gl_Position = vec4(0); }"), "a vertex shader"));
  CHECK(contains(refusal("huge.comp", "#version 450\nlayout(local_size_x = 64, local_size_y = 64) in; void main() {}"),
                 "64 x 64 x 1"));
  CHECK(refusal("sample.comp",
                glsl(1, "uniform sampler2DShadow t;\nvoid main() { results[0] = int(textureLod(t, vec3(0), 0)); }"))
            .starts_with("sample.comp:2: sampling with a depth to compare is not supported"));
  CHECK(contains(refusal("address.comp",
                         "#version 450\n#extension GL_EXT_buffer_reference : require\n"
                         "layout(buffer_reference) buffer B { int x; }; layout(push_constant) uniform P { B b; };\n"
                         "void main() { b.x = 1; }"),
                 "the capability PhysicalStorageBufferAddresses is not supported"));
}

}  // namespace
}  // namespace warpsim::test
