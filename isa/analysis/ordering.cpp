#include "isa/analysis/ordering.h"

namespace warpsim::isa {
namespace {

// A proxy fence orders two ways of reaching one memory, and no thread with another.
bool is_memory_fence(const Instruction& instruction) {
  return instruction.category() == Category::fence && !instruction.has(Modifier::proxy);
}

}  // namespace

bool is_data_access(const Instruction& instruction) {
  const Category category = instruction.category();
  const Space space = instruction.space();
  return (category == Category::load || category == Category::store || category == Category::atomic) &&
         (space == Space::generic || space == Space::global || space == Space::shared);
}

bool is_strong(const Instruction& instruction) {
  return is_data_access(instruction) &&
         (instruction.category() == Category::atomic || instruction.has(Modifier::volatile_) ||
          instruction.has(Modifier::relaxed) || releases(instruction) || acquires(instruction));
}

bool is_compare_and_swap(const Instruction& instruction) {
  return instruction.category() == Category::atomic && instruction.has(Modifier::cas);
}

bool releases(const Instruction& instruction) {
  if (is_memory_fence(instruction)) return !instruction.has(Modifier::acquire);
  return is_data_access(instruction) && (instruction.has(Modifier::release) || instruction.has(Modifier::acq_rel));
}

bool acquires(const Instruction& instruction) {
  if (is_memory_fence(instruction)) return !instruction.has(Modifier::release);
  return is_data_access(instruction) && (instruction.has(Modifier::acquire) || instruction.has(Modifier::acq_rel));
}

bool has_block_scope(const Instruction& instruction) { return instruction.scope() == Scope::block; }

}  // namespace warpsim::isa
