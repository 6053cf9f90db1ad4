#include "frontend/host/loader/audit/static_libraries.h"

#include <map>
#include <vector>

#include "frontend/host/loader/audit/stand_ins.h"
#include "stand_in_names.h"

namespace warpsim::loader {
namespace {

using Functions = std::map<std::string_view, const Elf64_Sym*>;

struct StaticLibrary {
  std::string_view mark;   ///< A function that is linked in whenever any is used.
  std::string_view names;  ///< Each is followed by a space. Users give their own functions names like `cudaCheck`.
  std::string_view stand_in;
};

/// The static runtime is linked whole, and each major version has dropped a function of the one before.
std::string_view runtime_of(const Functions& functions) {
  if (functions.contains("cudaBindTexture")) return "libcudart.so.11";
  return functions.contains("cudaGetDeviceProperties_v2") ? "libcudart.so.12" : "libcudart.so.13";
}

Functions cuda_functions(const SymbolTable& table) {
  Functions functions;
  for (const Elf64_Sym& symbol : table.symbols) {
    if (!defines_function(symbol)) continue;
    const std::string_view name = table.name_of(symbol);
    // Global symbols come last, so one of them wins over a user's static function of the same name.
    if (name.starts_with("cu") || name.starts_with("__cuda")) functions.insert_or_assign(name, &symbol);
  }
  return functions;
}

void patch(const LoadedObject& object, const Functions& functions, const StaticLibrary& library) {
  const auto mark = functions.find(library.mark);
  if (mark == functions.end()) return;
  std::vector<Patch> patches;
  for (std::string_view rest = library.names; !rest.empty(); rest.remove_prefix(rest.find(' ') + 1)) {
    const auto found = functions.find(rest.substr(0, rest.find(' ')));
    if (found == functions.end()) continue;
    const auto& [name, symbol] = *found;
    patches.push_back({{object.at(symbol->st_value), symbol->st_size}, &stand_in_function(library.stand_in, name)});
  }
  const LoadedObject::Writable code(object, mark->second->st_value);
  overwrite(patches);
}

}  // namespace

void patch_static_libraries(const LoadedObject& object) {
  const SymbolTable table = object.file.all_symbols();
  // Each of the libraries defines it or calls it.
  if (!table.mentions("__cudaRegisterFatBinary")) return;
  const Functions functions = cuda_functions(table);
  for (const StaticLibrary& library : {
           StaticLibrary{"__cudaRegisterFatBinary", cudart_names, runtime_of(functions)},
           StaticLibrary{"cublasCreate_v2", cublas_names, "libcublas.so.13"},
           StaticLibrary{"cublasLtCreate", cublasLt_names, "libcublasLt.so.13"},
           StaticLibrary{"curandCreateGenerator", curand_names, "libcurand.so.10"},
       }) {
    patch(object, functions, library);
  }
}

}  // namespace warpsim::loader
