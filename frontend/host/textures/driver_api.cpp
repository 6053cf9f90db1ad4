// The driver API's arrays, textures and surfaces.
#include <warpsim/runtime_textures.h>

#include "frontend/host/driver/call.h"
#include "frontend/host/textures/arrays.h"
#include "frontend/host/textures/driver_descriptions.h"
#include "frontend/host/textures/objects.h"
#include "frontend/host/textures/resources.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;
using namespace warpsim::textures;

namespace {

ArrayShape shape_of(const DriverArray& array) { return {format_of(array.format), array.size, array.flags}; }

}  // namespace

WARPSIM_EXPORT CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t* width, int element, unsigned channels,
                                                           CUdevice device) {
  return driver_query([&](Process& process) {
    process.gpu(device);
    format_of(DriverFormat{element, channels});
    pointee(width) = most_linear_texels;
  });
}

WARPSIM_EXPORT CUresult cuArrayCreate_v2(Handle* array, const DriverPlane* description) {
  return driver_call([&](Context& context) {
    const auto& [width, height, format] = pointee(description);
    Handle& result = pointee(array);
    result = create_array(context, {format_of(format), {width, height, 0}}, "cuArrayCreate");
  });
}

WARPSIM_EXPORT CUresult cuArray3DCreate_v2(Handle* array, const DriverArray* description) {
  return driver_call([&](Context& context) {
    Handle& result = pointee(array);
    result = create_array(context, shape_of(pointee(description)), "cuArray3DCreate");
  });
}

WARPSIM_EXPORT CUresult cuArrayGetDescriptor_v2(DriverPlane* description, Handle array) {
  return driver_call([&](Context& context) {
    const ArrayShape& shape = context.objects().get<Array>(array).shape;
    pointee(description) = {shape.size[0], shape.size[1], driver_format_of(shape.format)};
  });
}

WARPSIM_EXPORT CUresult cuArray3DGetDescriptor_v2(DriverArray* description, Handle array) {
  return driver_call([&](Context& context) {
    const ArrayShape& shape = context.objects().get<Array>(array).shape;
    pointee(description) = {shape.size, driver_format_of(shape.format), shape.flags};
  });
}

WARPSIM_EXPORT CUresult cuArrayDestroy(Handle array) {
  return driver_call([&](Context& context) { destroy_array(context, array); });
}

WARPSIM_EXPORT CUresult cuMipmappedArrayCreate(Handle* array, const DriverArray* description, unsigned levels) {
  return driver_call([&](Context& context) {
    Handle& result = pointee(array);
    result = create_mipmapped_array(context, shape_of(pointee(description)), levels, "cuMipmappedArrayCreate");
  });
}

WARPSIM_EXPORT CUresult cuMipmappedArrayDestroy(Handle array) {
  return driver_call([&](Context& context) { destroy_mipmapped_array(context, array); });
}

WARPSIM_EXPORT CUresult cuTexObjectCreate(sim::Address* texture, const DriverResource* resource,
                                          const DriverSampling* sampling, const cudaResourceViewDesc* view) {
  return driver_call([&](Context& context) {
    sim::Address& result = pointee(texture);
    const Texture wanted{for_runtime(pointee(resource)), for_runtime(pointee(sampling)),
                         view != nullptr ? std::optional(*view) : std::nullopt};
    result = create_texture(context, wanted, Unsuitable::ignored);
  });
}

WARPSIM_EXPORT CUresult cuTexObjectGetResourceDesc(DriverResource* resource, sim::Address texture) {
  return driver_call(
      [&](Context& context) { pointee(resource) = for_driver(object_at<Texture>(context, texture).resource); });
}

WARPSIM_EXPORT CUresult cuTexObjectGetTextureDesc(DriverSampling* sampling, sim::Address texture) {
  return driver_call(
      [&](Context& context) { pointee(sampling) = for_driver(object_at<Texture>(context, texture).sampling); });
}

WARPSIM_EXPORT CUresult cuSurfObjectCreate(sim::Address* surface, const DriverResource* resource) {
  return driver_call([&](Context& context) {
    sim::Address& result = pointee(surface);
    result = create_surface(context, {for_runtime(pointee(resource))});
  });
}

WARPSIM_EXPORT CUresult cuSurfObjectGetResourceDesc(DriverResource* resource, sim::Address surface) {
  return driver_call(
      [&](Context& context) { pointee(resource) = for_driver(object_at<Surface>(context, surface).resource); });
}

WARPSIM_TWIN(cuMipmappedArrayGetLevel, cudaGetMipmappedArrayLevel, 3)
WARPSIM_TWIN(cuTexObjectGetResourceViewDesc, cudaGetTextureObjectResourceViewDesc, 2)
WARPSIM_TWIN(cuTexObjectDestroy, cudaDestroyTextureObject, 1)
WARPSIM_TWIN(cuSurfObjectDestroy, cudaDestroySurfaceObject, 1)
