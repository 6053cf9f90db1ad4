#include "frontend/data/buffer.h"

#include <fmt/core.h>
#include <unistd.h>

#include <numeric>

#include "frontend/data/elements.h"
#include "frontend/support/text.h"
#include "sim/limits.h"

namespace warpsim::data {
namespace {

isa::InputError no_memory_for(std::uint64_t bytes) {
  return isa::InputError(fmt::format("there is no memory for its {}", support::counted(bytes, "byte")));
}

}  // namespace

std::uint64_t Buffer::count() const {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies<>());
}

std::string Buffer::description() const {
  std::vector<std::string> lengths(shape.size());
  std::ranges::transform(shape, lengths.begin(), [](std::uint64_t length) { return std::to_string(length); });
  return fmt::format("{}[{}]", element_type_name(type), support::join(lengths, ","));
}

std::span<const std::byte> Buffer::contents(const sim::Device& device) const {
  return bytes() == 0 ? std::span<const std::byte>() : device.read(address, bytes());
}

std::span<std::byte> Buffer::writable(sim::Device& device) const {
  // Pages are granted when first written, so without this the system would end the process halfway through.
  const std::uint64_t memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (bytes() > memory) throw no_memory_for(bytes());
  return bytes() == 0 ? std::span<std::byte>() : device.writable(address, bytes());
}

std::uint64_t checked_bytes(isa::Type type, const std::vector<std::uint64_t>& shape) {
  std::uint64_t bytes = isa::bytes_of(type);
  for (const std::uint64_t length : shape) {
    if (__builtin_mul_overflow(bytes, length, &bytes) || bytes > sim::limits::allocation_bytes) {
      throw isa::InputError(fmt::format("a buffer may have {} GiB at most", sim::limits::allocation_bytes >> 30));
    }
  }
  return bytes;
}

Buffer allocate_buffer(sim::Device& device, std::string name, isa::Type type, std::vector<std::uint64_t> shape) {
  const std::uint64_t bytes = checked_bytes(type, shape);
  try {
    const sim::Address address = device.allocate(bytes, name, isa::bytes_of(type));
    return {std::move(name), type, std::move(shape), address};
  } catch (const std::bad_alloc&) {
    throw no_memory_for(bytes);
  }
}

}  // namespace warpsim::data
