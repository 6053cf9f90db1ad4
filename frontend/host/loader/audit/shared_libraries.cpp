#include "frontend/host/loader/audit/shared_libraries.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <string>
#include <vector>

#include "frontend/host/loader/audit/nvrtc.h"
#include "frontend/host/loader/audit/stand_ins.h"

namespace warpsim::loader {
namespace {

struct Family {
  const char* prefix;     ///< Of the functions.
  const char* libraries;  ///< With a space on each side.
  bool has_stand_ins = false;
};

constexpr std::array families{
    // NVIDIA's own copies of these are loaded only under another file name, such as `libcudart-4f2a1b.so.12`.
    Family{"cu", " cuda cudart cublas cublasLt curand ", true},
    Family{"nvJitLink", " nvJitLink "},
    Family{"cudnn", " cudnn cudnn_adv cudnn_cnn cudnn_graph cudnn_ops "},
    Family{"cudss", " cudss "},
    Family{"cufft", " cufft cufftMp "},
    Family{"cuFile", " cufile "},
    Family{"cusolver", " cusolver cusolverMg cusolverMp "},
    Family{"cusparse", " cusparse cusparseLt "},
    Family{"custatevec", " custatevec "},
    Family{"cutensor", " cutensor cutensorMg cutensornet "},
    Family{"cuvid", " nvcuvid "},
    Family{"fftw", " cufftw "},
    Family{"nccl", " nccl "},
    Family{"npp", " nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps "},
    Family{"nvcomp", " nvcomp "},
    Family{"nvjpeg", " nvjpeg nvjpeg2k "},
    Family{"nvshmem", " nvshmem_host "},
};

struct Soname {
  std::string stem, major_version;
};

/// `libcudart-4f2a1b.so.12.4` has the stem `cudart` and the major version `12`.
Soname parse_soname(std::string_view soname) {
  const std::size_t suffix = soname.find(".so.");
  if (!soname.starts_with("lib") || suffix == std::string_view::npos) return {};
  const std::string_view version = soname.substr(suffix + 4);
  return {std::string(soname.substr(3, soname.find_first_of("-.") - 3)),
          std::string(version.substr(0, version.find('.')))};
}

/// nvJitLink's header turns `nvJitLinkCreate` into `__nvJitLinkCreate_13_0`.
std::string_view documented_name(std::string_view name) {
  return name.starts_with("__nvJitLink") ? name.substr(2, name.find('_', 2) - 2) : name;
}

struct Replacement {
  const Elf64_Sym* symbol;
  LazyFunction* function;
};

std::vector<Replacement> replacements_in(const LoadedObject& object, const SymbolTable& exports, const Soname& soname) {
  const std::string word = ' ' + soname.stem + ' ';
  const auto* const family = std::ranges::find_if(
      families, [&](const Family& family) { return std::strstr(family.libraries, word.c_str()) != nullptr; });
  const bool is_nvrtc = soname.stem == "nvrtc";
  if (family == families.end() && !is_nvrtc) return {};

  std::vector<Replacement> replacements;
  for (const Elf64_Sym& symbol : exports.symbols) {
    if (!defines_function(symbol)) continue;
    const std::string_view name = documented_name(exports.name_of(symbol));
    if (is_nvrtc) {
      if (LazyFunction* const function = nvrtc_replacement(object, name)) replacements.push_back({&symbol, function});
    } else if ((name.starts_with(family->prefix) || name.starts_with("__cuda")) && name != "nvJitLinkVersion") {
      const std::string library =
          family->has_stand_ins ? "lib" + soname.stem + ".so." + soname.major_version : runtime_library;
      replacements.push_back({&symbol, &stand_in_function(library, name)});
    }
  }
  return replacements;
}

void rebind(const LoadedObject& object, const SymbolTable& exports, const std::vector<Replacement>& replacements) {
  if (replacements.empty()) return;

  const std::size_t size = replacements.size() * jump_size;
  void* const jumps = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (jumps == MAP_FAILED) fail("replace NVIDIA's functions", std::strerror(errno));
  const LoadedObject::Writable table(object, exports.address);
  for (auto* jump = static_cast<std::byte*>(jumps); const auto& [symbol, function] : replacements) {
    write_jump(jump, *function);
    object.rebind(exports, *symbol, jump);
    jump += jump_size;
  }
  if (mprotect(jumps, size, PROT_READ | PROT_EXEC) != 0) fail("replace NVIDIA's functions", std::strerror(errno));
}

}  // namespace

void rebind_stand_in(const LoadedObject& stand_in) {
  const SymbolTable exports = stand_in.file.dynamic_symbols();
  std::vector<Replacement> replacements;
  for (const Elf64_Sym& symbol : exports.symbols) {
    const bool is_placeholder = defines_function(symbol) && ELF64_ST_BIND(symbol.st_info) == STB_WEAK;
    if (is_placeholder) replacements.push_back({&symbol, &stand_in_function(runtime_library, exports.name_of(symbol))});
  }
  rebind(stand_in, exports, replacements);
}

void rebind_nvidias_library(const LoadedObject& object) {
  const SymbolTable exports = object.file.dynamic_symbols();
  rebind(object, exports, replacements_in(object, exports, parse_soname(object.file.dynamic_text(DT_SONAME))));
}

}  // namespace warpsim::loader
