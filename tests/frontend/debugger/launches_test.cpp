// The debugger as the CUDA runtime library uses it: on several launches, with no named buffers.

#include "frontend/debugger/debugger.h"
#include "frontend/trace/kernel_folder.h"
#include "isa/ptx/parser.h"

namespace warpsim::debugger {
namespace {

struct Program : KernelFolder {
  Debugger debugger_for(const std::string& script) {
    return Debugger({{write("script", script)}, true, true, [this](std::string_view text) { said += text; }});
  }

  /// `before` gets the options of each run.
  sim::LaunchResult launch(Debugger& debugger, const std::string& file, bool has_buffer,
                           const std::function<void(const sim::Options&)>& before = {}) {
    const auto module = std::make_shared<const isa::Module>(isa::parse_ptx(read(file), file));
    report::SourceFiles sources(*module);
    sim::Device device;
    const sim::Address buffer = device.allocate(128, "memory");
    const auto argument = std::as_bytes(std::span(&buffer, 1));
    sim::Launch launch{&device.load(module), static_cast<std::uint32_t>(module->functions.size() - 1)};
    if (has_buffer) launch.arguments.emplace_back(argument.begin(), argument.end());
    return debugger.debug({launch, {.progress = &progress}, {*module, sources}, [&](const sim::Options& options) {
                             if (before) before(options);
                             device.fill(buffer, std::byte{0}, 128);
                             return device.launch(launch, options);
                           }});
  }

  std::string said;
  sim::Progress progress;
};

TEST_CASE_FIXTURE(Program, "a breakpoint waits for the launch that has its line") {
  Debugger debugger =
      debugger_for("break loop.ptx:46\ncontinue\nprint arg0[3]\nrsi\nprint arg0[3]\ndelete\ncontinue\n");
  CHECK(launch(debugger, "waits.ptx", false).end == sim::LaunchResult::End::finished);
  CHECK(contains(said, "pending"));
  CHECK(launch(debugger, "loop.ptx", true).end == sim::LaunchResult::End::finished);
  CHECK(said.find("arg0[3] = 12\n") < said.find("arg0[3] = 0\n"));
  CHECK(contains(said, "arg0[3] = 0\n"));
  CHECK(!debugger.has_quit());
}

TEST_CASE_FIXTURE(Program, "an interrupt stops a running launch at the prompt") {
  Debugger debugger = debugger_for("run\nstepi\n");
  int runs = 0;
  const auto result =
      launch(debugger, "count.ptx", false, [&](const sim::Options&) { progress.interrupt = ++runs == 2; });
  CHECK(contains(said, "(warpsim) run\nInterrupted.\n"));
  CHECK(contains(said, "=> 1 "));
  CHECK(result.end == sim::LaunchResult::End::interrupted);
  CHECK(debugger.has_quit());
}

}  // namespace
}  // namespace warpsim::debugger
