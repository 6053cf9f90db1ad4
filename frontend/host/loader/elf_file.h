#pragma once

#include <elf.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace warpsim::loader {

struct SymbolTable {
  std::span<const Elf64_Sym> symbols;
  std::string_view names;
  Elf64_Addr address = 0;  ///< Of `symbols`, if the table is one that is loaded.

  std::string_view name_of(const Elf64_Sym& symbol) const;
  /// Null unless the file defines a function of that name.
  const Elf64_Sym* function(std::string_view name) const;
  /// A quick look, which may also find a part of a longer name.
  bool mentions(std::string_view name) const;
};

bool defines_function(const Elf64_Sym& symbol);

/// A program or shared library, mapped for reading. Whatever is missing or damaged in it reads as empty.
///
/// This is not libelf, because every process under `warpsim exec` would have to load that.
class ElfFile {
 public:
  explicit ElfFile(const char* path);
  ~ElfFile();
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  std::span<const Elf64_Phdr> segments() const { return segments_; }
  /// Every symbol, unless the file is stripped.
  SymbolTable all_symbols() const { return table_of(SHT_SYMTAB); }
  /// Those that the dynamic linker sees.
  SymbolTable dynamic_symbols() const { return table_of(SHT_DYNSYM); }
  /// The text of the first entry with that tag in the dynamic section, such as DT_SONAME.
  std::string_view dynamic_text(Elf64_Sxword tag) const;

 private:
  template <class T>
  std::span<const T> array_at(std::size_t offset, std::size_t count) const;
  template <class T>
  std::span<const T> contents_of(const Elf64_Shdr& section) const;
  const Elf64_Shdr* section_of(Elf64_Word type) const;
  std::string_view strings_of(const Elf64_Shdr& section) const;
  SymbolTable table_of(Elf64_Word type) const;

  std::span<std::byte> bytes_;
  std::span<const Elf64_Phdr> segments_;
  std::span<const Elf64_Shdr> sections_;
};

/// The file of an object that is loaded, given the dynamic linker's name for it. That is empty for the program itself.
const char* file_of(const char* loaded_name);

}  // namespace warpsim::loader
