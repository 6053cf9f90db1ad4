// From coordinates to texels and their weights, in the fixed-point arithmetic that an H100 was measured to use.
#include "sim/exec/texture/taps.h"

#include <span>

#include "sim/exec/texture/cube.h"

namespace warpsim::sim::texture {
namespace {

using AddressMode = Sampler::AddressMode;
using Numbers = Lanes<std::int32_t>;

/// On one axis: the two texels between which each lane lies, and how far it is towards the second.
struct Span {
  std::array<Numbers, 2> texels;
  Numbers fractions;
};

/// One axis of one level.
struct Axis {
  std::uint32_t size;
  double precision;  ///< Of normalised coordinates; 0 if they count texels.
  AddressMode mode;
  bool has_edges;  ///< Otherwise texels beyond them are left as they are.
};

/// Normalised coordinates are cut to 21 bits after the point, or to more in a level with a long axis.
double precision_for(const Image& image, unsigned level) {
  std::uint64_t longest = std::max(image.size_at(level, 0), image.size_at(level, 1));
  if (image.shape == Image::Shape::volume) longest = 4 * std::max<std::uint64_t>(longest, image.size_at(level, 2));
  return longest <= 1 << 13 ? 0x1p21 : longest <= 1 << 16 ? 0x1p22 : 0x1p23;
}

Lanes<double> in_texels(const Lanes<float>& coordinates, const Axis& axis) {
  constexpr float beyond_fractions = 0x1p24F, beyond_offsets = 64;
  if (axis.precision == 0)
    return by_lane([&](unsigned lane) -> double { return tamed(coordinates[lane], beyond_fractions); });
  const double precision = axis.precision, texels_per_step = axis.size / precision;
  const bool repeats = axis.mode == AddressMode::wrap || axis.mode == AddressMode::mirror;
  const float limit = repeats ? beyond_fractions : beyond_offsets;
  const double period = repeats ? 2 : 0;  // That of the mirror.
  return by_lane([&](unsigned lane) {
    const double x = tamed(coordinates[lane], limit);
    return std::floor((x - period * std::floor(x / 2)) * precision) * texels_per_step;
  });
}

std::int32_t addressed(std::int32_t texel, std::int32_t size, AddressMode mode) {
  const auto modulo = [&](std::int64_t period) {
    return static_cast<std::int32_t>((texel % period + period) % period);
  };
  switch (mode) {
    case AddressMode::wrap:
      return modulo(size);
    case AddressMode::mirror: {
      const std::int32_t place = modulo(std::int64_t{2} * size);
      return place < size ? place : size - 1 - (place - size);
    }
    case AddressMode::border:
      return texel < size ? texel : -1;
    default:
      return std::clamp(texel, 0, size - 1);
  }
}

void apply_address_mode(Numbers& texels, std::uint32_t size, AddressMode mode) {
  const ChunkMask outside =
      lanes_where([&](unsigned lane) { return static_cast<std::uint32_t>(texels[lane]) >= size; });
  for (const unsigned lane : SetBits{outside}) texels[lane] = addressed(texels[lane], static_cast<int>(size), mode);
}

Span span_on(const Axis& axis, const Lanes<float>& coordinates, const Numbers& offsets, Filter filter) {
  const Lanes<double> places = in_texels(coordinates, axis);
  // Between centres, a place is rounded to the nearest 256th, ties up.
  const double shift = filter == Filter::nearest ? 0 : 0.5 / whole_weight - 0.5;
  const double steps = filter == Filter::nearest ? 0 : whole_weight;
  Span span;
  for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
    const double place = places[lane] + shift, texel = std::floor(place);
    span.fractions[lane] = static_cast<std::int32_t>((place - texel) * steps);
    span.texels[0][lane] = static_cast<std::int32_t>(texel) + offsets[lane];
    span.texels[1][lane] = span.texels[0][lane] + 1;
  }
  for (Numbers& texels : std::span(span.texels).first(filter == Filter::nearest ? 1 : 2)) {
    if (axis.has_edges) apply_address_mode(texels, axis.size, axis.mode);
  }
  // A place that is clamped lies at the centre of the last texel. That shows in how the weights are rounded.
  if (filter == Filter::linear && axis.mode == AddressMode::clamp) {
    for (unsigned lane = 0; lane < chunk_lanes; ++lane)
      span.fractions[lane] &= -static_cast<std::int32_t>(span.texels[0][lane] != span.texels[1][lane]);
  }
  return span;
}

std::int32_t part_of(std::int32_t weight, std::int32_t fraction) {
  return (weight * fraction + whole_weight / 2) >> fraction_bits;
}

/// Shares a slice's weight among the corners 00, 10, 01 and 11. These are not the exact products: each split is
/// rounded, and the other side gets the rest.
std::array<Numbers, 4> corner_weights(const Numbers& slice, const Numbers& across, const Numbers& down) {
  std::array<Numbers, 4> corners;
  for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
    const std::int32_t right = part_of(slice[lane], across[lane]), left = slice[lane] - right;
    corners[0][lane] = part_of(left, whole_weight - down[lane]);
    corners[2][lane] = left - corners[0][lane];
    corners[3][lane] = part_of(right, down[lane]);
    corners[1][lane] = right - corners[3][lane];
  }
  return corners;
}

}  // namespace

void add_taps(Taps& taps, const Image& image, const Sampler& sampler, Filter filter, unsigned level,
              const Position& position, const Numbers& share, ChunkMask lanes) {
  const bool is_cube = image.shape == Image::Shape::cube, is_normalised = sampler.normalised_coordinates || is_cube;
  const bool crosses_edges = is_cube && sampler.is_seamless && filter != Filter::nearest;
  const auto span = [&](unsigned index) {
    const AddressMode mode = sampler.address_modes[index];
    const bool clamps = (!is_normalised && mode != AddressMode::border) || (is_cube && sampler.is_seamless);
    const Axis axis{image.size_at(level, index), is_normalised ? precision_for(image, level) : 0,
                    clamps ? AddressMode::clamp : mode, !crosses_edges};
    return span_on(axis, position.coordinates[index], position.offsets[index], filter);
  };
  const Span across = span(0), down = span(1);
  const auto add_slice = [&](const Numbers& slice, const Numbers& weight) {
    const std::array<Numbers, 4> weights = corner_weights(weight, across.fractions, down.fractions);
    const std::size_t first = taps.size();
    for (unsigned corner = 0; corner < weights.size(); ++corner) {
      const bool has_weight = (lanes & lanes_where([&](unsigned lane) { return weights[corner][lane] != 0; })) != 0;
      if (!has_weight && filter != Filter::gather && !crosses_edges) continue;
      Tap& tap = taps.emplace_back();
      tap.level = level;
      tap.starts_slice = taps.size() == first + 1;
      tap.x = across.texels[corner % 2];
      tap.y = down.texels[corner / 2];
      tap.z = slice;
      tap.weights = filter == Filter::gather ? weight : weights[corner];
    }
  };
  if (image.shape != Image::Shape::volume) {
    add_slice(position.slice, share);
    if (crosses_edges) cross_edges(std::span<Tap, 4>(&taps[taps.size() - 4], 4), image.size_at(level, 0), lanes);
    return;
  }
  const Span deep = span(2);
  const Numbers near =
      by_lane([&](unsigned lane) { return part_of(share[lane], whole_weight - deep.fractions[lane]); });
  add_slice(deep.texels[0], near);
  add_slice(deep.texels[1], by_lane([&](unsigned lane) { return share[lane] - near[lane]; }));
}

}  // namespace warpsim::sim::texture
