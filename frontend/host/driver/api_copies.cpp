// Copying and filling memory.
#include "frontend/host/cudart/conversions.h"
#include "frontend/host/driver/call.h"
#include "frontend/host/driver/copies.h"

using namespace warpsim;
using namespace warpsim::driver;
using namespace warpsim::host;

namespace {

CUresult copy_row(const Side& to, const Side& from, size_t bytes, Direction direction, Queue queue,
                  const char* name = __builtin_FUNCTION()) {
  return driver_call(
      [&](Context& context) { transfer(context, copy_between(context, to, from, {bytes}, direction), queue); }, name);
}

template <class Description>
CUresult copy_rows(const Description* copy, Queue queue, const char* name = __builtin_FUNCTION()) {
  return driver_call([&](Context& context) { transfer(context, copy_of(context, pointee(copy)), queue); }, name);
}

template <class Element>
CUresult fill_rows(void* to, size_t pitch, Element value, size_t width, size_t height, Queue queue,
                   const char* name = __builtin_FUNCTION()) {
  return driver_call(
      [&](Context& context) {
        transfer(context, cudart::fill_of({to, pitch, value, sizeof value, width, height}), queue);
      },
      name);
}

}  // namespace

WARPSIM_EXPORT CUresult cuMemcpy(void* to, const void* from, size_t bytes) {
  return copy_row({to}, {from}, bytes, Direction::any, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyAsync(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  return copy_row({to}, {from}, bytes, Direction::any, stream);
}

WARPSIM_EXPORT CUresult cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) {
  return copy_row({to}, {from}, bytes, Direction::to_device, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  return copy_row({to}, {from}, bytes, Direction::to_device, stream);
}

WARPSIM_EXPORT CUresult cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) {
  return copy_row({to}, {from}, bytes, Direction::to_host, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  return copy_row({to}, {from}, bytes, Direction::to_host, stream);
}

WARPSIM_EXPORT CUresult cuMemcpyDtoD_v2(void* to, const void* from, size_t bytes) {
  return copy_row({to}, {from}, bytes, Direction::on_device, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyDtoDAsync_v2(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  return copy_row({to}, {from}, bytes, Direction::on_device, stream);
}

WARPSIM_EXPORT CUresult cuMemcpyPeer(void* to, CUcontext /*to_context*/, const void* from, CUcontext /*from_context*/,
                                     size_t bytes) {
  return copy_row({to}, {from}, bytes, Direction::on_device, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyPeerAsync(void* to, CUcontext /*to_context*/, const void* from,
                                          CUcontext /*from_context*/, size_t bytes, cudaStream_t stream) {
  return copy_row({to}, {from}, bytes, Direction::on_device, stream);
}

WARPSIM_EXPORT CUresult cuMemcpyHtoA_v2(Handle to, size_t offset, const void* from, size_t bytes) {
  return copy_row(side_of_array(to, {offset}), {from}, bytes, Direction::to_device, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyHtoAAsync_v2(Handle to, size_t offset, const void* from, size_t bytes,
                                             cudaStream_t stream) {
  return copy_row(side_of_array(to, {offset}), {from}, bytes, Direction::to_device, stream);
}

WARPSIM_EXPORT CUresult cuMemcpyAtoH_v2(void* to, Handle from, size_t offset, size_t bytes) {
  return copy_row({to}, side_of_array(from, {offset}), bytes, Direction::to_host, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyAtoHAsync_v2(void* to, Handle from, size_t offset, size_t bytes, cudaStream_t stream) {
  return copy_row({to}, side_of_array(from, {offset}), bytes, Direction::to_host, stream);
}

WARPSIM_EXPORT CUresult cuMemcpyDtoA_v2(Handle to, size_t offset, const void* from, size_t bytes) {
  return copy_row(side_of_array(to, {offset}), {from}, bytes, Direction::on_device, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyAtoD_v2(void* to, Handle from, size_t offset, size_t bytes) {
  return copy_row({to}, side_of_array(from, {offset}), bytes, Direction::on_device, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpyAtoA_v2(Handle to, size_t to_offset, Handle from, size_t from_offset, size_t bytes) {
  return copy_row(side_of_array(to, {to_offset}), side_of_array(from, {from_offset}), bytes, Direction::on_device,
                  std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemcpy2D_v2(const Copy2D* copy) { return copy_rows(copy, std::nullopt); }

WARPSIM_EXPORT CUresult cuMemcpy2DAsync_v2(const Copy2D* copy, cudaStream_t stream) { return copy_rows(copy, stream); }

WARPSIM_EXPORT CUresult cuMemcpy2DUnaligned_v2(const Copy2D* copy) { return copy_rows(copy, std::nullopt); }

WARPSIM_EXPORT CUresult cuMemcpy3D_v2(const Copy3D* copy) { return copy_rows(copy, std::nullopt); }

WARPSIM_EXPORT CUresult cuMemcpy3DAsync_v2(const Copy3D* copy, cudaStream_t stream) { return copy_rows(copy, stream); }

WARPSIM_EXPORT CUresult cuMemcpy3DPeer(const Copy3D* copy) { return copy_rows(copy, std::nullopt); }

WARPSIM_EXPORT CUresult cuMemcpy3DPeerAsync(const Copy3D* copy, cudaStream_t stream) { return copy_rows(copy, stream); }

WARPSIM_EXPORT CUresult cuMemsetD8_v2(void* to, std::uint8_t value, size_t count) {
  return fill_rows(to, 0, value, count, 1, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemsetD8Async(void* to, std::uint8_t value, size_t count, cudaStream_t stream) {
  return fill_rows(to, 0, value, count, 1, stream);
}

WARPSIM_EXPORT CUresult cuMemsetD16_v2(void* to, std::uint16_t value, size_t count) {
  return fill_rows(to, 0, value, count, 1, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemsetD16Async(void* to, std::uint16_t value, size_t count, cudaStream_t stream) {
  return fill_rows(to, 0, value, count, 1, stream);
}

WARPSIM_EXPORT CUresult cuMemsetD32_v2(void* to, std::uint32_t value, size_t count) {
  return fill_rows(to, 0, value, count, 1, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemsetD32Async(void* to, std::uint32_t value, size_t count, cudaStream_t stream) {
  return fill_rows(to, 0, value, count, 1, stream);
}

WARPSIM_EXPORT CUresult cuMemsetD2D8_v2(void* to, size_t pitch, std::uint8_t value, size_t width, size_t height) {
  return fill_rows(to, pitch, value, width, height, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemsetD2D8Async(void* to, size_t pitch, std::uint8_t value, size_t width, size_t height,
                                          cudaStream_t stream) {
  return fill_rows(to, pitch, value, width, height, stream);
}

WARPSIM_EXPORT CUresult cuMemsetD2D16_v2(void* to, size_t pitch, std::uint16_t value, size_t width, size_t height) {
  return fill_rows(to, pitch, value, width, height, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemsetD2D16Async(void* to, size_t pitch, std::uint16_t value, size_t width, size_t height,
                                           cudaStream_t stream) {
  return fill_rows(to, pitch, value, width, height, stream);
}

WARPSIM_EXPORT CUresult cuMemsetD2D32_v2(void* to, size_t pitch, std::uint32_t value, size_t width, size_t height) {
  return fill_rows(to, pitch, value, width, height, std::nullopt);
}

WARPSIM_EXPORT CUresult cuMemsetD2D32Async(void* to, size_t pitch, std::uint32_t value, size_t width, size_t height,
                                           cudaStream_t stream) {
  return fill_rows(to, pitch, value, width, height, stream);
}

WARPSIM_PER_THREAD(cuMemcpy, _ptds, 3)
WARPSIM_PER_THREAD(cuMemcpyAsync, _ptsz, 4)
WARPSIM_PER_THREAD(cuMemcpyHtoD_v2, _ptds, 3)
WARPSIM_PER_THREAD(cuMemcpyHtoDAsync_v2, _ptsz, 4)
WARPSIM_PER_THREAD(cuMemcpyDtoH_v2, _ptds, 3)
WARPSIM_PER_THREAD(cuMemcpyDtoHAsync_v2, _ptsz, 4)
WARPSIM_PER_THREAD(cuMemcpyDtoD_v2, _ptds, 3)
WARPSIM_PER_THREAD(cuMemcpyDtoDAsync_v2, _ptsz, 4)
WARPSIM_PER_THREAD(cuMemcpyPeer, _ptds, 5)
WARPSIM_PER_THREAD(cuMemcpyPeerAsync, _ptsz, 6)
WARPSIM_PER_THREAD(cuMemcpyHtoA_v2, _ptds, 4)
WARPSIM_PER_THREAD(cuMemcpyHtoAAsync_v2, _ptsz, 5)
WARPSIM_PER_THREAD(cuMemcpyAtoH_v2, _ptds, 4)
WARPSIM_PER_THREAD(cuMemcpyAtoHAsync_v2, _ptsz, 5)
WARPSIM_PER_THREAD(cuMemcpyDtoA_v2, _ptds, 4)
WARPSIM_PER_THREAD(cuMemcpyAtoD_v2, _ptds, 4)
WARPSIM_PER_THREAD(cuMemcpyAtoA_v2, _ptds, 5)
WARPSIM_PER_THREAD(cuMemcpy2D_v2, _ptds, 1)
WARPSIM_PER_THREAD(cuMemcpy2DAsync_v2, _ptsz, 2)
WARPSIM_PER_THREAD(cuMemcpy2DUnaligned_v2, _ptds, 1)
WARPSIM_PER_THREAD(cuMemcpy3D_v2, _ptds, 1)
WARPSIM_PER_THREAD(cuMemcpy3DAsync_v2, _ptsz, 2)
WARPSIM_PER_THREAD(cuMemcpy3DPeer, _ptds, 1)
WARPSIM_PER_THREAD(cuMemcpy3DPeerAsync, _ptsz, 2)
WARPSIM_PER_THREAD(cuMemsetD8_v2, _ptds, 3)
WARPSIM_PER_THREAD(cuMemsetD8Async, _ptsz, 4)
WARPSIM_PER_THREAD(cuMemsetD16_v2, _ptds, 3)
WARPSIM_PER_THREAD(cuMemsetD16Async, _ptsz, 4)
WARPSIM_PER_THREAD(cuMemsetD32_v2, _ptds, 3)
WARPSIM_PER_THREAD(cuMemsetD32Async, _ptsz, 4)
WARPSIM_PER_THREAD(cuMemsetD2D8_v2, _ptds, 5)
WARPSIM_PER_THREAD(cuMemsetD2D8Async, _ptsz, 6)
WARPSIM_PER_THREAD(cuMemsetD2D16_v2, _ptds, 5)
WARPSIM_PER_THREAD(cuMemsetD2D16Async, _ptsz, 6)
WARPSIM_PER_THREAD(cuMemsetD2D32_v2, _ptds, 5)
WARPSIM_PER_THREAD(cuMemsetD2D32Async, _ptsz, 6)
