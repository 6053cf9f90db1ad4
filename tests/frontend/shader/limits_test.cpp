#include <fmt/format.h>

#include "frontend/support/files.h"
#include "frontend/support/process.h"
#include "shader_support.h"

namespace warpsim::test {
namespace {

// `{0}` counts from 0, and `{1}` is one more.
std::string repeated(unsigned count, std::string_view pattern) {
  std::string text;
  for (unsigned index = 0; index < count; ++index) text += fmt::format(fmt::runtime(pattern), index, index + 1) + '\n';
  return text;
}

std::string refusal_of_module(const std::string& types, const std::string& body, const std::string& functions = "") {
  const Project project;
  const std::string path = project.write("module.spv", R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %type0 = OpTypeInt 32 0
    %one = OpConstant %type0 1
    )" + types + "\n%main = OpFunction %void None %function\n%entry = OpLabel\n" +
                                                           body + "\nOpReturn\nOpFunctionEnd\n" + functions);
  REQUIRE(support::run_to_end({"spirv-as", "--target-env", "spv1.3", path, "-o", path}).status == 0);
  return refusal("module.spv", support::read_file(path));
}

std::string refusal_of_calls(unsigned depth, const std::string& calls) {
  const std::string start = "%f{0} = OpFunction %void None %function\n%l{0} = OpLabel\n",
                    end = "\nOpReturn\nOpFunctionEnd";
  return refusal_of_module("", "%r = OpFunctionCall %void %f0",
                           repeated(depth, start + calls + end) + fmt::format(fmt::runtime(start + end), depth));
}

std::string array_of(unsigned length) {
  return fmt::format(
      "%length = OpConstant %type0 {}\n%array = OpTypeArray %type0 %length\n%pointer = OpTypePointer Private "
      "%array\n%list = OpVariable %pointer Private\n",
      length);
}

TEST_CASE("types that are too deep, wide or large are refused") {
  CHECK(refusal_of_module(repeated(64, "%type{1} = OpTypeArray %type{0} %one"), "") == "not refused");
  CHECK(contains(refusal_of_module(repeated(65, "%type{1} = OpTypeArray %type{0} %one"), ""),
                 "a type nested more than 64 deep"));
  CHECK(contains(refusal_of_module(repeated(60, "%type{1} = OpTypeStruct %type{0} %type{0}"), ""), "members in all"));
  CHECK(contains(refusal_of_module(array_of(4'000'000'000), ""), "more than 2 GiB"));
  CHECK(contains(refusal_of_module(array_of(400'000'000), "%copy = OpLoad %array %list"), "a value of more than"));
}

TEST_CASE("calls that are too deep or multiply are refused") {
  const std::string once = "%a{0} = OpFunctionCall %void %f{1}";
  CHECK(refusal_of_calls(1022, once) == "not refused");
  CHECK(contains(refusal_of_calls(1023, once), "nested more than 1023 deep"));
  CHECK(contains(refusal_of_calls(60, once + "\n%b{0} = OpFunctionCall %void %f{1}"), "instructions after inlining"));
  CHECK(contains(refusal_of_calls(1, "%a = OpFunctionCall %void %f0"), "recursion"));
}

TEST_CASE("control flow that is too deep or wide is refused") {
  const std::string truth = "%bool = OpTypeBool\n%true = OpConstantTrue %bool";
  const std::string open = "OpSelectionMerge %m{0} None\nOpBranchConditional %true %t{0} %m{0}\n%t{0} = OpLabel";
  CHECK(contains(refusal_of_module(truth, repeated(256, open)), "nested more than 255 deep"));
  CHECK(contains(refusal_of_module("", "OpSwitch %one %m " + repeated(4097, "{0} %m") + "%m = OpLabel"),
                 "more than 4096 cases"));
  const auto chain = [](unsigned length) {
    return refusal("chain.comp",
                   glsl(1, "void main() {" + repeated(length, "if (results[0] == {0}) results[0] = 1; else") + ";}"),
                   {"results=i32[1]:zeros"});
  };
  CHECK(chain(1000) == "not refused");
  CHECK(contains(chain(1024), "nested more than 1023 deep"));
}

TEST_CASE("copies of large values add up to a refusal") {
  CHECK(contains(refusal_of_module(array_of(65536) + repeated(400, "%null{0} = OpConstantNull %array"), ""),
                 "copies more than"));
  CHECK(contains(refusal_of_module(array_of(65536), repeated(20, "OpCopyMemory %list %list")), "PTX instructions"));
}

TEST_CASE("a chain of arrays that index each other settles in memory") {
  const std::string chain = repeated(12, "int list{1}[2] = int[](0, 1); list{1}[list{0}[0]] += 1;");
  const Outcome outcome =
      run("chain.comp",
          glsl(2, "void main() { int list0[2] = int[](0, 1); list0[me] += 1;" + chain + "results[me] = list12[0]; }"),
          {"results=i32[2]"});
  CHECK(outcome.buffer() == Ints{1, 0});
}

TEST_CASE("large constant tables are not copied, however often they are indexed") {
  const std::string tables = "const int small[] = {" + repeated(4096, "{0},") + "};\nconst mat4 large[] = {" +
                             repeated(1100, "mat4({1}),") + "};\n";
  const std::string uses = repeated(150, "if (small[me + {0}] == {0}) results[me] += int(large[1000 + me][3].w);");
  CHECK(run("tables.comp", glsl(2, tables + "void main() {" + uses + "}"), {"results=i32[2]:zeros"}).buffer() ==
        Ints{150 * 1001, 0});
}

TEST_CASE("a variable may have the name of glslang's copy of a table") {
  const std::string code =
      "void main() { int indexable[2] = int[](1, 2); indexable[me] += 5; results[me] = indexable[0]; }";
  CHECK(run("named.comp", glsl(2, code), {"results=i32[2]"}).buffer() == Ints{6, 1});
}

TEST_CASE("a file that is too large is refused") {
  CHECK(contains(refusal("large.spv", std::string((16 << 20) + 4, '\0')), "more than 16 MiB"));
}

}  // namespace
}  // namespace warpsim::test
