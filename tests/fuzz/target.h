#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "isa/error.h"

// libFuzzer's interface. A target defines the first, and may define the second.
extern "C" {
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed);
std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);
}

namespace warpsim::fuzz {

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// False if `work` refuses its input. Any other exception ends the program, and so counts as a crash.
template <class Work>
bool accepts(Work&& work) {
  try {
    work();
    return true;
  } catch (const isa::InputError&) {
    return false;
  }
}

/// Ends the program with `what` unless the property holds.
void require(bool holds, std::string_view what);

/// A file in memory, for the readers that take a path.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes);
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace warpsim::fuzz
