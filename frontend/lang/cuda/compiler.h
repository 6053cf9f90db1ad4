#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/compiler_options.h"
#include "isa/module.h"

namespace warpsim::cuda {

/// What clang's own front end is given for CompilerOptions::checks_source.
constexpr std::string_view source_check_flag = "-fsanitize=array-bounds,signed-integer-overflow";

/// Refuses files that cannot be read or compiled, in warpsim's words and before a compiler starts.
void check_sources(const std::vector<std::string>& sources, const CompilerOptions& options);

// Both use the build cache, write the compiler's messages to standard error, and throw isa::InputError.

/// The device code of the .cu files among `sources`, as one module.
isa::Module compile_kernels(const std::vector<std::string>& sources, const CompilerOptions& options);
/// A program for run_program, from .cu, C++ and C files.
std::filesystem::path compile_program(const std::vector<std::string>& sources, const CompilerOptions& options);

}  // namespace warpsim::cuda
