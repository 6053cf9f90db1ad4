#pragma once

#include <texture_types.h>

#include "frontend/host/context.h"

// Texture and surface objects. The driver API's descriptions are turned into the runtime's first.
namespace warpsim::textures {

/// What an object was made from, for the calls that ask.
struct Texture {
  static constexpr const char* noun = "texture object";
  static constexpr host::Error bad_handle = host::Error::invalid_value;

  cudaResourceDesc resource;
  cudaTextureDesc sampling;
  std::optional<cudaResourceViewDesc> view;
};

struct Surface {
  static constexpr const char* noun = "surface object";
  static constexpr host::Error bad_handle = host::Error::invalid_value;

  cudaResourceDesc resource;
};

/// The runtime refuses a filter or a read mode that does not suit the format. The driver ignores it.
enum class Unsuitable : std::uint8_t { refused, ignored };

sim::Address create_texture(host::Context& context, const Texture& texture, Unsuitable settings);
sim::Address create_surface(host::Context& context, const Surface& surface);

template <class Object>
const Object& object_at(host::Context& context, sim::Address handle) {
  return context.objects().get<Object>(host::pointer_to(handle));
}

/// As on a GPU, a handle that stands for nothing is no error.
template <class Object>
void destroy_object(host::Context& context, sim::Address handle) {
  if (context.objects().find<Object>(host::pointer_to(handle)) != nullptr)
    context.objects().remove<Object>(host::pointer_to(handle));
}

}  // namespace warpsim::textures
