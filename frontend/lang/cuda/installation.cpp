#include "frontend/lang/cuda/installation.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <vector>

#include "frontend/support/process.h"
#include "isa/error.h"

namespace warpsim::cuda {

std::filesystem::path runtime_folder() {
  namespace fs = std::filesystem;
  std::vector<fs::path> programs{fs::read_symlink("/proc/self/exe")};
  // The Python module lies at the top of its own installation.
  if (Dl_info object;
      dladdr(reinterpret_cast<const void*>(&runtime_folder), &object) != 0 && object.dli_fname[0] == '/')
    programs.emplace_back(object.dli_fname);
  // A program that links the library is no part of the installation.
  if (const auto installed = support::find_on_path("warpsim")) programs.push_back(canonical(*installed));
  for (const fs::path& program : programs) {
    for (const fs::path& prefix : {program.parent_path(), program.parent_path().parent_path()}) {
      if (exists(prefix / WARPSIM_RUNTIME_FOLDER / "include")) return prefix / WARPSIM_RUNTIME_FOLDER;
    }
  }
  throw isa::InputError(fmt::format("warpsim's CUDA runtime is missing: there is no {} in or beside {}",
                                    WARPSIM_RUNTIME_FOLDER, programs.front().parent_path().string()),
                        "move or link the whole installation, not the program alone, and put `warpsim` on the PATH");
}

}  // namespace warpsim::cuda
