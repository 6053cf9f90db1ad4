// libwarpsim_audit.so. LD_AUDIT puts it into every process under `warpsim exec`, and the dynamic linker tells it of
// each object that it looks for and maps; see rtld-audit(7). It is small, and loads the simulator only into a process
// that calls CUDA.
#include <link.h>

#include "frontend/host/loader/audit/nvcc.h"
#include "frontend/host/loader/audit/restart.h"
#include "frontend/host/loader/audit/shared_libraries.h"
#include "frontend/host/loader/audit/stand_ins.h"
#include "frontend/host/loader/audit/static_libraries.h"

using namespace warpsim::loader;

namespace {

char** program_arguments = nullptr;
bool is_starting = true;

[[gnu::constructor]] void start(int /*count*/, char** arguments) { program_arguments = arguments; }

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

unsigned la_version(unsigned /*version*/) { return LAV_CURRENT; }

// This comes before RPATH, and catches a dlopen by a whole path too.
char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned flag) {
  const char* const stand_in = flag == LA_SER_ORIG ? stand_in_for(name) : nullptr;
  return const_cast<char*>(stand_in != nullptr ? stand_in : name);
}

unsigned la_objopen(link_map* map, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  const std::string_view name = map->l_name;
  // The kernel's vDSO has no file.
  if (name.starts_with("linux-vdso.")) return 0;
  const LoadedObject object(*map);
  if (is_starting && !name.empty()) reserve_thread_storage(object.file, program_arguments);
  const std::string_view soname = object.file.dynamic_text(DT_SONAME);
  if (is_stand_in(soname) && object.file.dynamic_symbols().mentions("__warpsim")) {
    rebind_stand_in(object);
  } else if (soname != runtime_library) {
    patch_static_libraries(object);
    rebind_nvidias_library(object);
  }
  return 0;
}

// The cookie is the first object of a namespace. Another auditor's is ready before the program's.
void la_activity(uintptr_t* cookie, unsigned flag) {
  if (flag != LA_ACT_CONSISTENT || !is_starting || *reinterpret_cast<link_map*>(*cookie)->l_name != '\0') return;
  is_starting = false;
  add_nvcc_flags(program_arguments);
}
}
#pragma GCC visibility pop
