#include <warpsim/warpsim.h>

#include <bit>
#include <cfenv>
#include <limits>

#include "frontend/cli/workspace.h"

namespace warpsim {
namespace {

using doctest::Contains;

/// Stores the bits of its second parameter, which has this declaration and size.
Kernel echo(Gpu& gpu, const std::string& declaration, unsigned bits, const std::string& name = "echo") {
  const std::string type = ".b" + std::to_string(bits);
  return gpu
      .load_ptx(".entry " + name + "(.param .u64 out, .param " + declaration + ") { .reg .b64 %at, %bits;" +
                "ld.param.u64 %at, [out]; ld.param" + type + " %bits, [value]; st.global" + type + " [%at], %bits; }")
      .kernel();
}

template <class Received, class Given>
Received passed_as(const std::string& declaration, const Given& value, const std::string& name = "echo") {
  Gpu gpu;
  const Buffer<Received> out = gpu.allocate<Received>("out", 1);
  CHECK(echo(gpu, declaration, 8 * sizeof(Received), name).launch({.block = {1}}, out, value).report == "");
  return out.read().at(0);
}

TEST_CASE("a number is converted to the parameter's type") {
  CHECK(passed_as<float>(".f32 value", 2) == 2.0F);
  CHECK(passed_as<float>(".f32 value", 2.5) == 2.5F);
  CHECK(passed_as<double>(".f64 value", 2.5F) == 2.5);
  CHECK(passed_as<float>(".b32 value", 2.5) == 2.5F);
  CHECK(passed_as<float>(".b32 value", 2, "_Z4echoPff") == 2.0F);
  CHECK(passed_as<int>(".u32 value", -7) == -7);
  CHECK(passed_as<int>(".u32 value", std::size_t{7}) == 7);
  CHECK(passed_as<std::int64_t>(".u64 value", -7) == -7);
  CHECK(passed_as<std::uint64_t>(".u64 value", ~std::uint64_t{0}) == ~std::uint64_t{0});
  CHECK(passed_as<std::uint64_t>(".u64 value", nullptr) == 0);
  CHECK(passed_as<bool>(".u8 value", true));
}

TEST_CASE("a struct or an enumerator is passed as its bytes") {
  struct Pair {
    int count;
    float weight;
  };
  CHECK(passed_as<Pair>(".align 8 .b8 value[8]", Pair{3, 0.5F}).weight == 0.5F);
  CHECK(passed_as<std::uint8_t>(".u8 value", sim::Model::independent) == 1);
}

TEST_CASE("an argument that does not suit its parameter is refused") {
  Gpu gpu, other;
  const Buffer<std::uint64_t> out = gpu.allocate<std::uint64_t>("out", 1);
  const Kernel integer = echo(gpu, ".u32 value", 32), real = echo(gpu, ".f32 value", 32);
  CHECK_THROWS_WITH_AS(integer.launch({}, out), "`echo` takes 2 arguments, not 1", Error);
  CHECK_THROWS_WITH(integer.launch({}), "`echo` takes 2 arguments, not 0");
  CHECK_THROWS_WITH(integer.launch({}, out, 2.5), "parameter 2 of `echo` cannot take the floating-point number 2.5");
  CHECK_THROWS_WITH(echo(gpu, ".b32 value", 32, "_Z4echoPii").launch({}, out, 2.5), Contains("floating-point"));
  CHECK_THROWS_WITH(integer.launch({}, out, 1LL << 32), Contains("out of its range"));
  CHECK_THROWS_WITH(integer.launch({}, out, -(1LL << 31) - 1), Contains("out of its range"));
  CHECK_THROWS_WITH(real.launch({}, out, 1e300), Contains("out of its range"));
  CHECK_THROWS_WITH(integer.launch({}, 1, out), Contains("cannot take the buffer `out`"));
  CHECK_THROWS_WITH(integer.launch({}, out, sim::Dim3{}), Contains("a value of 12 bytes"));
  CHECK_THROWS_WITH(echo(gpu, ".align 8 .b8 value[16]", 64).launch({}, out, 1), Contains("the integer 1"));
  CHECK_THROWS_WITH(integer.launch({}, other.allocate<int>("far", 1), 1), Contains("belongs to another GPU"));
  CHECK_THROWS_WITH(integer.launch({.block = {2048}}, out, 1), Contains("past CUDA's limit"));
}

TEST_CASE("a buffer is written, filled and read within its bounds") {
  Gpu gpu;
  const Buffer<short> buffer = gpu.upload("numbers", std::array<short, 4>{1, 2, 3, 4});
  buffer.write(std::vector<short>{8, 9}, 2);
  CHECK(buffer.read() == std::vector<short>{1, 2, 8, 9});
  CHECK_THROWS_WITH_AS(buffer.write(std::vector<short>{8, 9}, 3),
                       "`numbers` has 4 elements, so 2 from element 3 on do not fit", Error);
  CHECK_THROWS_AS(buffer.write(std::vector<short>{8}, std::numeric_limits<std::size_t>::max()), Error);
  buffer.fill(-2);
  CHECK(buffer.read() == std::vector<short>(4, -2));
  CHECK(gpu.upload("none", std::vector<int>{}).read().empty());
  CHECK_THROWS_AS(gpu.allocate<int>("vast", (std::size_t{1} << 62) + 1), std::bad_alloc);
}

TEST_CASE("a buffer is freed with its last copy, and may outlive its Gpu") {
  auto gpu = std::make_unique<Gpu>();
  const Buffer<int> kept = gpu->upload("kept", std::vector{5});
  const sim::Address dropped = gpu->allocate<int>("dropped", 1).address();
  CHECK_THROWS_AS(gpu->device().read(dropped, 1), sim::AddressError);
  gpu->device().free(gpu->allocate<int>("freed by hand", 1).address());
  gpu.reset();
  CHECK(kept.read() == std::vector{5});
}

TEST_CASE("kernels and variables are found by their plain names") {
  Gpu gpu;
  const Module module = gpu.load_ptx(R"(
      .const .u32 _ZN2ns4stepE;  .global .u32 counts[2] = {1, 2};
      .entry _ZN2ns7advanceEv() {
        .reg .u32 %step;  ld.const.u32 %step, [_ZN2ns4stepE];  red.global.add.u32 [counts+4], %step;
      }
      .entry idle() { ret; })");
  module.variable<int>("step").fill(10);
  CHECK(module.kernel("advance").launch({.grid = {2}, .block = {3}}).passed());
  CHECK(module.variable<int>("counts").read() == std::vector{1, 62});
  CHECK(module.variable<int>("ns::step").size() == 1);
  CHECK_THROWS_WITH(module.variable<int>("count"), "kernel.ptx has no global or constant variable `count`");
  CHECK_THROWS_WITH(module.variable<double>("step"), Contains("no whole number of elements"));
  CHECK_THROWS_WITH(module.kernel(), "kernel.ptx has 2 kernels");
}

TEST_CASE("findings and errors read as the command line prints them") {
  const cli::Workspace folder;
  const std::string scale = folder.path("scale.ptx"), wrong = folder.write("wrong.ptx", ".entry k() { addd; }");
  const auto printed_by = [&](const std::string& file, const std::string& options) {
    const std::string here = support::shell_word(std::filesystem::current_path().native());
    return folder.shell("cd " + here + " && warpsim run " + support::shell_word(file) + options).err;
  };
  Gpu gpu;
  const Result result =
      gpu.load_file(scale).kernel().launch({.block = {9}}, gpu.upload("data", std::vector(8, 1.F)), 2);
  CHECK_FALSE(result.passed());
  CHECK(result.report + "warpsim: 1 error\n" ==
        printed_by(scale, " --block 9 --arg 'data=f32[8]:iota' --arg factor=2"));

  std::string message;
  try {
    gpu.load_file(wrong);
  } catch (const Error& error) {
    message = describe(error);
  }
  CHECK(message == printed_by(wrong, ""));
  CHECK_THROWS_WITH_AS(gpu.load_file(folder.path("absent.ptx")), Contains("cannot read"), Error);
}

TEST_CASE("printf goes to the result, unless a callback takes it") {
  Gpu gpu;
  const Module module = gpu.load_ptx(R"(
      .extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);
      .global .b8 text[4] = {104, 105, 10};
      .entry greet() {
        .reg .u64 %text;  .param .b64 format;  .param .b64 values;  .param .b32 count;
        cvta.global.u64 %text, text;  st.param.b64 [format], %text;  st.param.b64 [values], 0;
        call (count), vprintf, (format, values);
      })");
  LaunchConfig config{.block = {2}};
  CHECK(module.kernel().launch(config).printed == "hi\nhi\n");
  std::string taken;
  config.options.print = [&](std::string_view text) { taken += text; };
  CHECK(module.kernel().launch(config).printed.empty());
  CHECK(taken == "hi\nhi\n");
}

TEST_CASE("the caller's rounding mode neither reaches a kernel nor is lost") {
  Gpu gpu;
  const Buffer<float> data = gpu.upload("data", std::vector{std::bit_cast<float>(0x3f800001)});
  const Kernel scale = gpu.load_file(PROJECT_FOLDER "/examples/scale.ptx").kernel();
  std::fesetround(FE_UPWARD);
  scale.launch({.block = {1}}, data, data.read()[0]);
  CHECK(std::fegetround() == FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  CHECK(std::bit_cast<int>(data.read()[0]) == 0x3f800002);
}

}  // namespace
}  // namespace warpsim
