#include "frontend/cli/commands.h"
#include "frontend/cli/config.h"
#include "frontend/cli/options.h"
#include "frontend/session/run.h"

namespace warpsim::cli {
namespace {

constexpr const char* debug_usage = R"(Usage: warpsim debug FILE [options] [-- ARGUMENTS]
       warpsim debug [options] -- PROGRAM [ARGUMENTS]

Launches a kernel as `run` does, or a program as `exec` does, and stops before the first instruction.
The commands are gdb's where gdb has one, and it can go backwards. Type `help` at the prompt.
With -G it knows the source's own variables.
)";

constexpr const char* debug_examples = R"(Examples:
  warpsim debug collatz.cu --arg 'steps=u32[32]'
  warpsim debug race.cu --kernel faulty --block 64 --arg 'data=i32[64]:iota' -x commands.txt --batch
)";

CommandLine debug_options(Request& request) {
  DebugOptions& debugging = request.debugging.emplace();
  CommandLine line(debug_usage, debug_examples);
  add_config_option(line, request.config_files);
  line.section("Commands");
  line.option("command,x", "FILE", "Run the commands in FILE first. May be repeated.", debugging.command_files);
  line.flag("batch", "Quit after them, instead of reading standard input.", debugging.batch);
  line.option("editor", "ADDRESS", "Take requests from there instead. `warpsim dap` gives this.", debugging.editor);
  add_launch_options(line, request.launch);
  add_window_options(line, request.checked_launches);
  add_simulation_options(line, request);
  add_compiler_options(line, request.compiler);
  line.section("Results, if the launch is run to its end");
  add_buffer_options(line, request);
  add_report_options(line, request.reporting);
  return line;
}

}  // namespace

Syntax debug_syntax() {
  Request request;
  return debug_options(request).syntax();
}

int debug_command(const Words& words) {
  Request request;
  return run_with_config("debug", debug_options(request), words, [&](Operands operands) {
    if (operands.files.empty() && !operands.trailing.empty()) {
      request.launch.files = {operands.trailing.front()};
      return session::exec(request, operands.trailing);
    }
    request.launch.files = std::move(operands.files);
    request.program_arguments = std::move(operands.trailing);
    return session::run(request);
  });
}

}  // namespace warpsim::cli
