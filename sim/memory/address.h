#pragma once

#include <cstdint>

#include "isa/type.h"
#include "sim/launch.h"
#include "sim/limits.h"

// Every variable and allocation lies alone in a wide window of addresses, so that an overrun never lands in a neighbour
// and the window's number finds it at once.
namespace warpsim::sim::address {

/// Global memory. Below the first window lie the host's own addresses, for mapped memory.
constexpr unsigned global_window_bits = 36;
constexpr Address first_global = Address{1} << 48;
static_assert(limits::allocation_bytes == Address{1} << (global_window_bits - 1));

/// Shared, local and constant memory, whose addresses fit 32 bits. Window 0 stays empty.
constexpr unsigned window_bits = 20;
constexpr Address window_size = Address{1} << window_bits;
constexpr unsigned most_windows = 4095;
constexpr Address of_window(std::uint64_t index) { return (index + 1) << window_bits; }
/// The window's index, or a huge one for window 0. Its last quarter counts as the bytes just before the next.
constexpr std::uint64_t window_of(Address address) { return ((address + window_size / 4) >> window_bits) - 1; }

/// Where a kernel reaches the other blocks of its cluster, a shared address has a block's rank in its top byte.
constexpr unsigned rank_shift = 24;
constexpr Address rank_bits = Address{0xff} << rank_shift;
constexpr unsigned rank_of(Address shared) { return (shared & rank_bits) >> rank_shift; }
constexpr Address with_rank(Address shared, unsigned rank) {
  return (shared & ~rank_bits) | (Address{rank} << rank_shift & rank_bits);
}

/// A matrix descriptor holds only so many bits of a shared address.
constexpr unsigned descriptor_bits = 18;

/// A local address also says which activation of a recursive function it belongs to.
constexpr unsigned activation_shift = 40;

/// The first constant window holds the kernel's parameters.
constexpr Address parameters = of_window(0);

/// What cvta adds to an address in `space`.
constexpr unsigned space_shift = 60;
constexpr Address generic_base(isa::Space space) {
  switch (space) {
    case isa::Space::shared:
      return Address{1} << space_shift;
    case isa::Space::local:
      return Address{2} << space_shift;
    case isa::Space::constant:
    case isa::Space::param:
      return Address{3} << space_shift;
    default:
      return 0;
  }
}

constexpr isa::Space space_of(Address generic) {
  switch (generic >> space_shift) {
    case 1:
      return isa::Space::shared;
    case 2:
      return isa::Space::local;
    case 3:
      return isa::Space::constant;
    default:
      return isa::Space::global;
  }
}

constexpr Address first_function = 0x7000'0000;
constexpr Address function_spacing = 16;
constexpr Address of_function(std::uint32_t index) { return first_function + function_spacing * index; }

}  // namespace warpsim::sim::address
