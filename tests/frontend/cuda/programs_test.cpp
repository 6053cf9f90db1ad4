#include "frontend/cuda/programs.h"

namespace warpsim::cli {
namespace {

Checked scenario(const std::string& steps, const std::string& options = "") {
  return with_report("run --compiler clang scenarios.cu " + options, "-- " + steps);
}

/// The built program, as a shell word.
std::string scenarios_binary() {
  scenario("");
  return ".cache/warpsim/builds/*/result/scenarios";
}

TEST_CASE("the headers for clang compute what CUDA's do") {
  for (const std::string options : {"", "--model independent", "-G"}) {
    const Outcome outcome = run("device_library.cu " + options);
    INFO(outcome.err);
    CHECK(outcome.out == "done\n");
    CHECK(contains(outcome.err, "warpsim: no findings in 5 launches\n"));
  }
}

TEST_CASE("the runtime API works, and says why it refuses a call") {
  const Outcome outcome = run("runtime_api.cu");
  INFO(outcome.err);
  CHECK(outcome.out == "done\n");
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.err, "the launch at runtime_api.cu:134 returns cudaErrorInvalidValue: `increment` allows 64"));
  CHECK(contains(outcome.err, "warpsim: cudaMemcpy at runtime_api.cu:"));
  CHECK(
      contains(outcome.err, "cudaErrorInvalidValue: 36 bytes at offset 0 do not fit in `device`, which has 32 bytes"));
  CHECK(contains(outcome.err, "warpsim: no findings in 204 launches\n"));
}

TEST_CASE("a fault is a sticky error for the program, and a finding") {
  const Outcome outcome = run("runtime_api.cu -- fault");
  INFO(outcome.err);
  CHECK(outcome.out == "done\n");
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.err, "error[out-of-bounds]"));
}

TEST_CASE("a finding names the host's pointer and where it was allocated") {
  const Checked checked = scenario("overrun");
  CHECK(checked.report.findings().at(0).labels.at(0).site.source.line == 8);
  CHECK(contains(checked.err, "`second[64]`"));
  CHECK(contains(checked.err, "`second` was allocated at scenarios.cu:31"));
}

TEST_CASE("initialisation is followed through copies, and through kernels that are not checked") {
  CHECK(scenario("copy show").report.findings().at(0).kind == "uninitialized");
  const Checked clean = scenario("race copy show", "--kernel show");
  CHECK(clean.status == 0);
  CHECK(clean.out.starts_with("device "));
  CHECK(scenario("fill copy show", "--kernel show").out == "device 5\n");
}

TEST_CASE("a kernel's printf appears when the host synchronises") {
  CHECK(scenario("fill copy show print sync print").out == "host\ndevice 5\nhost\n");
}

TEST_CASE("--kernel picks what is checked, and must match a launch") {
  CHECK(scenario("race fill", "--kernel fill").status == 0);
  CHECK(scenario("race fill", "--kernel racy").status == 1);
  const Checked misspelt = scenario("race", "--kernel racey");
  CHECK(misspelt.status == 2);
  CHECK(contains(misspelt.err, "launched no kernel `racey`"));
}

TEST_CASE("findings are merged over launches and processes") {
  const std::string program = scenarios_binary();
  const std::uint64_t once = scenario("race").report.findings().at(0).count;
  const Checked checked = with_report("exec", "-- sh -c '\"$0\" race race & \"$0\" race fork race; wait' " + program);
  CHECK(checked.status == 1);
  REQUIRE(checked.report.findings().size() == 1);
  CHECK(checked.report.findings()[0].count == 4 * once);
  CHECK(checked.report.findings()[0].processes.size() == 2);  // The child of a fork has the same command line.
  CHECK(checked.err.ends_with("warpsim: 1 error in 4 launches\n"));
  CHECK(with_report("exec --suppress race:scenarios.cu", "-- " + program + " race").status == 0);
}

TEST_CASE("a process with an error fails, so that a test runner marks that very test") {
  const std::string each = "-- sh -c 'for step in fill race fill race; do \"$0\" $step; echo $?; done' ";
  CHECK(with_report("exec", each + scenarios_binary()).out == "0\n1\n0\n1\n");
  CHECK(with_report("exec --suppress race", each + scenarios_binary()).out == "0\n0\n0\n0\n");
}

TEST_CASE("the report is written however the program ends") {
  CHECK(scenario("fill exit").status == 7);
  CHECK(scenario("race exit").status == 1);
  const Checked crashed = scenario("fill crash");
  CHECK(crashed.status > 128);
  CHECK(crashed.report.launches() == 1);
  CHECK(contains(crashed.err, "the program was ended by signal"));
  const Checked interrupted = scenario("race endless");
  CHECK(interrupted.status == 130);
  CHECK(interrupted.report.interrupted());
  CHECK(interrupted.report.findings().size() == 1);
}

TEST_CASE("--stats adds up the launches of each kernel") {
  const Checked once = scenario("fill", "--stats"), twice = scenario("fill fill", "--stats");
  CHECK(twice.report.stats().flow.warp_instructions == 2 * once.report.stats().flow.warp_instructions);
  CHECK(contains(twice.out, "kernel fill(int*)\nscenarios.cu\n"));
}

TEST_CASE("the picked launches of all processes make one trace and page") {
  const std::string both = "-- sh -c '\"$0\" fill race & \"$0\" race; wait' " + scenarios_binary();
  CHECK(with_report("exec --kernel racy --trace run.jsonl.zst --html run.html", both).report.launches() == 3);
  const Outcome viewed = workspace().shell("warpsim view run.jsonl.zst");
  CHECK(viewed.status == 0);
  CHECK(viewed.out.find("racy") != viewed.out.rfind("racy"));
  CHECK(!contains(viewed.out, "fill"));
  CHECK(contains(workspace().read("run.html"), "racy"));
}

TEST_CASE("the debugger steps through a program's launch, and back") {
  workspace().write("commands", "break 12\ncontinue\nstepi 6\nreverse-stepi 6\ndelete\ncontinue\n");
  const Outcome outcome =
      workspace().shell("warpsim debug --compiler clang scenarios.cu --kernel racy <commands -- fill race");
  CHECK(contains(outcome.out, "tile[threadIdx.x] = threadIdx.x;"));
  CHECK(contains(outcome.err, "error[race]"));
  CHECK(outcome.status == 1);
}

TEST_CASE("a runtime function that is missing is named, and ends the program") {
  const Checked checked = scenario("fill opengl print");
  CHECK(checked.status == 2);
  CHECK(checked.out.empty());
  CHECK(contains(checked.err, "calls `cudaGLGetDevices`, which is not supported"));
}

TEST_CASE("a binary without PTX gets the flag that mends it") {
  workspace().write("machine_code.cpp", R"(#include <cuda_runtime.h>
      extern "C" void* __cudaRegisterFatBinary(const void*);
      extern "C" void __cudaRegisterFunction(void*, const void*, const char*, const char*);
      const unsigned container[] = {0xba55ed50, 0x00100001, 0, 0};
      const struct { unsigned magic, version; const void* binary; } wrapper{0x466243b1, 1, container};
      int main() {
        __cudaRegisterFunction(__cudaRegisterFatBinary(&wrapper), container, "k", "k");
        cudaLaunchKernel(container, 1, 1, nullptr);
      })");
  const Outcome without_ptx = run("machine_code.cpp");
  CHECK(without_ptx.status == 2);
  CHECK(contains(without_ptx.err, "code=compute_80"));
}

TEST_CASE("several source files share device code, and take -I, -D and arguments") {
  const Outcome outcome =
      run("linked/main.cc linked/caller.cu linked/callee.cu -I linked/include '-DGREETING=\"a, b\"' -O1 -- 'c d'");
  CHECK(outcome.out == "a, b 241 c d\n");
  CHECK(outcome.status == 0);
}

TEST_CASE("one kernel is compiled and launched, and again when its header changes") {
  workspace().write("one kernel.cu",
                    "\xef\xbb\xbf#include \"value.h\"\r\n__global__ void set(int* out) { *out = VALUE; }\r\n");
  for (const std::string value : {"41", "42"}) {
    workspace().write("value.h", "#define VALUE " + value);
    CHECK(contains(run("'one kernel.cu' --block 1 --arg 'out=i32[1]' --print out").out, value));
  }
}

TEST_CASE("bad input to run and exec gets a clear error") {
  const auto error_of = [](const std::string& command) {
    const Outcome outcome = workspace().shell(command);
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  workspace().write("wrong.cu", "__global__ void k() {\n  missing = 1;\n}\n");
  CHECK(
      contains(error_of("warpsim run --compiler clang wrong.cu"), "wrong.cu:2:3: error: use of undeclared identifier"));
  CHECK(contains(error_of("warpsim run absent.cu"), "absent.cu"));
  CHECK(contains(error_of("warpsim run scenarios.cu race"), "arguments follow `--`"));
  CHECK(contains(error_of("warpsim run scenarios.cu --print first"), "not for a whole program"));
  CHECK(contains(error_of("PATH=${PATH%%:*} warpsim run wrong.cu"), "neither nvcc nor clang++"));
  CHECK(contains(error_of("XDG_CACHE_HOME=\"$PWD/wrong.cu\" warpsim run --compiler clang wrong.cu"), "XDG_CACHE_HOME"));
  CHECK(contains(error_of("warpsim exec -- ./absent"), "cannot run `./absent`"));
  CHECK(contains(error_of("warpsim exec"), "no program"));
}

}  // namespace
}  // namespace warpsim::cli
