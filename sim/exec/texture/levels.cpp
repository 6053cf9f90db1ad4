#include "sim/exec/texture/levels.h"

namespace warpsim::sim::texture {
namespace {

/// The hardware's stand-in for a square root of squares.
float rough_length(Vector vector) {
  for (float& part : vector) part = std::abs(tamed(part, std::numeric_limits<float>::max()));
  std::ranges::sort(vector);
  return vector[2] + vector[1] * (11.0F / 32) + vector[0] / 4;
}

/// Where a direction meets the cube, once the faces around `face` are unfolded into its plane. A face is 1 wide.
Vector unfolded(unsigned face, const Vector& direction) {
  const auto [across, down, out] = seen_from(face, direction);
  const float longest = std::max({std::abs(across), std::abs(down), std::abs(out)});
  Vector place{across / longest / 2, down / longest / 2, 0};
  if (std::abs(out) < longest) place[std::abs(across) > std::abs(down) ? 0 : 1] *= 2 - out / longest;
  return place;
}

/// The step over the cube's surface that a change of direction makes.
Vector on_face(const Vector& direction, const Vector& change) {
  const unsigned face = face_of(direction);
  const Vector from = unfolded(face, direction);
  const Vector to = unfolded(face, {direction[0] + change[0], direction[1] + change[1], direction[2] + change[2]});
  return {to[0] - from[0], to[1] - from[1], 0};
}

}  // namespace

float level_of_gradients(const Image& image, const Vector& at, Vector dx, Vector dy) {
  if (image.shape == Image::Shape::cube) {
    dx = on_face(at, dx);
    dy = on_face(at, dy);
  }
  // The diagonals count too, scaled by about the root of a half.
  constexpr float diagonal = 11.0F / 16;
  Vector rising, falling;
  for (unsigned axis = 0; axis < 3; ++axis) {
    dx[axis] *= static_cast<float>(image.size[axis]);
    dy[axis] *= static_cast<float>(image.size[axis]);
    rising[axis] = (dx[axis] + dy[axis]) * diagonal;
    falling[axis] = (dx[axis] - dy[axis]) * diagonal;
  }
  const float longest = std::max({rough_length(dx), rough_length(dy), rough_length(rising), rough_length(falling)});
  return std::round(std::log2(longest) * whole_weight) / whole_weight;
}

std::int32_t fixed_level(const Image& image, const Sampler& sampler, std::optional<float> level) {
  const auto cut = [](float number) {
    constexpr float beyond_all_levels = 1024;
    return static_cast<std::int32_t>(std::floor(tamed(number, beyond_all_levels) * whole_weight));
  };
  const std::int32_t wanted = level ? cut(*level) + cut(sampler.level_bias) : 0;
  const std::int32_t allowed = std::max(std::min(wanted, cut(sampler.highest_level)), cut(sampler.lowest_level));
  return std::clamp<std::int32_t>(allowed, 0, (image.level_count - 1) * whole_weight);
}

}  // namespace warpsim::sim::texture
