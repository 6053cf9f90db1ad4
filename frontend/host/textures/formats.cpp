#include "frontend/host/textures/formats.h"

#include <algorithm>
#include <bit>

#include "isa/error.h"

namespace warpsim::textures {
namespace {

using host::ArrayFormat;
using host::require;
using enum sim::TexelFormat::Number;

/// A type of channel, with each API's number for it.
struct Element {
  sim::TexelFormat::Number number;
  std::uint8_t bytes;
  bool is_normalised;
  /// A normalised type has three numbers in a row, for one, two and four channels.
  int kind, driver;

  int step_for(unsigned channels) const { return is_normalised ? std::countr_zero(channels) : 0; }
  ArrayFormat with(unsigned channels) const {
    return {{number, bytes, static_cast<std::uint8_t>(channels)}, is_normalised};
  }
};

/// The first eight are in the order of the formats of views.
constexpr std::array<Element, 12> element_types{{
    {unsigned_integer, 1, false, cudaChannelFormatKindUnsigned, 0x01},
    {signed_integer, 1, false, cudaChannelFormatKindSigned, 0x08},
    {unsigned_integer, 2, false, cudaChannelFormatKindUnsigned, 0x02},
    {signed_integer, 2, false, cudaChannelFormatKindSigned, 0x09},
    {unsigned_integer, 4, false, cudaChannelFormatKindUnsigned, 0x03},
    {signed_integer, 4, false, cudaChannelFormatKindSigned, 0x0a},
    {real, 2, false, cudaChannelFormatKindFloat, 0x10},
    {real, 4, false, cudaChannelFormatKindFloat, 0x20},
    {unsigned_integer, 1, true, cudaChannelFormatKindUnsignedNormalized8X1, 0xc0},
    {unsigned_integer, 2, true, cudaChannelFormatKindUnsignedNormalized16X1, 0xc3},
    {signed_integer, 1, true, cudaChannelFormatKindSignedNormalized8X1, 0xc6},
    {signed_integer, 2, true, cudaChannelFormatKindSignedNormalized16X1, 0xc9},
}};

const Element& element_of(const ArrayFormat& format) {
  return *std::ranges::find_if(element_types, [&](const Element& element) {
    return element.with(format.texel.channels).texel == format.texel && element.is_normalised == format.is_normalised;
  });
}

void require_channels(unsigned channels, host::Error error) {
  require(channels == 1 || channels == 2 || channels == 4, "a texel has one, two or four channels", error);
}

void refuse_packed_format_if(bool is_packed) {
  if (is_packed)
    throw isa::InputError("the program uses a block-compressed, video or 10-bit format, which is not supported");
}

}  // namespace

ArrayFormat format_of(const cudaChannelFormatDesc& description) {
  constexpr int last_kind = 31;
  constexpr host::Error error = host::Error::invalid_channel_descriptor;
  const auto [x, y, z, w, kind] = description;
  refuse_packed_format_if(kind == cudaChannelFormatKindNV12 ||
                          (kind > cudaChannelFormatKindSignedNormalized16X4 && kind <= last_kind));
  const unsigned channels = w != 0 ? 4 : z != 0 ? 3 : y != 0 ? 2 : 1;
  require_channels(channels, error);
  require(std::ranges::count(std::array{x, y, z, w}, x) == channels, "the channels differ in size", error);
  for (const Element& element : element_types) {
    if (element.kind + element.step_for(channels) == kind && 8 * element.bytes == x) return element.with(channels);
  }
  throw host::CallFailure{error, "channels of that kind do not have that size"};
}

ArrayFormat format_of(DriverFormat format) {
  constexpr int first_packed = 0x91, last_packed = 0xb5, ten_bits = 0x50;
  refuse_packed_format_if((format.element >= first_packed && format.element <= last_packed) ||
                          format.element == ten_bits);
  require_channels(format.channels, host::Error::invalid_value);
  for (const Element& element : element_types) {
    if (element.driver + element.step_for(format.channels) == format.element) return element.with(format.channels);
  }
  throw host::CallFailure{host::Error::invalid_value, "there is no such format, or not with so many channels"};
}

ArrayFormat format_of(cudaResourceViewFormat format) {
  constexpr int last_compressed = 0x22;
  require(format > cudaResViewFormatNone && format <= last_compressed, "the view has no format");
  refuse_packed_format_if(format > cudaResViewFormatFloat4);
  return element_types[(format - 1) / 3].with(1U << (format - 1) % 3);
}

cudaChannelFormatDesc description_of(const ArrayFormat& format) {
  const Element& element = element_of(format);
  const auto bits = [&](unsigned channel) { return channel < format.texel.channels ? 8 * element.bytes : 0; };
  return {bits(0), bits(1), bits(2), bits(3),
          static_cast<cudaChannelFormatKind>(element.kind + element.step_for(format.texel.channels))};
}

DriverFormat driver_format_of(const ArrayFormat& format) {
  const Element& element = element_of(format);
  return {element.driver + element.step_for(format.texel.channels), format.texel.channels};
}

}  // namespace warpsim::textures
