#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace warpsim::test {

/// Runs PTX statements in one warp, and returns the register `%d` of each lane. `%lane` is the lane's number, `%memory`
/// points at 4 KiB of zeros in global memory, and `tile` is 4 KiB of shared memory.
std::vector<std::uint64_t> run_statements(const std::string& statements, unsigned result_bits);

/// An instruction with one destination, and the bits that it gives for the bits of its sources.
struct Example {
  std::string opcode;
  std::vector<std::uint64_t> sources;
  std::uint64_t result;
};

void check_examples(std::initializer_list<Example> examples);

}  // namespace warpsim::test
