#include "frontend/lang/cuda/installation.h"

#include <fmt/core.h>

#include "isa/error.h"

namespace warpsim::cuda {

std::filesystem::path runtime_folder() {
  const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& prefix : {programs, programs.parent_path()}) {
    if (exists(prefix / WARPSIM_RUNTIME_FOLDER / "include")) return prefix / WARPSIM_RUNTIME_FOLDER;
  }
  throw isa::InputError(fmt::format("warpsim's CUDA runtime is missing: there is no {} in or beside {}",
                                    WARPSIM_RUNTIME_FOLDER, programs.string()),
                        "move or link the whole installation, not the program alone");
}

}  // namespace warpsim::cuda
