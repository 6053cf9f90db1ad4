#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "frontend/cli/command_line.h"
#include "frontend/request.h"

namespace warpsim::cli {

constexpr std::string_view program_job = "runs GPU kernels on the CPU, and finds their races and deadlocks";

struct Command {
  std::string_view name, operands, job;
  int (*run)(const Words&);  ///< Returns the exit status; an isa::InputError makes that 2.
  Syntax (*syntax)();
};

std::span<const Command> commands();

// Each command has a file of its own.
int run_command(const Words& words);
Syntax run_syntax();
/// Gives `body` what the words of `run` ask for. The Python module takes the same options.
int with_run_request(const Words& words, const std::function<int(const Request&)>& body);
/// The same, for who keeps the request. Throws isa::InputError, also for `--help`.
Request run_request(const Words& words);
int exec_command(const Words& words);
Syntax exec_syntax();
int debug_command(const Words& words);
Syntax debug_syntax();
int dap_command(const Words& words);
Syntax dap_syntax();
int view_command(const Words& words);
Syntax view_syntax();
int inspect_command(const Words& words);
Syntax inspect_syntax();
int isa_command(const Words& words);
Syntax isa_syntax();
int learn_command(const Words& words);
Syntax learn_syntax();

}  // namespace warpsim::cli
