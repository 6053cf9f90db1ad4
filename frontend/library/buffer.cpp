#include "warpsim/buffer.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/support/text.h"

namespace warpsim::detail {

void Memory::write(std::span<const std::byte> bytes, std::size_t first) const {
  const std::size_t given = bytes.size() / element_bytes;
  if (first > count || given > count - first) {
    throw isa::InputError(fmt::format("`{}` has {}, so {} from element {} on do not fit", name,
                                      support::counted(count, "element"), given, first));
  }
  device->write(address + first * element_bytes, bytes);
}

void Memory::fill(std::span<const std::byte> element) const {
  const std::span<std::byte> bytes = device->writable(address, count * element_bytes);
  for (auto at = bytes.begin(); at != bytes.end();) at = std::ranges::copy(element, at).out;
}

std::span<const std::byte> Memory::read() const { return device->read(address, count * element_bytes); }

}  // namespace warpsim::detail
