#include "sim/block/stores.h"

#include <cstring>

namespace warpsim::sim {

std::array<std::byte, 64> stored_bytes(const Block& block, const Step& step, unsigned thread) {
  std::array<std::byte, 64> bytes{};
  for (unsigned element = 0; element < step.access.elements; ++element) {
    const std::uint64_t bits = block.source(step, AccessForm::first_data + element, thread);
    std::memcpy(&bytes[element * step.access.element_bytes], &bits, sizeof bits);
  }
  return bytes;
}

void store_early(const Block& block, const Access& access, unsigned first, unsigned count) {
  const AccessForm& form = access.form();
  if (form.action != Action::writes || form.strength != AccessForm::Strength::plain) return;
  const Slot data = access.step.in[AccessForm::first_data];
  const std::size_t bytes = form.bytes();
  if (form.elements == 1 && bytes >= 4 && data.step != 0) {
    std::memcpy(access.bytes(first), block.registers() + data.offset + first * bytes, count * bytes);
    return;
  }
  for (unsigned thread = first; thread < first + count; ++thread)
    std::memcpy(access.bytes(thread), stored_bytes(block, access.step, thread).data(), bytes);
}

}  // namespace warpsim::sim
