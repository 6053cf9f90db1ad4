#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/cli/command_line.h"

namespace warpsim::cli {

/// The keys for what a command line gives without an option.
constexpr std::string_view input_key = "file", program_key = "program", program_argument_key = "program-arg";

/// What the text of a config file sets for `command`, in order and as a command line would spell it, with paths made
/// relative to the working folder. Throws isa::InputError, with the line.
std::vector<Setting> read_config(std::string_view text, const std::string& path, std::string_view command);

}  // namespace warpsim::cli
