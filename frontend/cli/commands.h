#pragma once

#include <span>
#include <string_view>

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

constexpr std::string_view program_job = "runs GPU kernels on the CPU, and finds their races and deadlocks";

struct Command {
  std::string_view name, operands, job;
  int (*run)(const Words&);  ///< Returns the exit status; an isa::InputError makes that 2.
  Syntax (*syntax)();
};

std::span<const Command> commands();

}  // namespace warpsim::cli
