#include "sim/exec/texture/cube.h"

#include <utility>

namespace warpsim::sim::texture {
namespace {

struct SignedAxis {
  unsigned axis;
  float sign;
};

/// For each face, the three axes of `seen_from`.
constexpr std::array<std::array<SignedAxis, 3>, Image::cube_faces> frames{{
    {{{2, -1}, {1, -1}, {0, 1}}},
    {{{2, 1}, {1, -1}, {0, -1}}},
    {{{0, 1}, {2, 1}, {1, 1}}},
    {{{0, 1}, {2, -1}, {1, -1}}},
    {{{0, 1}, {1, -1}, {2, 1}}},
    {{{0, -1}, {1, -1}, {2, -1}}},
}};

/// Takes a texel just beyond one edge to the one that it touches on the next face.
void fold(std::int32_t& x, std::int32_t& y, std::int32_t& slice, std::int32_t size) {
  // In half texels from the cube's centre, the texel lies further out than its own face does.
  const unsigned face = slice % Image::cube_faces;
  const std::array own{2 * x + 1 - size, 2 * y + 1 - size, size};
  Vector direction;
  for (unsigned part = 0; part < 3; ++part)
    direction[frames[face][part].axis] = frames[face][part].sign * static_cast<float>(own[part]);
  const unsigned next = face_of(direction);
  const Vector there = seen_from(next, direction);
  const auto texel = [&](float place) { return std::min((static_cast<std::int32_t>(place) + size) / 2, size - 1); };
  x = texel(there[0]);
  y = texel(there[1]);
  slice += static_cast<std::int32_t>(next - face);
}

}  // namespace

unsigned face_of(const Vector& direction) {
  const auto length = [&](unsigned axis) { return std::isnan(direction[axis]) ? 0 : std::abs(direction[axis]); };
  const float x = length(0), y = length(1), z = length(2);
  const unsigned axis = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

Vector seen_from(unsigned face, const Vector& vector) {
  const auto part = [&](unsigned index) { return frames[face][index].sign * vector[frames[face][index].axis]; };
  return {part(0), part(1), part(2)};
}

void project_on_faces(Position& position, ChunkMask lanes) {
  auto& [x, y, z] = position.coordinates;
  for (const unsigned lane : SetBits{lanes}) {
    const Vector direction{x[lane], y[lane], z[lane]};
    const unsigned face = face_of(direction);
    const auto [across, down, out] = seen_from(face, direction);
    // Cut to as many bits as any normalised coordinate keeps, the sum fits a float without rounding.
    const auto on_face = [scale = 1 / out](float part) {
      return static_cast<float>(std::floor((tamed(part * scale, 1) + 1.0) * 0x1p22) * 0x1p-23);
    };
    x[lane] = on_face(across);
    y[lane] = on_face(down);
    position.slice[lane] = static_cast<std::int32_t>(position.slice[lane] * Image::cube_faces + face);
  }
}

void cross_edges(std::span<Tap, 4> taps, std::uint32_t size, ChunkMask lanes) {
  const auto is_beyond = [&](std::int32_t texel) { return static_cast<std::uint32_t>(texel) >= size; };
  const auto last = static_cast<std::int32_t>(size) - 1;
  for (const unsigned lane : SetBits{lanes}) {
    for (unsigned corner = 0; corner < taps.size(); ++corner) {
      std::int32_t &x = taps[corner].x[lane], &y = taps[corner].y[lane];
      if (is_beyond(x) != is_beyond(y)) fold(x, y, taps[corner].z[lane], last + 1);
      if (!is_beyond(x)) continue;
      // Only three texels meet at a corner of the cube. They share the weight of the fourth.
      const std::int32_t weight = std::exchange(taps[corner].weights[lane], 0), third = (weight + 1) / 3;
      taps[corner ^ 1].weights[lane] += third;
      taps[corner ^ 2].weights[lane] += third;
      taps[corner ^ 3].weights[lane] += weight - 2 * third;
      x = std::clamp(x, 0, last);
      y = std::clamp(y, 0, last);
    }
  }
}

}  // namespace warpsim::sim::texture
