// Copying and filling memory, and symbols.
#include <fmt/core.h>

#include "frontend/host/cudart/call.h"

using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

/// The stream of an Async call; none for a call that makes the host wait.
using Queue = std::optional<cudaStream_t>;

Memory& enqueue(Context& context, Queue queue) {
  if (queue) {
    context.stream(*queue);
  } else {
    context.synchronize();
  }
  return context.memory();
}

Layout layout_of(const cudaPitchedPtr& memory, cudaPos at = {}) {
  const std::size_t layer_pitch = memory.pitch * memory.ysize;
  return {pointer_to(address_of(memory.ptr) + at.z * layer_pitch + at.y * memory.pitch + at.x), memory.pitch,
          layer_pitch};
}

Extent extent_of(cudaExtent extent) { return {extent.width, extent.height, extent.depth}; }

Direction direction_of(cudaMemcpyKind kind) {
  using enum Direction;
  constexpr std::array directions{on_host, to_device, to_host, on_device, any};
  require(static_cast<unsigned>(kind) < directions.size(), "that is no direction", Error::invalid_direction);
  return directions[kind];
}

cudaError_t copy(Layout to, Layout from, cudaExtent extent, cudaMemcpyKind kind, Queue queue,
                 const char* name = __builtin_FUNCTION()) {
  return api_call(
      [&](Context& context) { enqueue(context, queue).copy(to, from, extent_of(extent), direction_of(kind)); }, name);
}

cudaError_t copy_3d(const cudaMemcpy3DParms* parameters, Queue queue, const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    const cudaMemcpy3DParms& p = pointee(parameters);
    enqueue(context, queue)
        .copy(layout_of(p.dstPtr, p.dstPos), layout_of(p.srcPtr, p.srcPos), extent_of(p.extent), direction_of(p.kind));
  };
  return api_call(work, name);
}

cudaError_t fill(Layout to, int value, cudaExtent extent, cudaStream_t stream,
                 const char* name = __builtin_FUNCTION()) {
  return api_call([&](Context& context) { enqueue(context, stream).fill(to, value, extent_of(extent)); }, name);
}

DeviceVariable variable_of(Context& context, const void* symbol) {
  return context.registry.variable(symbol, context.state().device);
}

/// `direction` is the one between host and device that suits the call.
cudaError_t copy_symbol(const void* symbol, size_t offset, Layout other, cudaMemcpyKind kind, cudaMemcpyKind direction,
                        Queue queue, const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    const std::size_t bytes = other.row_pitch;
    const DeviceVariable variable = variable_of(context, symbol);
    if (offset > variable.bytes || bytes > variable.bytes - offset) {
      throw CallFailure{Error::invalid_value, fmt::format("{} bytes at offset {} do not fit in a variable of {}", bytes,
                                                          offset, variable.bytes)};
    }
    require(kind == direction || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            "the direction does not suit the function", Error::invalid_direction);
    const Layout own{pointer_to(variable.address + offset), bytes};
    const bool is_write = direction == cudaMemcpyHostToDevice;
    enqueue(context, queue).copy(is_write ? own : other, is_write ? other : own, {bytes}, direction_of(kind));
  };
  return api_call(work, name);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy({to, bytes}, {from, bytes}, {bytes, 1, 1}, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy({to, bytes}, {from, bytes}, {bytes, 1, 1}, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return copy({to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy({to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_3d(copy, std::nullopt); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) { return copy_3d(copy, stream); }

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return fill({to, bytes}, value, {bytes, 1, 1}, nullptr); }

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill({to, bytes}, value, {bytes, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill({to, pitch}, value, {width, height, 1}, nullptr);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return fill({to, pitch}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill(layout_of(to), value, extent, nullptr);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return fill(layout_of(to), value, extent, stream);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api_call([&](Context& context) { pointee(pointer) = pointer_to(variable_of(context, symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api_call([&](Context& context) { pointee(bytes) = variable_of(context, symbol).bytes; });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copy_symbol(symbol, offset, {from, bytes}, kind, cudaMemcpyHostToDevice, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(symbol, offset, {from, bytes}, kind, cudaMemcpyHostToDevice, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copy_symbol(symbol, offset, {to, bytes}, kind, cudaMemcpyDeviceToHost, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return copy_symbol(symbol, offset, {to, bytes}, kind, cudaMemcpyDeviceToHost, stream);
}

WARPSIM_ALIAS(cudaMemcpy, _ptds);
WARPSIM_ALIAS(cudaMemcpyAsync, _ptsz);
WARPSIM_ALIAS(cudaMemcpy2D, _ptds);
WARPSIM_ALIAS(cudaMemcpy2DAsync, _ptsz);
WARPSIM_ALIAS(cudaMemcpy3D, _ptds);
WARPSIM_ALIAS(cudaMemcpy3DAsync, _ptsz);
WARPSIM_ALIAS(cudaMemset, _ptds);
WARPSIM_ALIAS(cudaMemsetAsync, _ptsz);
WARPSIM_ALIAS(cudaMemset2D, _ptds);
WARPSIM_ALIAS(cudaMemset2DAsync, _ptsz);
WARPSIM_ALIAS(cudaMemset3D, _ptds);
WARPSIM_ALIAS(cudaMemset3DAsync, _ptsz);
WARPSIM_ALIAS(cudaMemcpyToSymbol, _ptds);
WARPSIM_ALIAS(cudaMemcpyToSymbolAsync, _ptsz);
WARPSIM_ALIAS(cudaMemcpyFromSymbol, _ptds);
WARPSIM_ALIAS(cudaMemcpyFromSymbolAsync, _ptsz);
