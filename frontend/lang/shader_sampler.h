#pragma once

#include <string_view>

#include "sim/texture.h"

namespace warpsim::lang {

/// From words such as `nearest,repeat`. What they leave out is as in Direct3D's default: linear and clamp.
/// Throws isa::InputError.
sim::Sampler parse_sampler(std::string_view words);

/// For a sampler that is not given. Unity reads the state from a name such as `sampler_point_repeat`.
sim::Sampler default_sampler(std::string_view name);

}  // namespace warpsim::lang
