// Stands in for libFuzzer: gives a target each file of the folder that is named last, and a few mutants of it.

#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "fuzz/target.h"

#pragma weak LLVMFuzzerCustomMutator

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t /*capacity*/) {
  if (size != 0) ++data[size / 2];
  return size;
}

int main(int argc, char** argv) {
  constexpr unsigned mutants = 20;
  unsigned seeds = 0;
  for (const auto& entry : std::filesystem::directory_iterator(argv[argc - 1])) {
    std::ifstream file(entry.path(), std::ios::binary);
    std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    std::size_t size = bytes.size();
    bytes.resize(2 * size);
    for (unsigned turn = 0; turn <= mutants; ++turn) {
      LLVMFuzzerTestOneInput(bytes.data(), size);
      size = LLVMFuzzerCustomMutator != nullptr ? LLVMFuzzerCustomMutator(bytes.data(), size, bytes.size(), turn)
                                                : LLVMFuzzerMutate(bytes.data(), size, bytes.size());
    }
    ++seeds;
  }
  return seeds == 0 ? 1 : 0;
}
