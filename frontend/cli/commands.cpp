#include "frontend/cli/commands.h"

#include <array>

namespace warpsim::cli {

std::span<const Command> commands() {
  static constexpr std::array table{
      Command{"run", "FILE", "Launch a kernel or shader, or run a whole CUDA program, and check it", run_command,
              run_syntax},
      Command{"exec", "-- PROGRAM", "Run a program, a test suite or a script, simulating its kernels", exec_command,
              exec_syntax},
      Command{"debug", "FILE", "As run or exec, under the interactive debugger", debug_command, debug_syntax},
      Command{"dap", "", "Be the debugger of an editor", dap_command, dap_syntax},
      Command{"view", "TRACE", "Show, filter or convert a recorded trace", view_command, view_syntax},
      Command{"inspect", "FILE", "List kernels, parameters, instructions and reconvergence points", inspect_command,
              inspect_syntax},
      Command{"isa", "[OPCODE]", "Print the instruction reference", isa_command, isa_syntax},
      Command{"learn", "[LESSON]", "List the lessons, or run one", learn_command, learn_syntax},
  };
  return table;
}

}  // namespace warpsim::cli
