#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "sim/block/block.h"

namespace warpsim::sim {

/// The bits of one thread's value that belong to the head of a NaN which this block has made. See Floats.
struct NanMark {
  std::uint64_t bits = 0;
  std::uint32_t origin = 0;  ///< Into NanOrigins. Where two NaNs share a register, it is that of one of them.

  bool covers(std::uint64_t head) const { return (bits & head) == head; }
  void absorb(NanMark other) {
    if (bits == 0) origin = other.origin;
    bits |= other.bits;
  }
};

/// The marks of a block's registers. Those that a step gives take effect when it ends, since it may read what it
/// writes.
class RegisterMarks {
 public:
  explicit RegisterMarks(const Program& program) : program_(program) {}

  void clear();
  bool may_be_marked(Value value) const { return value < by_value_.size() && !by_value_[value].empty(); }
  bool any_marked(const Values& values) const;
  NanMark of(Value value, unsigned thread) const { return may_be_marked(value) ? by_value_[value][thread] : NanMark{}; }

  void give(Value result, unsigned thread, NanMark mark);
  /// The step's results lose their marks, and get those that were given.
  void end_step(const Step& step, const ThreadSet& threads);

 private:
  struct Given {
    Value value;
    unsigned thread;
    NanMark mark;
  };

  const Program& program_;
  std::vector<std::vector<NanMark>> by_value_;  // And by thread.
  std::vector<Given> given_;
};

/// The marks of memory, by the host's address. Each function takes up to 8 bytes, at a multiple of their number.
class MemoryMarks {
 public:
  void clear() { words_.clear(); }
  bool empty() const { return words_.empty(); }
  NanMark read(const std::byte* at, unsigned bytes) const;
  void write(const std::byte* at, unsigned bytes, NanMark mark);

 private:
  using Origins = std::array<std::uint32_t, 8>;
  struct Word {
    std::uint64_t bits = 0;
    Origins origins{};  // By byte.
  };

  std::unordered_map<std::uintptr_t, Word> words_;
};

}  // namespace warpsim::sim
