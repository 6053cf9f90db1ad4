#include "frontend/host/loader/audit/restart.h"

#include <sys/auxv.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

namespace warpsim::loader {
namespace {

constexpr std::string_view tunable = "glibc.rtld.optional_static_tls=";
/// What fits beside the tunable's share, which is 512 bytes by default, with room left for a later dlopen.
constexpr std::size_t default_reserve = 512, always_reserved = 512;

std::string resolved(const char* path) {
  std::array<char, PATH_MAX> text{};
  return realpath(path, text.data()) == nullptr ? "" : text.data();
}

void restart(char** arguments) {
  // A process is named after the path that started it, so that is kept, unless it is a script's.
  const auto* const started = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  const std::string program = program_path();
  execv(resolved(started) == program ? started : program.c_str(), arguments);
}

}  // namespace

std::string program_path() {
  std::array<char, PATH_MAX> text{};
  return readlink("/proc/self/exe", text.data(), text.size() - 1) < 0 ? "" : text.data();
}

void reserve_thread_storage(const ElfFile& library, char** arguments) {
  static std::size_t needed = 0;
  for (const Elf64_Phdr& segment : library.segments()) {
    if (segment.p_type == PT_TLS) needed += segment.p_memsz + segment.p_align;
  }
  const char* const variable = std::getenv("GLIBC_TUNABLES");
  const std::string tunables = variable == nullptr ? "" : variable;
  const std::size_t setting = tunables.rfind(tunable);
  const std::size_t reserve =
      setting == std::string::npos ? default_reserve : std::strtoul(&tunables[setting + tunable.size()], nullptr, 0);
  // `ld.so PROGRAM`, which is also how ldd works, cannot be repeated: its own arguments are gone.
  if (needed <= reserve + always_reserved || getauxval(AT_BASE) == 0) return;

  // The margin is for the libraries that are still to come.
  const std::string larger = std::string(tunable) + std::to_string(needed + 2048);
  setenv("GLIBC_TUNABLES", (tunables.empty() ? larger : tunables + ':' + larger).c_str(), 1);
  restart(arguments);
}

}  // namespace warpsim::loader
