#pragma once

#include <functional>
#include <string_view>

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

void add_config_option(CommandLine& line, Words& files);

/// Applies the files of `--config` and then the command line, and returns what `body` does. An error in a value that
/// came from a file gets its line, even if only `body` finds it. After `--help` it returns 0.
int run_with_config(std::string_view command, const CommandLine& line, const Words& words,
                    const std::function<int(Operands)>& body);

}  // namespace warpsim::cli
