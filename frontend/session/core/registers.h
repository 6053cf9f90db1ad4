#pragma once

#include <cstdint>
#include <string>

#include "isa/module.h"

namespace warpsim::session {

struct RegisterQuestion {
  std::string ptx, kernel, architecture;
  unsigned most_registers = 0;  ///< As `-maxrregcount`; 0 for no limit.
};

/// How many registers each thread of a kernel has on a GPU. PTX does not fix that, so ptxas is asked. Gives 0 if there
/// is none on the PATH, or if it does not take that PTX.
unsigned count_registers(const RegisterQuestion& question);

/// How many threads with that many registers each a multiprocessor holds, which is also the most for one block.
unsigned threads_that_fit(unsigned registers);

/// Blocks up to this size fit with any number of registers.
constexpr unsigned threads_that_always_fit = 256;

/// Why a block does not fit.
std::string register_shortage(unsigned registers, std::uint64_t block_threads);

}  // namespace warpsim::session
