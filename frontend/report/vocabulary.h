#pragma once

#include <cstdint>
#include <string_view>

namespace warpsim::report {

enum class Language : std::uint8_t { cuda, ptx, glsl, hlsl, numba, triton };

/// By extension; CUDA if that tells nothing.
Language language_of(std::string_view file);

/// What a language calls things. Every noun takes an `s` in the plural.
struct Vocabulary {
  std::string_view kernel, thread, warp, block;  ///< `shader`, `invocation`, `subgroup`, `workgroup`
  std::string_view shared, global;               ///< The memories: `groupshared`, `buffer`.
  std::string_view barrier, warp_barrier;        ///< As calls: `__syncthreads()`, `__syncwarp()`.
  std::string_view device_fence, atomic_add;     ///< `__threadfence()`, `atomicAdd`
};

const Vocabulary& vocabulary_of(Language language);

}  // namespace warpsim::report
