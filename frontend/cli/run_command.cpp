#include "frontend/cli/run_command.h"

#include "frontend/cli/config.h"
#include "frontend/session/drawing.h"
#include "frontend/session/explore.h"
#include "frontend/support/interrupt.h"
#include "frontend/session/launcher.h"
#include "frontend/session/outputs.h"
#include "frontend/session/report_files.h"
#include "frontend/report/statistics.h"
#include "sim/workers.h"
#include "frontend/support/files.h"
#include "frontend/support/numbers.h"

namespace warpsim::cli {
namespace {

constexpr std::uint64_t most_schedules = 1'000'000;

constexpr const char* usage = R"(Usage: warpsim run FILE [options] [-- ARGUMENTS]

Launches one kernel of a .ptx, .cu, .comp, .glsl, .hlsl, .compute or .spv file, and checks it.
A .cu file with main() is built and run whole, with ARGUMENTS.
)";

constexpr const char* examples = R"(Values:
  1024  -3  0xff  2.5              a scalar, typed by the parameter
  i32:1024  f32:2.5                of a stated type: u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64
  bytes:0a000000                   a struct passed by value
  f32[1024]  f32[32,32]            a buffer, uninitialised
  f32[1024]:zeros                  filled; or :iota, :fill=1.5, :random=SEED
  i32[]:3,1,4                      of these values
  @x.npy  f32@x.csv  u8@x.bin      from a file

Examples:
  warpsim run scale.ptx --block 8 --arg 'data=f32[8]:iota' --arg factor=2.5 --print data
  warpsim run blur.cu --grid 8,8 --block 16,16 --arg in=@in.npy --arg 'out=f32[128,128]' --save out=out.npy
  warpsim run sum.ptx --block 64 --arg 'data=i32[64]:iota' --explore 8 --warp-size 32,64
  warpsim run --config scale.cfg --arg factor=3
  warpsim run main.cu --report report.json -- input.txt

Exit status: 0 if no error was found, 1 if one was, 2 if the command or an input is wrong.
)";

CommandLine command_line(RunOptions& options) {
  CommandLine line(usage, examples);
  add_config_option(line, options.config_files);
  add_input_options(line, options, /*warp_size_list=*/true);
  line.section("Results");
  add_buffer_options(line, options);
  add_drawing_option(line, options.drawings);
  line.option("explore", "N", "Run under both models and N schedules, and report any output that differs.",
              [&](const std::string& text) { options.explore = support::parse_count(text, 1, most_schedules); });
  add_report_options(line, options.reporting);
  add_recording_options(line, options.recording);
  return line;
}

void refuse_conflicts(const RunOptions& options) {
  if (options.simulation.warp_sizes.size() > 1 && !options.explore) {
    throw isa::InputError("`--warp-size` takes a list only with `--explore`", "add `--explore 1` to compare the sizes");
  }
  if (options.explore && (options.recording.wanted() || !options.drawings.empty())) {
    throw isa::InputError("`--explore` makes many runs, but a recording or drawing holds one",
                          "explore first, and then record with the options that it gives for a replay");
  }
  refuse_clashing_paths(options);
}

sim::LaunchResult run_once(lang::PreparedLaunch& prepared, const sim::Options& machine, report::Report& report) {
  sim::LaunchResult result = run_launch(prepared, machine);
  const report::LaunchContext context = prepared.context(machine.model);
  for (const report::Diagnostic& diagnostic : report.add_launch(report::describe(result.findings, context)))
    show(diagnostic);
  if (result.end == sim::LaunchResult::End::interrupted) report.mark_interrupted();
  return result;
}

int run_kernel(const RunOptions& options) {
  ReportFiles report_files(options.reporting);
  const lang::LaunchFactory prepare = load_launch(options);
  if (options.launch.grid.volume() > 1) sim::start_workers(options.simulation.machine.threads);
  sim::Options machine = options.simulation.machine;
  lang::PreparedLaunch prepared = prepare(machine);
  BufferOutputs buffers(options, prepared);
  std::optional<Recording> recording;
  if (options.recording.wanted())
    machine.observers = recording.emplace(options.recording, prepared, machine).observers();
  std::optional<Drawing> drawing;
  if (!options.drawings.empty()) machine.observers.push_back(&drawing.emplace(options, prepared).observer());

  report::Report report(options.reporting.suppressions());
  const sim::LaunchResult result = options.explore
                                       ? explore(prepare, prepared, options.simulation, *options.explore, report)
                                       : run_once(prepared, machine, report);
  report.add(result.stats);

  const bool has_results = result.end != sim::LaunchResult::End::interrupted;
  if (result.end == sim::LaunchResult::End::stopped_by_finding && !buffers.empty()) {
    support::write_stderr("warpsim: the launch stopped early, so buffers hold only what was written until then\n");
  }
  if (drawing) drawing->print(result);
  if (has_results) buffers.write(*prepared.device);
  if (options.reporting.stats) {
    support::write_stdout(report::render_totals(result.stats, machine.warp_size));
    support::write_stdout(
        report::render_lines(result.stats, machine.warp_size, prepared.launch.kernel, prepared.context(machine.model)));
  }
  report_files.write(report);
  support::flush_stdout();

  // Nothing is replaced until everything has been written.
  if (recording) recording->finish(result);
  if (has_results) buffers.commit();
  report_files.commit();
  support::write_stderr(report.summary());
  if (report.interrupted()) return support::InterruptGuard::exit_status();
  // Suppressing the finding that stopped a launch does not make its results whole.
  return report.fails(options.reporting.strict) || result.end != sim::LaunchResult::End::finished ? 1 : 0;
}

}  // namespace

Syntax run_syntax() {
  RunOptions options;
  return command_line(options).syntax();
}

int run_command(const Words& words) {
  RunOptions options;
  return run_with_config("run", command_line(options), words, [&](Operands operands) {
    take_operands(std::move(operands), options);
    refuse_conflicts(options);
    if (is_cuda_source(options.launch.files.front())) {
      if (const std::optional<int> status = run_cuda_program(options)) return *status;
    }
    return run_kernel(options);
  });
}

}  // namespace warpsim::cli
