#include <warpsim/run.h>

#include "frontend/cli/workspace.h"

namespace warpsim {
namespace {

using cli::contains;

constexpr const char* racy = R"(.entry k(.param .u64 data) { .reg .u64 %at; .reg .u32 %me;
  ld.param.u64 %at, [data]; mov.u32 %me, %ctaid.x;
  st.global.u32 [%at], %me; })";

TEST_CASE("a launch's suppressed findings are set apart") {
  Gpu gpu;
  const Kernel kernel = gpu.load_ptx(racy).kernel();
  const Buffer<int> data = gpu.allocate<int>("data", 1);
  CHECK_FALSE(kernel.launch({.grid = {2}, .block = {1}, .suppress = {"race:kernel.ptx:2"}}, data).passed());
  const Result result = kernel.launch({.grid = {2}, .block = {1}, .suppress = {"race:kernel.ptx:3"}}, data);
  CHECK(result.passed());
  CHECK(result.report == "");
  CHECK(result.suppressed.size() == 1);
  CHECK_THROWS_AS(kernel.launch({.suppress = {"rice"}}, data), Error);
}

TEST_CASE("CUDA source is compiled, and a compiler's messages are in the error") {
  const cli::Workspace folder;
  setenv("XDG_CACHE_HOME", folder.path(".cache").c_str(), 1);
  const std::string file = folder.write("fill.cu", "__global__ void fill(int* data) { data[threadIdx.x] = VALUE; }");
  Gpu gpu;
  const Buffer<int> data = gpu.allocate<int>("data", 2);
  CHECK(gpu.load_cuda({file}, {.compiler = Compiler::clang, .definitions = {"VALUE=7"}})
            .kernel()
            .launch({.block = {2}}, data)
            .passed());
  CHECK(data.read() == std::vector{7, 7});
  std::string message;
  try {
    gpu.load_file(file);
  } catch (const Error& error) {
    message = describe(error);
  }
  CHECK(contains(message, "VALUE"));
}

TEST_CASE("a request runs a shader, and records it") {
  const cli::Workspace folder;
  const std::string file = folder.write("square.comp", R"(#version 450
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Data { uint data[]; };
    void main() { data[gl_LocalInvocationIndex] *= data[gl_LocalInvocationIndex]; })");
  const RunResult result = run({.launch = {.files = {file}, .arguments = {{"data", "u32[4]:iota"}}},
                                .recording = {.trace_file = folder.path("square.jsonl")},
                                .prints = {"data"}});
  CHECK(result.status == 0);
  CHECK(result.read<unsigned>("data") == std::vector<unsigned>{0, 1, 4, 9});
  CHECK(result.output == "data = [0, 1, 4, 9]\n");
  CHECK(result.messages == "warpsim: no findings\n");
  CHECK(folder.shell("warpsim view square.jsonl --address 'data[3]'").status == 0);
  CHECK_THROWS_AS(result.read<int>("other"), Error);
}

TEST_CASE("a request explores, and ends as the command line does") {
  const cli::Workspace folder;
  Request request{.launch = {.files = {folder.write("racy.ptx", racy)},
                             .grid = {8},
                             .block = {{1}},
                             .arguments = {{"data", "u32[1]"}}},
                  .explore = 4};
  CHECK(contains(run(request).json, "output-differs"));
  CHECK(run(request).status == 1);
  request.reporting.suppress = {"race", "output-differs"};
  CHECK(run(request).status == 0);
  request.launch.arguments.clear();
  CHECK_THROWS_WITH_AS(run(request), "kernel `k` takes 1 argument, but 0 were given", Error);
}

}  // namespace
}  // namespace warpsim
