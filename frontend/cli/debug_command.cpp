#include "frontend/cli/debug_command.h"

#include "frontend/cli/config.h"
#include "frontend/support/interrupt.h"
#include "frontend/session/outputs.h"
#include "frontend/session/report_files.h"
#include "frontend/debugger/debugger.h"
#include "frontend/report/statistics.h"
#include "frontend/support/files.h"

namespace warpsim::cli {
namespace {

constexpr const char* usage = R"(Usage: warpsim debug FILE [options] [-- ARGUMENTS]

Launches a kernel as `run` does, and stops before its first instruction. The commands are gdb's where gdb
has one, and it can go backwards. Type `help` at the prompt.
)";

constexpr const char* examples = R"(Examples:
  warpsim debug collatz.cu --arg 'steps=u32[32]'
  warpsim debug race.cu --kernel faulty --block 64 --arg 'data=i32[64]:iota' -x commands.txt --batch
)";

debugger::Target target_of(lang::PreparedLaunch& prepared, const sim::Options& machine) {
  debugger::Target target{prepared.launch, machine, prepared.context(machine.model)};
  for (const data::Buffer& buffer : prepared.buffers) {
    target.buffers.push_back({buffer.name, buffer.type, buffer.address, buffer.count()});
    for (const std::string& alias : buffer.aliases) {
      target.buffers.push_back({alias, buffer.type, buffer.address, buffer.count()});
    }
  }
  target.options.print = support::write_stdout;
  return target;
}

int debug_kernel(const RunOptions& options, const debugger::Settings& settings) {
  ReportFiles report_files(options.reporting);
  debugger::Debugger debugger(settings);
  const lang::LaunchFactory prepare = load_launch(options);
  lang::PreparedLaunch first = prepare(options.simulation.machine);
  BufferOutputs buffers(options, first);
  first.device.reset();  // Every run gets one of its own.

  sim::Progress progress;
  const support::InterruptGuard guard(progress);
  // Only Ctrl-C asks for the prompt.
  std::signal(SIGTERM, SIG_DFL);
  debugger::Target target = target_of(first, options.simulation.machine);
  target.options.progress = &progress;
  std::optional<lang::PreparedLaunch> latest;
  target.run_from_start = [&](const sim::Options& machine) {
    latest.reset();
    latest.emplace(prepare(machine));
    return latest->device->launch(latest->launch, machine);
  };
  const sim::LaunchResult result = debugger.debug(target);

  report::Report report(options.reporting.suppressions());
  for (const sim::Finding& finding : result.findings) report.add(report::describe(finding, target.context));
  report.add(result.stats);
  const bool is_whole = result.end != sim::LaunchResult::End::interrupted;
  if (is_whole) buffers.write(*latest->device);
  if (!is_whole) report.mark_interrupted();
  if (is_whole && options.reporting.stats) {
    support::write_stdout(report::render_totals(result.stats, target.options.warp_size));
  }
  report_files.write(report);
  support::flush_stdout();
  if (is_whole) buffers.commit();
  report_files.commit();
  if (is_whole || !result.findings.empty()) support::write_stderr(report.summary());
  return debugger.script_failed() ? 2 : report.fails(options.reporting.strict) ? 1 : 0;
}

CommandLine command_line(RunOptions& options, debugger::Settings& settings) {
  CommandLine line(usage, examples);
  add_config_option(line, options.config_files);
  line.section("Commands");
  line.option("command,x", "FILE", "Run the commands in FILE first. May be repeated.", settings.command_files);
  line.flag("batch", "Quit after them, instead of reading standard input.", settings.batch);
  add_input_options(line, options);
  line.section("Results, if the launch is run to its end");
  add_buffer_options(line, options);
  add_report_options(line, options.reporting);
  return line;
}

}  // namespace

Syntax debug_syntax() {
  RunOptions options;
  debugger::Settings settings;
  return command_line(options, settings).syntax();
}

int debug_command(const Words& words) {
  RunOptions options;
  debugger::Settings settings;
  return run_with_config("debug", command_line(options, settings), words, [&](Operands operands) {
    take_operands(std::move(operands), options);
    refuse_clashing_paths(options);
    if (is_cuda_source(options.launch.files.front())) {
      if (const std::optional<int> status = run_cuda_program(options, &settings)) return *status;
    }
    return debug_kernel(options, settings);
  });
}

}  // namespace warpsim::cli
