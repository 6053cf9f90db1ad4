#include "frontend/host/cudart/conversions.h"

#include <fmt/core.h>

#include "frontend/host/array.h"
#include "frontend/host/launch.h"
#include "frontend/host/process.h"

namespace warpsim::cudart {

using namespace host;

namespace {

/// `direction` is the one between host and device that suits the call.
void* bytes_of_symbol(Context& context, const void* symbol, std::size_t bytes, std::size_t offset, cudaMemcpyKind kind,
                      cudaMemcpyKind direction) {
  if (bytes == 0) return nullptr;
  const DeviceVariable variable = variable_of(context, symbol);
  if (offset > variable.bytes || bytes > variable.bytes - offset) {
    throw CallFailure{Error::invalid_value, fmt::format("{} bytes at offset {} do not fit in a variable of {}", bytes,
                                                        offset, variable.bytes)};
  }
  require(kind == direction || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          "the direction does not suit the function", Error::invalid_direction);
  return pointer_to(variable.address + offset);
}

}  // namespace

DeviceFacts facts_of(Process& process, int device) {
  process.gpu(device);
  return {&process.hardware(), process.compute_capability(), device,
          static_cast<int>(process.settings().machine.warp_size), process.settings().architecture.empty()};
}

int device_at(Process& process, const cudaMemLocation& location) {
  require(location.type == cudaMemLocationTypeDevice, "the location is not a device");
  process.gpu(location.id);
  return location.id;
}

Direction direction_of(cudaMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, "that is no direction", Error::invalid_direction);
  return static_cast<Direction>(kind);
}

Copy copy_of(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  if (bytes == 0) return {};
  return {{to, bytes}, {from, bytes}, {bytes}, direction_of(kind)};
}

// Across an array, places and widths count its elements, and not bytes.
Copy copy_of(Context& context, const cudaMemcpy3DParms& parameters) {
  const auto element_bytes = [&](cudaArray_t array) {
    return array == nullptr ? 1 : context.objects().get<Array>(array).element_bytes;
  };
  const auto side = [&](cudaArray_t array, const cudaPitchedPtr& memory, cudaPos at) {
    return Side{memory.ptr, memory.pitch, memory.ysize, {at.x * element_bytes(array), at.y, at.z}, array};
  };
  const auto& [from_array, from_place, from, to_array, to_place, to, extent, kind] = parameters;
  require(from_array == nullptr || to_array == nullptr || element_bytes(from_array) == element_bytes(to_array),
          "the arrays' elements differ in size");
  const std::size_t width = extent.width * element_bytes(from_array != nullptr ? from_array : to_array);
  return copy_between(context, side(to_array, to, to_place), side(from_array, from, from_place),
                      {width, extent.height, extent.depth}, direction_of(kind));
}

DeviceVariable variable_of(Context& context, const void* symbol) {
  const Symbol& known = context.process.registry.variable(symbol);
  if (const std::optional<DeviceVariable> variable = context.modules.variable(known)) return *variable;
  throw CallFailure{Error::invalid_symbol, fmt::format("the device code has no variable `{}`", known.name)};
}

Copy copy_to_symbol(Context& context, const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                    cudaMemcpyKind kind) {
  return copy_of(bytes_of_symbol(context, symbol, bytes, offset, kind, cudaMemcpyHostToDevice), from, bytes, kind);
}

Copy copy_from_symbol(Context& context, void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                      cudaMemcpyKind kind) {
  return copy_of(to, bytes_of_symbol(context, symbol, bytes, offset, kind, cudaMemcpyDeviceToHost), bytes, kind);
}

Fill fill_of(const cudaMemsetParams& parameters) {
  const auto& [to, pitch, value, element_bytes, width, height] = parameters;
  require(width < first_device_address, "the size is absurdly large");
  return {{to, pitch}, {width * element_bytes, height}, value, element_bytes};
}

KernelLaunch launch_of(Context& context, const cudaKernelNodeParams& parameters) {
  const auto& [function, grid, block, shared_bytes, arguments, extra] = parameters;
  return {function, shape_of(grid), shape_of(block), shared_bytes,
          arguments_of(context.kernel(function), arguments, extra)};
}

void set_attributes(KernelLaunch& launch, std::span<const cudaLaunchAttribute> attributes) {
  for (const auto& [id, value] : attributes) {
    if (id == cudaLaunchAttributeCooperative) launch.cooperative = value.cooperative != 0;
    if (id == cudaLaunchAttributeClusterDimension && shape_of(value.clusterDim).volume() != 0)
      launch.cluster = shape_of(value.clusterDim);
    if (id == cudaLaunchAttributeProgrammaticEvent || id == cudaLaunchAttributeLaunchCompletionEvent)
      throw isa::InputError("the program gives a launch an event to record, which is not supported");
  }
}

void set_access(Process& process, Pool& pool, std::span<const cudaMemAccessDesc> access) {
  for (const auto& [location, flags] : access) {
    const int device = device_at(process, location);
    require(flags == cudaMemAccessFlagsProtReadWrite || (flags == cudaMemAccessFlagsProtNone && device != pool.device),
            "a pool's memory cannot have that kind of access");
    pool.peers[device] = flags != cudaMemAccessFlagsProtNone;
  }
}

void set_attribute(Context& context, Kernel& kernel, cudaFuncAttribute attribute, int value) {
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    require(value >= 0 && kernel.static_shared_bytes + value <= context.process.hardware().shared_bytes_per_block,
            "a block cannot have that much shared memory");
    kernel.dynamic_shared_limit = value;
  } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared, "that is no percentage");
    kernel.shared_carveout = value;
  } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
    kernel.allows_large_clusters = value != 0;
  } else {
    require(attribute == cudaFuncAttributeClusterSchedulingPolicyPreference, "this device has no such attribute");
  }
}

std::vector<Handle> handles_of(const cudaGraphNode_t* nodes, std::size_t count) {
  const std::span<const cudaGraphNode_t> all = elements(nodes, count);
  return {all.begin(), all.end()};
}

void refuse_special_edges(const cudaGraphEdgeData* edges, std::size_t count) {
  for (const cudaGraphEdgeData& edge : std::span(edges, edges == nullptr ? 0 : count)) {
    if (edge.from_port != 0 || edge.to_port != 0 || edge.type != 0)
      throw isa::InputError("the program gives a graph a programmatic edge, which is not supported");
  }
}

cudaMemcpy3DParms parameters_of(const Copy& copy) {
  const auto pitched = [&](const Layout& layout) {
    const std::size_t rows = layout.row_pitch == 0 ? 0 : layout.layer_pitch / layout.row_pitch;
    return cudaPitchedPtr{const_cast<void*>(layout.start), layout.row_pitch, copy.extent.width, rows};
  };
  return {.srcPtr = pitched(copy.from),
          .dstPtr = pitched(copy.to),
          .extent = {copy.extent.width, copy.extent.height, copy.extent.depth},
          .kind = static_cast<cudaMemcpyKind>(copy.direction)};
}

cudaMemsetParams parameters_of(const Fill& fill) {
  return {const_cast<void*>(fill.to.start),       fill.to.row_pitch, fill.value, fill.element_bytes,
          fill.extent.width / fill.element_bytes, fill.extent.height};
}

}  // namespace warpsim::cudart
