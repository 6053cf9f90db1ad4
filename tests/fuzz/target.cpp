#include "fuzz/target.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace warpsim::fuzz {

void require(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "this does not hold: {}\n", what);
  std::abort();
}

MemoryFile::MemoryFile(std::string_view bytes) : descriptor_(memfd_create("input", MFD_CLOEXEC)) {
  require(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes), "a file can be made in memory");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

}  // namespace warpsim::fuzz
