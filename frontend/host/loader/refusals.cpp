#include "frontend/host/loader/refusals.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "frontend/host/call.h"
#include "frontend/host/loader/elf_file.h"
#include "frontend/support/text.h"
#include "isa/error.h"

namespace warpsim::loader {
namespace {

/// The dynamic linker's name for the program or library that holds some code.
const char* object_at(const void* code) {
  Dl_info symbol;
  void* object = nullptr;
  return dladdr1(code, &symbol, &object, RTLD_DL_LINKMAP) == 0 ? "" : static_cast<const link_map*>(object)->l_name;
}

/// Such as ` (at main.cu:12)`, for the program's call that has come here through the auditor.
std::string place_of_call(host::Process& process) {
  const auto folder_of = [](const void* code) { return std::filesystem::path(object_at(code)).parent_path(); };
  const std::filesystem::path ours = folder_of(reinterpret_cast<const void*>(&object_at));
  host::CallStack stack = host::current_call_stack();
  for (auto& code : stack) {
    if (!host::is_python(stack) && folder_of(code) == ours) code = nullptr;
  }
  const std::optional<host::CallSite> site = process.sites.locate(stack);
  return site ? fmt::format(" ({})", site->phrase()) : "";
}

int refuse(const std::function<isa::InputError(host::Process&)>& error) {
  return static_cast<int>(host::enter({"a refused call", [](host::Error) { return "an error"; }},
                                      [&](host::Process& process) { throw error(process); }));
}

bool is_compiler(const ElfFile& file) {
  return std::ranges::any_of(std::array{"nvrtcCreateProgram", "nvJitLinkVersion", "nvPTXCompilerCreate", "nvvmVersion"},
                             [&](const char* name) {
                               return file.dynamic_symbols().function(name) != nullptr ||
                                      file.all_symbols().function(name) != nullptr;
                             });
}

}  // namespace
}  // namespace warpsim::loader

using namespace warpsim;
using namespace warpsim::loader;

int __warpsimRefuseFunction(const char* name) {
  return refuse([&](host::Process& process) {
    return isa::InputError(fmt::format("`{}` calls `{}`, which is not supported{}", program_invocation_short_name, name,
                                       place_of_call(process)),
                           "docs/cuda.md lists what is");
  });
}

int __warpsimRefuseLibrary(const char* name) {
  return refuse([&](host::Process&) {
    return isa::InputError(
        fmt::format("`{}` needs {}, a version that is not supported", program_invocation_short_name, name),
        "build it with CUDA 12 or 13");
  });
}

int __warpsimRefuseUnaudited() {
  return refuse([&](host::Process&) {
    return isa::InputError(
        fmt::format("`{}` has loaded warpsim's CUDA libraries without its LD_AUDIT", program_invocation_short_name),
        "run the program with `warpsim exec -- PROGRAM`, and let its children inherit that variable");
  });
}

// The driver's private interface. NVIDIA's compilers ask for it and do without. Its runtime cannot, and gets this far
// only where the auditor has found no symbols to patch.
extern "C" [[gnu::visibility("default")]] int cuGetExportTable(const void** table, const void* /*identifier*/) {
  const char* const caller = object_at(__builtin_return_address(0));
  if (is_compiler(ElfFile(file_of(caller)))) {
    if (table != nullptr) *table = nullptr;
    return static_cast<int>(host::Error::not_supported);
  }
  return refuse([&](host::Process&) {
    return isa::InputError(
        fmt::format(
            "`{}` has NVIDIA's runtime linked statically and is stripped, or else calls `cuGetExportTable` itself",
            *caller == '\0' ? program_invocation_short_name : support::base_name(caller)),
        "link it without `-s` and do not `strip` it (`strip -g` is harmless), or link it with `nvcc -cudart shared`;\n"
        "with CMake, set CMAKE_CUDA_RUNTIME_LIBRARY to Shared");
  });
}
