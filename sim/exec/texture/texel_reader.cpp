#include "sim/exec/texture/texel_reader.h"

#include "sim/exec/memory/access.h"
#include "sim/exec/texture/values.h"

namespace warpsim::sim::texture {
namespace {

template <class T>
void gather_as(Words& words, const std::byte* bytes, const Lanes<std::uint64_t>& offsets, ChunkMask lanes) {
  for_each_lane(lanes, [&](std::size_t lane) {
    T element;
    std::memcpy(&element, bytes + offsets[lane], sizeof element);
    words[lane] = to_word(element);
  });
}

void gather(Words& words, const TexelFormat& format, const std::byte* bytes, const Lanes<std::uint64_t>& offsets,
            ChunkMask lanes) {
  const bool is_signed = format.number == TexelFormat::Number::signed_integer;
  if (format.channel_bytes == 4) return gather_as<std::uint32_t>(words, bytes, offsets, lanes);
  if (format.channel_bytes == 2 && is_signed) return gather_as<std::int16_t>(words, bytes, offsets, lanes);
  if (format.channel_bytes == 2) return gather_as<std::uint16_t>(words, bytes, offsets, lanes);
  if (is_signed) return gather_as<std::int8_t>(words, bytes, offsets, lanes);
  gather_as<std::uint8_t>(words, bytes, offsets, lanes);
}

}  // namespace

void TexelReader::read(Tap& tap, const Image& image, const Sampler& sampler, ChannelRange channels, unsigned chunk,
                       ChunkMask lanes) {
  const TexelFormat& format = image.format;
  const ChunkMask inside =
      lanes & lanes_where([&](unsigned lane) { return (tap.x[lane] | tap.y[lane] | tap.z[lane]) >= 0; });
  for (unsigned channel = channels.first; channel < channels.first + channels.count && inside != whole_chunk;
       ++channel) {
    const std::uint32_t border = inside != lanes ? border_bits(format, sampler, channel) : 0;
    tap.channels[channel] = by_lane([&](unsigned lane) { return border & lane_fill(lanes, lane); });
  }
  if (inside == 0) return;

  const Image::Level& level = image.levels[tap.level];
  const Located start = block_.memory.locate(isa::Space::global, level.texels);
  const std::uint32_t rows = image.size_at(tap.level, 1), texel_bytes = format.bytes();
  const Offsets offsets = by_lane([&](unsigned lane) {
    const std::uint32_t row = static_cast<std::uint32_t>(tap.z[lane]) * rows + tap.y[lane], column = tap.x[lane];
    return start.offset + std::uint64_t{row} * level.pitch + std::uint64_t{column} * texel_bytes;
  });
  const Region* const region = start.region;
  const bool is_usable = region != nullptr && !region->allocation->freed && region->size >= texel_bytes &&
                         (level.texels | level.pitch) % format.channel_bytes == 0;
  const std::uint64_t last = is_usable ? region->size - texel_bytes : 0;
  const ChunkMask faulty =
      is_usable ? inside & lanes_where([&](unsigned lane) { return offsets[lane] > last; }) : inside;
  if (faulty != 0) [[unlikely]] {
    const unsigned lane = std::countr_zero(faulty);
    return stop_at_fault(level.texels - start.offset + offsets[lane], format, chunk * chunk_lanes + lane);
  }

  announce(*region, offsets, format, channels, chunk, inside);
  for (unsigned channel = channels.first; channel < channels.first + channels.count; ++channel)
    gather(tap.channels[channel], format, region->bytes + channel * format.channel_bytes, offsets, inside);
}

void TexelReader::stop_at_fault(Address texel, const TexelFormat& format, unsigned thread) const {
  for (unsigned channel = 0; channel < format.channels; ++channel)
    locate_checked(step_, thread, block_, isa::Space::global, texel + channel * format.channel_bytes,
                   format.channel_bytes);
  // The texel lies so far beyond its own allocation that it is in another.
  Finding fault = block_.finding(FindingKind::out_of_bounds, Cause::wild_address, {block_.site(step_, thread)});
  fault.number = texel;
  block_.stop(std::move(fault));
}

void TexelReader::announce(const Region& region, const Offsets& offsets, const TexelFormat& format,
                           ChannelRange channels, unsigned chunk, ChunkMask lanes) {
  // An access is aligned to its size, so three channels are three accesses. Its offsets have 32 bits.
  const unsigned at_once = std::has_single_bit(channels.count) ? channels.count : 1;
  constexpr std::uint64_t reach = std::uint64_t{1} << 30;
  write_lanes(&offsets_by_thread_[chunk * chunk_lanes], whole_chunk,
              [&](unsigned lane) { return static_cast<std::int32_t>(offsets[lane] % reach); });
  AccessForm form = step_.access;
  form.element_bytes = format.channel_bytes;
  form.elements = at_once;
  const auto origin_of = [&](unsigned lane) { return offsets[lane] - offsets[lane] % reach; };
  for_each_group(lanes, origin_of, [&](ChunkMask group, unsigned leader) {
    ThreadSet threads;
    threads.put(chunk, group);
    for (unsigned done = 0; done < channels.count; done += at_once) {
      form.first_result = channels.first_result + done;
      Access access(step_, form, region, threads, origin_of(leader) + (channels.first + done) * format.channel_bytes,
                    offsets_by_thread_.data());
      access.idle_offsets_valid = false;
      block_.pending_sums.before(access);
      block_.consult(&Monitor::before_access, access);
    }
  });
}

}  // namespace warpsim::sim::texture
