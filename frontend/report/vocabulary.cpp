#include "frontend/report/vocabulary.h"

#include <array>

#include "frontend/support/file_kind.h"

namespace warpsim::report {

Language language_of(std::string_view file) {
  using support::FileKind;
  const FileKind kind = support::kind_of_file(file);
  if (kind == FileKind::ptx) return Language::ptx;
  if (kind == FileKind::glsl || kind == FileKind::spirv) return Language::glsl;
  return kind == FileKind::hlsl ? Language::hlsl : Language::cuda;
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
      Vocabulary{"kernel", "thread", "warp", "block", "shared", "global", "cuda.syncthreads()", "cuda.syncwarp()",
                 "cuda.threadfence()", "cuda.atomic.add"},
      Vocabulary{"kernel", "thread", "warp", "program", "shared", "global", "tl.debug_barrier()", "tl.debug_barrier()",
                 "tl.atomic_xchg(..., sem=\"release\")", "tl.atomic_add"},
  };
  return vocabularies[static_cast<std::size_t>(language)];
}

}  // namespace warpsim::report
