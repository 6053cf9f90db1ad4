// Copying and filling memory, and symbols.
#include "frontend/host/cudart/call.h"
#include "frontend/host/cudart/conversions.h"

using namespace warpsim;
using namespace warpsim::cudart;
using namespace warpsim::host;

namespace {

cudaError_t copy_1d(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Queue queue,
                    const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    for (const void* side : {static_cast<const void*>(to), from}) {
      const std::optional<sim::AllocationInfo> near = context.process.simulator.find(address_of(side));
      require(bytes == 0 || !near || !near->is_on_heap, "the host cannot copy memory from a kernel's malloc");
    }
    transfer(context, copy_of(to, from, bytes, kind), queue);
  };
  return api_call(work, name);
}

cudaError_t copy_2d(const Side& to, const Side& from, Extent extent, cudaMemcpyKind kind, Queue queue,
                    const char* name = __builtin_FUNCTION()) {
  return api_call(
      [&](Context& context) { transfer(context, copy_between(context, to, from, extent, direction_of(kind)), queue); },
      name);
}

cudaError_t copy_3d(const cudaMemcpy3DParms* parameters, Queue queue, const char* name = __builtin_FUNCTION()) {
  return api_call([&](Context& context) { transfer(context, copy_of(context, pointee(parameters)), queue); }, name);
}

cudaError_t copy_wrapping(const Side& to, const Side& from, size_t bytes, cudaMemcpyKind kind, Queue queue,
                          const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    for (const Copy& copy : wrapping_copies(context, to, from, bytes, direction_of(kind)))
      transfer(context, copy, queue);
  };
  return api_call(work, name);
}

cudaError_t copy_to_peer(const cudaMemcpy3DPeerParms* parameters, Queue queue,
                         const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    const cudaMemcpy3DPeerParms& p = pointee(parameters);
    for (const int device : {p.srcDevice, p.dstDevice}) context.process.gpu(device);
    const cudaMemcpy3DParms plain{p.srcArray, p.srcPos, p.srcPtr, p.dstArray,
                                  p.dstPos,   p.dstPtr, p.extent, cudaMemcpyDeviceToDevice};
    submit(context, queue.value_or(nullptr), copy_of(context, plain));
  };
  return api_call(work, name);
}

cudaMemcpy3DPeerParms one_row(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return {.srcPtr = {const_cast<void*>(from)},
          .srcDevice = from_device,
          .dstPtr = {to},
          .dstDevice = to_device,
          .extent = {bytes, 1, 1}};
}

cudaError_t fill(const cudaPitchedPtr& to, int value, cudaExtent extent, Queue queue,
                 const char* name = __builtin_FUNCTION()) {
  const auto work = [&](Context& context) {
    require(to.ysize == 0 || extent.height <= to.ysize, "the height is greater than that of a layer");
    const Fill rows{{to.ptr, to.pitch, to.pitch * to.ysize},
                    {extent.width, extent.height, extent.depth},
                    static_cast<unsigned char>(value)};
    transfer(context, rows, queue);
  };
  return api_call(work, name);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_1d(to, from, bytes, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_1d(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return copy_2d({to, to_pitch}, {from, from_pitch}, {width, height}, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_2d({to, to_pitch}, {from, from_pitch}, {width, height}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_3d(copy, std::nullopt); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) { return copy_3d(copy, stream); }

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  const cudaMemcpy3DPeerParms row = one_row(to, to_device, from, from_device, bytes);
  return copy_to_peer(&row, std::nullopt);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  const cudaMemcpy3DPeerParms row = one_row(to, to_device, from, from_device, bytes);
  return copy_to_peer(&row, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) { return copy_to_peer(copy, std::nullopt); }
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return copy_to_peer(copy, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return copy_2d(side_of_array(to, {x, y}), {from, pitch}, {width, height}, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_2d(side_of_array(to, {x, y}), {from, pitch}, {width, height}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return copy_2d({to, pitch}, side_of_array(from, {x, y}), {width, height}, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_2d({to, pitch}, side_of_array(from, {x, y}), {width, height}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_2d(side_of_array(to, {to_x, to_y}), side_of_array(from, {from_x, from_y}), {width, height}, kind,
                 std::nullopt);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_wrapping(side_of_array(to, {x, y}), {from}, bytes, kind, std::nullopt);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_wrapping(side_of_array(to, {x, y}), {from}, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_wrapping({to}, side_of_array(from, {x, y}), bytes, kind, std::nullopt);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_wrapping({to}, side_of_array(from, {x, y}), bytes, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                   size_t from_y, size_t bytes, cudaMemcpyKind kind) {
  return copy_wrapping(side_of_array(to, {to_x, to_y}), side_of_array(from, {from_x, from_y}), bytes, kind,
                       std::nullopt);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return fill({to}, value, {bytes, 1, 1}, std::nullopt); }

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill({to}, value, {bytes, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill({to, pitch}, value, {width, height, 1}, std::nullopt);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return fill({to, pitch}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill(to, value, extent, std::nullopt);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return fill(to, value, extent, stream);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api_call([&](Context& context) { pointee(pointer) = pointer_to(variable_of(context, symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api_call([&](Context& context) { pointee(bytes) = variable_of(context, symbol).bytes; });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return api_call([&](Context& context) {
    transfer(context, copy_to_symbol(context, symbol, from, bytes, offset, kind), std::nullopt);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return api_call(
      [&](Context& context) { transfer(context, copy_to_symbol(context, symbol, from, bytes, offset, kind), stream); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return api_call([&](Context& context) {
    transfer(context, copy_from_symbol(context, to, symbol, bytes, offset, kind), std::nullopt);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return api_call(
      [&](Context& context) { transfer(context, copy_from_symbol(context, to, symbol, bytes, offset, kind), stream); });
}
