#pragma once

#include <string>

#include "sim/block/block.h"

namespace warpsim::sim {

/// Reads generic addresses for one thread's printf or assert. A faulty read stops the launch.
class ThreadReader {
 public:
  ThreadReader(const Step& step, Block& block, unsigned thread) : step_(step), block_(block), thread_(thread) {}

  std::uint64_t bits(Address at, unsigned bytes) const;
  std::string text(Address at, std::size_t most_bytes = std::string::npos) const;

 private:
  const Step& step_;
  Block& block_;
  unsigned thread_;
};

struct Printed {
  std::string text;
  unsigned arguments = 0;
  std::string lacking;  ///< The first thing in the call that a GPU does not support. The text has it as C would.
};

/// Warns of what the call has and a GPU lacks, if anything.
void report_format(const Printed& printed, const Step& step, Block& block, unsigned thread);

/// Formats as CUDA's vprintf does, from arguments that are packed at their natural alignments.
Printed format_printf(const ThreadReader& reader, Address format, Address arguments);

}  // namespace warpsim::sim
