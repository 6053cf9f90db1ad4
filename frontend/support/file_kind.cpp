#include "frontend/support/file_kind.h"

#include <array>
#include <utility>

#include "frontend/support/text.h"

namespace warpsim::support {

FileKind kind_of_file(std::string_view path) {
  using enum FileKind;
  constexpr std::array<std::pair<std::string_view, FileKind>, 13> kinds{{{".ptx", ptx},
                                                                         {".cu", cuda},
                                                                         {".cpp", cpp},
                                                                         {".cc", cpp},
                                                                         {".cxx", cpp},
                                                                         {".c", c},
                                                                         {".comp", glsl},
                                                                         {".glsl", glsl},
                                                                         {".hlsl", hlsl},
                                                                         {".hlsli", hlsl},
                                                                         {".compute", hlsl},
                                                                         {".cginc", hlsl},
                                                                         {".spv", spirv}}};
  const std::string extension = extension_of(path);
  for (const auto& [known, kind] : kinds) {
    if (known == extension) return kind;
  }
  return other;
}

bool is_cuda_source(std::string_view path) {
  const FileKind kind = kind_of_file(path);
  return kind == FileKind::cuda || kind == FileKind::cpp || kind == FileKind::c;
}

}  // namespace warpsim::support
