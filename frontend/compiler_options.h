#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpsim {

enum class Compiler : std::uint8_t { nvcc, clang, slang };

/// How source is compiled. Each field is the command line's option of that name.
struct CompilerOptions {
  std::optional<Compiler> compiler{};  ///< Default: for CUDA, nvcc where it is on the PATH; for HLSL, glslang.
  std::vector<std::string> include_folders{}, definitions{};

  // For CUDA.
  std::optional<unsigned> optimisation{};
  bool device_debug = false;               ///< -G
  std::vector<std::string> extra_words{};  ///< --compiler-option

  // For shaders.
  bool sixteen_bit_types = false, robust = false;

  /// `--arch`, such as `sm_86`: the GPU to build CUDA for, and to be. Empty for the default device, which has `sm_80`.
  std::string architecture{};
  /// For `--check source`: clang puts checks of indices and of signed arithmetic into the device code.
  bool checks_source = false;
};

}  // namespace warpsim
