#include "frontend/host/loader/audit/loaded_object.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace warpsim::loader {

void LoadedObject::rebind(const SymbolTable& exports, const Elf64_Sym& symbol, const void* code) const {
  auto* const loaded = reinterpret_cast<Elf64_Sym*>(at(exports.address));
  loaded[&symbol - exports.symbols.data()].st_value = reinterpret_cast<Elf64_Addr>(code) - base_;
}

LoadedObject::Writable::Writable(const LoadedObject& object, Elf64_Addr address) {
  for (const Elf64_Phdr& segment : object.file.segments()) {
    if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_memsz) continue;
    pages_ = {object.at(segment.p_vaddr - segment.p_vaddr % getpagesize()),
              object.at(segment.p_vaddr + segment.p_memsz)};
    protection_ =
        PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) | ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
  }
  if (mprotect(pages_.data(), pages_.size(), PROT_READ | PROT_WRITE) != 0)
    fail("patch NVIDIA's code", std::strerror(errno));
}

LoadedObject::Writable::~Writable() {
  if (mprotect(pages_.data(), pages_.size(), protection_) != 0) fail("patch NVIDIA's code", std::strerror(errno));
}

void fail(const char* action, const char* cause) {
  dprintf(STDERR_FILENO, "error: warpsim cannot %s in `%s`: %s\n", action, program_invocation_short_name, cause);
  _exit(2);
}

}  // namespace warpsim::loader
