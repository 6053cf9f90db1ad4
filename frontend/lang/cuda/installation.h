#pragma once

#include <filesystem>

namespace warpsim::cuda {

/// The folder of the runtime libraries, with the headers for clang in its `include`.
/// It is found from this executable or the `warpsim` on the PATH, in a build tree or an installed one. Throws
/// isa::InputError.
std::filesystem::path runtime_folder();

}  // namespace warpsim::cuda
