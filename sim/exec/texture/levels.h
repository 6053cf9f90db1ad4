#pragma once

#include "sim/exec/texture/cube.h"

// Which mipmap levels a fetch reads.
namespace warpsim::sim::texture {

/// The level at which a step along the gradients is about one texel. `at` matters only in a cube.
[[gnu::noinline]] float level_of_gradients(const Image& image, const Vector& at, Vector dx, Vector dy);

/// In 256ths, after the sampler's bias and limits. None stands for the base level, which takes no bias.
[[gnu::noinline]] std::int32_t fixed_level(const Image& image, const Sampler& sampler, std::optional<float> level);

}  // namespace warpsim::sim::texture
