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

void store_early(const Block& block, const Access& access, unsigned first, unsigned count, bool are_consecutive) {
  const AccessForm& form = access.form();
  if (form.action != Action::writes || form.strength != AccessForm::Strength::plain ||
      form.role == AccessForm::Role::bulk)
    return;
  const auto store = [&]<class T>(T) {
    for (unsigned element = 0; element < form.elements; ++element) {
      const Slot data = access.step.in[AccessForm::first_data + element];
      // A value that all threads share has only the lanes of one chunk.
      const unsigned index_bits = data.step != 0 ? ~0U : chunk_lanes - 1;
      const auto* const words = reinterpret_cast<const WordFor<T>*>(block.registers() + data.offset);
      std::byte* const bytes = access.region.bytes + access.origin + element * sizeof(T);
      const std::int32_t* const offsets = access.offsets;
      for (unsigned thread = first; thread < first + count; ++thread)
        *reinterpret_cast<T*>(bytes + offsets[thread]) = static_cast<T>(words[thread & index_bits]);
    }
  };
  const Slot data = access.step.in[AccessForm::first_data];
  const std::size_t bytes = form.bytes();
  if (are_consecutive && form.elements == 1 && bytes >= 4 && data.step != 0) {
    std::memcpy(access.bytes(first), block.registers() + data.offset + first * bytes, count * bytes);
    return;
  }
  if (form.element_bytes == 1) store(std::uint8_t{});
  if (form.element_bytes == 2) store(std::uint16_t{});
  if (form.element_bytes == 4) store(std::uint32_t{});
  if (form.element_bytes == 8) store(std::uint64_t{});
}

}  // namespace warpsim::sim
