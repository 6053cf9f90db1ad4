// The runtime API's arrays, textures and surfaces.
#include <warpsim/runtime_textures.h>

#include "frontend/host/cudart/call.h"
#include "frontend/host/textures/arrays.h"
#include "frontend/host/textures/formats.h"
#include "frontend/host/textures/objects.h"
#include "frontend/host/textures/resources.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;
using namespace warpsim::textures;

namespace {

ArrayShape shape_of(const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
  return {format_of(pointee(format)), {extent.width, extent.height, extent.depth}, flags};
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api_call(
      [&](Context& context) { pointee(format) = description_of(context.objects().get<Array>(array).shape.format); });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* width, const cudaChannelFormatDesc* format, int device) {
  return api_query([&](Process& process) {
    process.gpu(device);
    format_of(pointee(format));
    pointee(width) = most_linear_texels;
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return api_call([&](Context& context) {
    cudaArray_t& result = pointee(array);
    result =
        handle_as<cudaArray_t>(create_array(context, shape_of(format, {width, height, 0}, flags), "cudaMallocArray"));
  });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return api_call([&](Context& context) {
    cudaArray_t& result = pointee(array);
    result = handle_as<cudaArray_t>(create_array(context, shape_of(format, extent, flags), "cudaMalloc3DArray"));
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  return api_call([&](Context& context) {
    const ArrayShape& shape = context.objects().get<Array>(array).shape;
    give_if_wanted(format, description_of(shape.format));
    give_if_wanted(extent, cudaExtent{shape.size[0], shape.size[1], shape.size[2]});
    give_if_wanted(flags, shape.flags);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api_call([&](Context& context) {
    if (array != nullptr) destroy_array(context, array);
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
  return api_call([&](Context& context) {
    cudaMipmappedArray_t& result = pointee(array);
    result = handle_as<cudaMipmappedArray_t>(
        create_mipmapped_array(context, shape_of(format, extent, flags), levels, "cudaMallocMipmappedArray"));
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t levels, unsigned level) {
  return api_call([&](Context& context) { pointee(array) = handle_as<cudaArray_t>(level_of(context, levels, level)); });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  return api_call([&](Context& context) {
    if (array != nullptr) destroy_mipmapped_array(context, array);
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return api_call([&](Context& context) {
    cudaTextureObject_t& result = pointee(texture);
    require(sampling != nullptr, "the texture's description is null", Error::invalid_handle);
    const Texture wanted{pointee(resource), *sampling, view != nullptr ? std::optional(*view) : std::nullopt};
    result = create_texture(context, wanted, Unsuitable::refused);
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return api_call([&](Context& context) { pointee(resource) = object_at<Texture>(context, texture).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  return api_call([&](Context& context) { pointee(sampling) = object_at<Texture>(context, texture).sampling; });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view, cudaTextureObject_t texture) {
  return api_call([&](Context& context) {
    pointee(view) = object_at<Texture>(context, texture).view.value_or(cudaResourceViewDesc{});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return api_call([&](Context& context) { destroy_object<Texture>(context, texture); });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return api_call([&](Context& context) {
    cudaSurfaceObject_t& result = pointee(surface);
    result = create_surface(context, {pointee(resource)});
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return api_call([&](Context& context) { pointee(resource) = object_at<Surface>(context, surface).resource; });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return api_call([&](Context& context) { destroy_object<Surface>(context, surface); });
}
