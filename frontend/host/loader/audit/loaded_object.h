#pragma once

#include <link.h>

#include <cstddef>
#include <span>

#include "frontend/host/loader/elf_file.h"

namespace warpsim::loader {

/// A program or library that the dynamic linker has just mapped. None of its code has run, and nothing is bound to it.
class LoadedObject {
 public:
  explicit LoadedObject(const link_map& map) : file(file_of(map.l_name)), base_(map.l_addr) {}

  std::byte* at(Elf64_Addr address) const { return reinterpret_cast<std::byte*>(base_ + address); }
  /// Makes an exported symbol stand for other code, in all relocations and for `dlsym`. It needs a Writable table.
  void rebind(const SymbolTable& exports, const Elf64_Sym& symbol, const void* code) const;

  /// While it lives, the segment that holds an address may be written.
  class Writable {
   public:
    Writable(const LoadedObject& object, Elf64_Addr address);
    ~Writable();
    Writable(const Writable&) = delete;
    Writable& operator=(const Writable&) = delete;

   private:
    std::span<std::byte> pages_;
    int protection_ = 0;
  };

  const ElfFile file;

 private:
  Elf64_Addr base_;
};

/// For a failure of the system. It ends the process, whose kernels would otherwise go unchecked.
[[noreturn]] void fail(const char* action, const char* cause);

}  // namespace warpsim::loader
