#pragma once

#include <string>

#include "frontend/host/loader/elf_file.h"

namespace warpsim::loader {

/// The file that this process runs, with links resolved.
std::string program_path();

/// With an auditor, glibc sizes each thread's static thread-local storage before it has seen the program's libraries,
/// and leaves them only a small reserve. That would stop ThreadSanitizer, jemalloc and rustc from loading. So this is
/// called for each library that a program starts with. If the reserve runs out, the program, none of whose code has
/// run yet, is started again with a larger one.
void reserve_thread_storage(const ElfFile& library, char** arguments);

}  // namespace warpsim::loader
