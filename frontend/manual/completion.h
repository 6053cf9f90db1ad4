#pragma once

#include <string>

/// Completion scripts, from the table of commands.
namespace warpsim::manual {

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace warpsim::manual
