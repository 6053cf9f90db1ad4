#include <fmt/core.h>

#include "frontend/cli/commands.h"
#include "frontend/cli/config.h"
#include "frontend/cli/options.h"
#include "frontend/session/run.h"
#include "frontend/support/file_kind.h"

namespace warpsim::cli {
namespace {

constexpr const char* exec_usage = R"(Usage: warpsim exec [options] -- PROGRAM [ARGUMENTS]

Runs a program, a test suite or a build as it is, and simulates and checks the kernels of
every process that it starts. A process with an error finding ends with a failing status.
)";

constexpr const char* exec_examples = R"(Examples:
  warpsim exec -- ./app input.txt
  warpsim exec --kernel reduce --html reduce.html -- ./app
  warpsim exec --report report.json -- ctest
  warpsim exec -- make test

Exit status: 1 if an error was found, 2 if the program needs what is unsupported, or else the program's own.
)";

CommandLine exec_options(Request& request) {
  CommandLine line(exec_usage, exec_examples);
  add_config_option(line, request.config_files);
  line.section("Launches");
  line.option("kernel", "NAME", "Check and trace only this kernel; the others just run.", request.launch.kernel);
  add_window_options(line, request.checked_launches);
  add_simulation_options(line, request);
  add_explore_option(line, request.explore);
  add_report_options(line, request.reporting);
  add_recording_options(line, request.recording);
  return line;
}

int run_program(const Operands& operands, Request& request) {
  if (!operands.files.empty() && !operands.trailing.empty()) {
    throw isa::InputError(fmt::format("`{}` belongs to no option", operands.files.front()),
                          "the program and its arguments follow `--`");
  }
  const Words& command = operands.trailing.empty() ? operands.files : operands.trailing;
  if (command.empty()) throw isa::InputError("no program was given", "write `warpsim exec -- PROGRAM`");
  if (support::is_cuda_source(command.front())) {
    throw isa::InputError(fmt::format("`{}` is source code", command.front()), "`warpsim run` builds and runs it");
  }
  request.launch.files = {command.front()};
  return session::exec(request, command);
}

}  // namespace

Syntax exec_syntax() {
  Request request;
  return exec_options(request).syntax();
}

int exec_command(const Words& words) {
  Request request;
  return run_with_config("exec", exec_options(request), words,
                         [&](const Operands& operands) { return run_program(operands, request); });
}

}  // namespace warpsim::cli
