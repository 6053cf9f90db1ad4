#include "frontend/host/order/system_calls.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace warpsim::host {
namespace {

BufferLender* buffer_lender = nullptr;

/// `call` returns how many units of `unit_bytes` it has moved.
template <class Call>
auto with_buffers(std::span<const iovec> buffers, bool is_written, std::size_t unit_bytes, const Call& call) {
  const auto start_of = [](const iovec& buffer) { return reinterpret_cast<std::uintptr_t>(buffer.iov_base); };
  std::vector<const iovec*> lent;
  for (const iovec& buffer : buffers) {
    if (buffer_lender->lend(start_of(buffer), buffer.iov_len)) lent.push_back(&buffer);
  }
  const auto result = call();
  const int error = errno;
  std::size_t moved = result > 0 ? result * unit_bytes : 0;
  for (const iovec& buffer : buffers) {
    const std::size_t used = std::min(moved, buffer.iov_len);
    moved -= used;
    if (std::ranges::count(lent, &buffer) != 0)
      buffer_lender->take_back(start_of(buffer), buffer.iov_len, used, is_written);
  }
  errno = error;
  return result;
}

/// The program's functions, by the wrapper that stands for each.
template <int Key>
void* original = nullptr;

// Whether a buffer is written shows in its type. The functions' further parameters are all words.
template <int Key, class Buffer, class... Rest>
ssize_t wrap_plain(int file, Buffer* buffer, std::size_t bytes, Rest... rest) {
  const auto function = reinterpret_cast<decltype(&wrap_plain<Key, Buffer, Rest...>)>(original<Key>);
  return with_buffers({{{const_cast<void*>(static_cast<const void*>(buffer)), bytes}}}, !std::is_const_v<Buffer>, 1,
                      [&] { return function(file, buffer, bytes, rest...); });
}

template <int Key, bool IsWritten, class... Rest>
ssize_t wrap_vector(int file, const iovec* buffers, int count, Rest... rest) {
  const auto function = reinterpret_cast<decltype(&wrap_vector<Key, IsWritten, Rest...>)>(original<Key>);
  return with_buffers({buffers, static_cast<std::size_t>(buffers == nullptr ? 0 : std::max(count, 0))}, IsWritten, 1,
                      [&] { return function(file, buffers, count, rest...); });
}

/// `Room` is the size of the buffer, which the checked forms take second.
template <int Key, class Buffer, class... Room>
struct StreamWrapper {
  static std::size_t call(Buffer* buffer, Room... room, std::size_t size, std::size_t count, std::FILE* file) {
    const auto function = reinterpret_cast<decltype(&call)>(original<Key>);
    return with_buffers({{{const_cast<void*>(static_cast<const void*>(buffer)), size * count}}},
                        !std::is_const_v<Buffer>, size, [&] { return function(buffer, room..., size, count, file); });
  }
};

template <int Key, class Function>
std::pair<std::string_view, void*> entry(const char* name, Function* wrapper) {
  original<Key> = dlsym(RTLD_DEFAULT, name);
  return {name, reinterpret_cast<void*>(wrapper)};
}

const std::map<std::string_view, void*>& wrappers() {
  using Word = std::uintptr_t;
#define WARPSIM_PLAIN(name, ...) entry<__LINE__>(name, wrap_plain<__LINE__, __VA_ARGS__>)
#define WARPSIM_VECTOR(name, ...) entry<__LINE__>(name, wrap_vector<__LINE__, __VA_ARGS__>)
#define WARPSIM_STREAM(name, ...) entry<__LINE__>(name, StreamWrapper<__LINE__, __VA_ARGS__>::call)
  // clang-format off
  static const std::map<std::string_view, void*> all{
      WARPSIM_PLAIN("read", void),
      WARPSIM_PLAIN("__read_chk", void, Word),
      WARPSIM_PLAIN("pread", void, Word),
      WARPSIM_PLAIN("pread64", void, Word),
      WARPSIM_PLAIN("recv", void, Word),
      WARPSIM_PLAIN("recvfrom", void, Word, Word, Word),
      WARPSIM_PLAIN("write", const void),
      WARPSIM_PLAIN("pwrite", const void, Word),
      WARPSIM_PLAIN("pwrite64", const void, Word),
      WARPSIM_PLAIN("send", const void, Word),
      WARPSIM_PLAIN("sendto", const void, Word, Word, Word),
      WARPSIM_VECTOR("readv", true),
      WARPSIM_VECTOR("preadv", true, Word),
      WARPSIM_VECTOR("writev", false),
      WARPSIM_VECTOR("pwritev", false, Word),
      WARPSIM_STREAM("fread", void),
      WARPSIM_STREAM("fread_unlocked", void),
      WARPSIM_STREAM("__fread_chk", void, Word),
      WARPSIM_STREAM("fwrite", const void),
      WARPSIM_STREAM("fwrite_unlocked", const void)};
  // clang-format on
  return all;
}

/// An executable or a library that is loaded.
class LoadedObject {
 public:
  explicit LoadedObject(const dl_phdr_info& info) : base_(info.dlpi_addr), segments_(info.dlpi_phdr, info.dlpi_phnum) {
    for (const ElfW(Phdr) & segment : segments_) {
      if (segment.p_type != PT_DYNAMIC) continue;
      for (const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(base_ + segment.p_vaddr); entry->d_tag != DT_NULL;
           ++entry)
        dynamic_[entry->d_tag] = entry->d_un.d_val;
    }
  }

  bool holds(const void* address, ElfW(Word) type = PT_LOAD) const {
    return std::ranges::any_of(segments_, [&](const ElfW(Phdr) & segment) {
      return segment.p_type == type &&
             reinterpret_cast<std::uintptr_t>(address) - base_ - segment.p_vaddr < segment.p_memsz;
    });
  }

  void wrap_imports() {
    const auto* const symbols = table<ElfW(Sym)>(DT_SYMTAB);
    for (const auto& [start, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
      for (const ElfW(Rela) & relocation : std::span(table<ElfW(Rela)>(start), dynamic_[size] / sizeof(ElfW(Rela)))) {
        const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
        if (symbol.st_name == 0 || symbol.st_shndx != SHN_UNDEF || !is_import(ELF64_R_TYPE(relocation.r_info)))
          continue;
        if (const auto wrapper = wrappers().find(table<char>(DT_STRTAB) + symbol.st_name); wrapper != wrappers().end())
          set_slot(reinterpret_cast<void**>(base_ + relocation.r_offset), wrapper->second);
      }
    }
  }

 private:
  static bool is_import(unsigned type) {
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT ||
           type == R_AARCH64_GLOB_DAT;
  }

  /// The loader has made most of these addresses absolute.
  template <class Entry>
  const Entry* table(ElfW(Sxword) tag) {
    return reinterpret_cast<const Entry*>(dynamic_[tag] < base_ ? base_ + dynamic_[tag] : dynamic_[tag]);
  }

  void set_slot(void** slot, void* function) const {
    const auto page_bytes = static_cast<std::uintptr_t>(getpagesize());
    auto* const page = reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(slot) / page_bytes * page_bytes);
    if (*slot == function || mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0) return;
    *slot = function;
    if (holds(page + page_bytes - 1, PT_GNU_RELRO)) mprotect(page, page_bytes, PROT_READ);
  }

  std::uintptr_t base_;
  std::span<const ElfW(Phdr)> segments_;
  std::map<ElfW(Sxword), std::uintptr_t> dynamic_;
};

}  // namespace

void wrap_system_calls(BufferLender& lender) {
  buffer_lender = &lender;
  static unsigned long long loads_seen = 0;
  unsigned long long loads = 0;
  const auto count_loads = [](dl_phdr_info* info, std::size_t, void* count) {
    *static_cast<unsigned long long*>(count) = info->dlpi_adds;
    return 1;
  };
  dl_iterate_phdr(count_loads, &loads);
  if (std::exchange(loads_seen, loads) == loads) return;
  wrappers();
  const auto wrap = [](dl_phdr_info* info, std::size_t, void*) {
    if (LoadedObject object(*info); !object.holds(&buffer_lender)) object.wrap_imports();
    return 0;
  };
  dl_iterate_phdr(wrap, nullptr);
}

}  // namespace warpsim::host
