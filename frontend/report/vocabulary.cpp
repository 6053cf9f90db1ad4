#include "frontend/report/vocabulary.h"

#include <array>

#include "frontend/support/text.h"

namespace warpsim::report {

Language language_of(std::string_view file) {
  const std::string extension = support::extension_of(file);
  if (extension == ".ptx") return Language::ptx;
  if (extension == ".comp" || extension == ".glsl" || extension == ".spv") return Language::glsl;
  if (extension == ".hlsl" || extension == ".hlsli" || extension == ".compute" || extension == ".cginc") {
    return Language::hlsl;
  }
  return Language::cuda;
}

const Vocabulary& vocabulary_of(Language language) {
  static constexpr std::array vocabularies{
      Vocabulary{"kernel", "thread", "warp", "block", "shared", "global", "__syncthreads()", "__syncwarp()",
                 "__threadfence()", "atomicAdd"},
      Vocabulary{"kernel", "thread", "warp", "block", "shared", "global", "bar.sync 0", "bar.warp.sync -1", "membar.gl",
                 "atom.add"},
      Vocabulary{"shader", "invocation", "subgroup", "workgroup", "shared", "buffer", "barrier()", "subgroupBarrier()",
                 "memoryBarrierBuffer()", "atomicAdd"},
      // HLSL has no barrier for a wave alone.
      Vocabulary{"shader", "invocation", "wave", "workgroup", "groupshared", "buffer",
                 "GroupMemoryBarrierWithGroupSync()", "GroupMemoryBarrierWithGroupSync()", "DeviceMemoryBarrier()",
                 "InterlockedAdd"},
  };
  return vocabularies[static_cast<std::size_t>(language)];
}

}  // namespace warpsim::report
