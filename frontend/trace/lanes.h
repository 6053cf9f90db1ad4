#pragma once

#include <cstdint>
#include <string>

#include "frontend/trace/event.h"
#include "sim/bits.h"

namespace warpsim::trace {

inline sim::SetBits<sim::LaneMask> lanes_of(sim::LaneMask mask) { return {mask}; }
inline sim::LaneMask lane_bit(unsigned lane) { return sim::LaneMask{1} << lane; }
inline bool has_lane(sim::LaneMask mask, unsigned lane) { return (mask >> lane & 1) != 0; }

/// Drops the bits that `type` does not have.
std::uint64_t truncated(std::uint64_t bits, isa::Type type);
std::int64_t sign_extended(std::uint64_t bits, isa::Type type);

/// A value as a person reads it. Addresses and packed types are in hexadecimal.
std::string format_value(std::uint64_t bits, isa::Type type);
/// One value if the lanes agree, else the first few.
std::string summarise_values(const LaneBits& bits, sim::LaneMask lanes, isa::Type type);

/// One character per lane, lane 0 first: `#` runs, `-` is on the path but its guard is false, `.` is elsewhere.
std::string draw_lanes(sim::LaneMask active, sim::LaneMask executed, unsigned warp_size);

/// `tile[17]`, or `tile[17]+2` inside an element.
std::string element_at(const Access& access, unsigned lane);
/// `reads shared tile[0] to tile[31]`
std::string summarise_access(const Access& access, sim::LaneMask lanes);

}  // namespace warpsim::trace
