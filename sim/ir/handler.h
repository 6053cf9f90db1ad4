#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/op.h"
#include "sim/ir/threads.h"

namespace warpsim::sim {

using isa::Modifier;
using isa::Op;

class Block;

/// Where a value lives in a block's register file: an array over threads of 32-bit or 64-bit words, or of bits for a
/// predicate. A value narrower than 32 bits is written extended as its type says, and read by truncation.
struct Slot {
  std::uint32_t offset = 0;
  std::uint32_t step = 0;  ///< Bytes from one chunk to the next; 0 for a value that all threads share.

  template <class Word>
  Word* in(std::byte* registers, unsigned chunk) const {
    return reinterpret_cast<Word*>(registers + offset + std::size_t{step} * chunk);
  }
};

/// What a handler needs of a decoded instruction. Operands are flattened, in written order.
struct Operands {
  const Slot* out = nullptr;
  const Slot* in = nullptr;
  std::uint32_t mode = 0;       ///< Modifiers that the handler is not specialised for.
  bool keep_idle_lanes = true;  ///< False where the results of idle lanes are dead, so that no blend is needed.
};

/// Runs one instruction for some threads of a block.
using Handler = void (*)(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block);

struct Binding {
  Handler handler = nullptr;
  std::uint32_t mode = 0;
};

}  // namespace warpsim::sim
