#include "frontend/host/loader/elf_file.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace warpsim::loader {
namespace {

std::span<std::byte> map_file(const char* path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  struct stat status {};
  void* const start =
      fstat(file, &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  if (start == MAP_FAILED) return {};
  return {static_cast<std::byte*>(start), static_cast<std::size_t>(status.st_size)};
}

std::string_view string_at(std::string_view strings, std::size_t offset) {
  if (offset >= strings.size()) return {};
  return {&strings[offset], strnlen(&strings[offset], strings.size() - offset)};
}

}  // namespace

bool defines_function(const Elf64_Sym& symbol) {
  return ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF;
}

std::string_view SymbolTable::name_of(const Elf64_Sym& symbol) const { return string_at(names, symbol.st_name); }

const Elf64_Sym* SymbolTable::function(std::string_view name) const {
  const auto found = std::ranges::find_if(
      symbols, [&](const Elf64_Sym& symbol) { return defines_function(symbol) && name_of(symbol) == name; });
  return found == symbols.end() ? nullptr : &*found;
}

bool SymbolTable::mentions(std::string_view name) const {
  return !names.empty() && memmem(names.data(), names.size(), name.data(), name.size()) != nullptr;
}

template <class T>
std::span<const T> ElfFile::array_at(std::size_t offset, std::size_t count) const {
  if (offset > bytes_.size() || offset % alignof(T) != 0 || count > (bytes_.size() - offset) / sizeof(T)) return {};
  return {reinterpret_cast<const T*>(bytes_.data() + offset), count};
}

template <class T>
std::span<const T> ElfFile::contents_of(const Elf64_Shdr& section) const {
  return array_at<T>(section.sh_offset, section.sh_size / sizeof(T));
}

ElfFile::ElfFile(const char* path) : bytes_(map_file(path)) {
  for (const Elf64_Ehdr& header : array_at<Elf64_Ehdr>(0, 1)) {
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) return;
    segments_ = array_at<Elf64_Phdr>(header.e_phoff, header.e_phnum);
    sections_ = array_at<Elf64_Shdr>(header.e_shoff, header.e_shnum);
  }
}

ElfFile::~ElfFile() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

const Elf64_Shdr* ElfFile::section_of(Elf64_Word type) const {
  const auto found = std::ranges::find(sections_, type, &Elf64_Shdr::sh_type);
  return found == sections_.end() ? nullptr : &*found;
}

std::string_view ElfFile::strings_of(const Elf64_Shdr& section) const {
  if (section.sh_link >= sections_.size()) return {};
  const std::span<const char> text = contents_of<char>(sections_[section.sh_link]);
  return {text.data(), text.size()};
}

SymbolTable ElfFile::table_of(Elf64_Word type) const {
  const Elf64_Shdr* const section = section_of(type);
  if (section == nullptr) return {};
  return {contents_of<Elf64_Sym>(*section), strings_of(*section), section->sh_addr};
}

std::string_view ElfFile::dynamic_text(Elf64_Sxword tag) const {
  const Elf64_Shdr* const section = section_of(SHT_DYNAMIC);
  if (section == nullptr) return {};
  for (const Elf64_Dyn& entry : contents_of<Elf64_Dyn>(*section)) {
    if (entry.d_tag == tag) return string_at(strings_of(*section), entry.d_un.d_val);
  }
  return {};
}

const char* file_of(const char* loaded_name) {
  if (*loaded_name != '\0') return loaded_name;
  // After `ld.so PROGRAM`, the kernel knows only of the dynamic linker.
  return getauxval(AT_BASE) == 0 ? reinterpret_cast<const char*>(getauxval(AT_EXECFN)) : "/proc/self/exe";
}

}  // namespace warpsim::loader
