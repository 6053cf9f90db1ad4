#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpsim::loader {

/// The flags that make a command of nvcc embed line information and PTX. They depend on its `words`: nvcc warns of
/// `-lineinfo` beside `-G`, and PTX must be for the architectures that the code was written for. `native` is the
/// number that `-arch=native` stands for, such as `80`.
std::string nvcc_flags_for(std::vector<std::string> words, std::string_view native);

/// If this process is nvcc, adds those flags to its NVCC_PREPEND_FLAGS.
void add_nvcc_flags(char** arguments);

}  // namespace warpsim::loader
