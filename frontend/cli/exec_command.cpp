#include "frontend/cli/exec_command.h"

#include <fmt/core.h>

#include "frontend/cli/config.h"
#include "frontend/session/outputs.h"
#include "frontend/session/program/program_run.h"

namespace warpsim::cli {
namespace {

constexpr const char* usage = R"(Usage: warpsim exec [options] -- PROGRAM [ARGUMENTS]

Runs a program built by `nvcc -cudart shared -lineinfo`, and simulates and checks its kernels
and those of every program that it starts.
)";

constexpr const char* examples = R"(Examples:
  warpsim exec -- ./app input.txt
  warpsim exec --kernel reduce --html reduce.html -- ./app
  warpsim exec --report report.json -- ctest

Exit status: 1 if an error was found, 2 if the program needs what is unsupported, or else the program's own.
)";

CommandLine command_line(RunOptions& options) {
  CommandLine line(usage, examples);
  add_config_option(line, options.config_files);
  line.section("Launches");
  line.option("kernel", "NAME", "Check and trace only this kernel; the others just run.", options.launch.kernel);
  add_simulation_options(line, options.simulation);
  add_report_options(line, options.reporting);
  add_recording_options(line, options.recording);
  return line;
}

int run_program(const Operands& operands, RunOptions& options) {
  if (!operands.files.empty() && !operands.trailing.empty()) {
    throw isa::InputError(fmt::format("`{}` belongs to no option", operands.files.front()),
                          "the program and its arguments follow `--`");
  }
  const Words& command = operands.trailing.empty() ? operands.files : operands.trailing;
  if (command.empty()) throw isa::InputError("no program was given", "write `warpsim exec -- PROGRAM`");
  if (is_cuda_source(command.front())) {
    throw isa::InputError(fmt::format("`{}` is source code", command.front()), "`warpsim run` builds and runs it");
  }
  options.launch.files = {command.front()};
  refuse_clashing_paths(options);
  return ProgramRun(options).run(command);
}

}  // namespace

Syntax exec_syntax() {
  RunOptions options;
  return command_line(options).syntax();
}

int exec_command(const Words& words) {
  RunOptions options;
  return run_with_config("exec", command_line(options), words,
                         [&](const Operands& operands) { return run_program(operands, options); });
}

}  // namespace warpsim::cli
