#include "frontend/trace/lanes.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "frontend/data/half.h"
#include "frontend/support/text.h"

namespace warpsim::trace {

std::uint64_t truncated(std::uint64_t bits, isa::Type type) {
  const unsigned unused = 64 - isa::bits_of(type);
  return bits << unused >> unused;
}

std::int64_t sign_extended(std::uint64_t bits, isa::Type type) {
  const unsigned unused = 64 - isa::bits_of(type);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

std::string format_value(std::uint64_t bits, isa::Type type) {
  bits = truncated(bits, type);
  switch (type) {
    case isa::Type::f16:
      return fmt::format("{}", data::Half::from_bits(bits).value());
    case isa::Type::bf16:
      return format_value(bits << 16, isa::Type::f32);
    case isa::Type::tf32:
    case isa::Type::f32:
      return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case isa::Type::f64:
      return fmt::format("{}", std::bit_cast<double>(bits));
    case isa::Type::f16x2:
    case isa::Type::bf16x2:
      return fmt::format("{:#010x}", bits);
    default:
      break;
  }
  const std::int64_t value = sign_extended(bits, type);
  constexpr std::int64_t address_like = std::int64_t{1} << 40;
  if (isa::is_signed(type) && value < address_like && value > -address_like) return std::to_string(value);
  return bits < address_like ? std::to_string(bits) : fmt::format("{:#x}", bits);
}

std::string summarise_values(const LaneBits& bits, sim::LaneMask lanes, isa::Type type) {
  constexpr unsigned most_shown = 4;
  const std::uint64_t first = bits[*lanes_of(lanes)];
  bool uniform = true;
  for (const unsigned lane : lanes_of(lanes)) uniform = uniform && bits[lane] == first;
  if (uniform) return format_value(first, type);
  std::vector<std::string> shown;
  for (const unsigned lane : lanes_of(lanes)) {
    shown.push_back(shown.size() < most_shown ? format_value(bits[lane], type) : "...");
    if (shown.size() > most_shown) break;
  }
  return "{" + support::join(shown, ", ") + "}";
}

std::string draw_lanes(sim::LaneMask active, sim::LaneMask executed, unsigned warp_size) {
  std::string picture(warp_size, '.');
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if (has_lane(active, lane)) picture[lane] = has_lane(executed, lane) ? '#' : '-';
  }
  return picture;
}

std::string element_at(const Access& access, unsigned lane) {
  const std::uint64_t offset = access.offsets[lane], inside = offset % access.element_bytes;
  if (access.name.empty()) return fmt::format("{:#x}", access.base + offset);
  if (access.layout != nullptr) return access.layout->name_part(access.name, offset, access.bytes);
  const std::string element = fmt::format("{}[{}]", access.name, offset / access.element_bytes);
  return inside == 0 ? element : fmt::format("{}+{}", element, inside);
}

std::string summarise_access(const Access& access, sim::LaneMask lanes) {
  unsigned lowest = *lanes_of(lanes), highest = lowest;
  for (const unsigned lane : lanes_of(lanes)) {
    if (access.offsets[lane] < access.offsets[lowest]) lowest = lane;
    if (access.offsets[lane] > access.offsets[highest]) highest = lane;
  }
  const std::string_view verb = access.action == sim::Action::reads    ? "reads"
                                : access.action == sim::Action::writes ? "writes"
                                                                       : "updates";
  std::string text = fmt::format("{} {} {}", verb, word_for(space_names, access.space), element_at(access, lowest));
  if (lowest != highest) text += " to " + element_at(access, highest);
  return text;
}

}  // namespace warpsim::trace
