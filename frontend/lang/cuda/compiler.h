#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "isa/module.h"

namespace warpsim::cuda {

enum class Compiler : std::uint8_t { nvcc, clang };

struct CompilerOptions {
  std::optional<Compiler> compiler;  ///< Default: nvcc where it is on the PATH.
  std::vector<std::string> include_folders, definitions;
  std::optional<unsigned> optimisation;
  bool device_debug = false;  ///< -G
  std::vector<std::string> extra_words;
};

// Both use the build cache, write the compiler's messages to standard error, and throw isa::InputError.

/// The device code of the .cu files among `sources`, as one module.
isa::Module compile_kernels(const std::vector<std::string>& sources, const CompilerOptions& options);
/// A program for run_program, from .cu, C++ and C files.
std::filesystem::path compile_program(const std::vector<std::string>& sources, const CompilerOptions& options);

}  // namespace warpsim::cuda
