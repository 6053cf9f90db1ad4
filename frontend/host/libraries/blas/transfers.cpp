// Copies of vectors and matrices to and from the device.
#include "frontend/host/libraries/blas/routine.h"

namespace warpsim::libraries::blas {
namespace {

/// A vector is a matrix of one row, whose leading dimension is its increment.
struct Transfer {
  Index rows, columns, element_bytes;
  const void* from;
  Index from_leading;
  void* to;
  Index to_leading;
};

std::size_t bytes_of(Index count, Index element_bytes) {
  Index bytes = 0;
  require(!__builtin_mul_overflow(count, element_bytes, &bytes), "the size is absurdly large");
  return bytes;
}

/// With no stream, it waits as cudaMemcpy does.
Status transfer(const Transfer& what, host::Direction direction, std::optional<cudaStream_t> stream,
                const char* name = __builtin_FUNCTION()) {
  const auto work = [&](host::Context& context) {
    require(what.rows >= 0 && what.columns >= 0, "a size is negative");
    require(what.element_bytes > 0 && what.from_leading > 0 && what.to_leading > 0,
            "the element size, the increments and the leading dimensions must be positive");
    host::Copy copy{{what.to, bytes_of(what.to_leading, what.element_bytes)},
                    {what.from, bytes_of(what.from_leading, what.element_bytes)},
                    {bytes_of(what.rows, what.element_bytes), static_cast<std::size_t>(what.columns)},
                    direction};
    if (what.from_leading == what.rows && what.to_leading == what.rows) {
      const std::size_t bytes = bytes_of(what.columns, static_cast<Index>(copy.extent.width));
      copy = {{what.to, bytes}, {what.from, bytes}, {bytes}, direction};
    }
    host::submit(context.usable(), stream.value_or(nullptr), copy);
    if (!stream) host::synchronize(context.stream(nullptr));
  };
  return blas_call(work, name);
}

}  // namespace
}  // namespace warpsim::libraries::blas

using warpsim::host::Direction;
using warpsim::libraries::blas::transfer;

#define WARPSIM_TRANSFERS(way, direction, Int, _64)                                                               \
  cublasStatus_t cublas##way##Vector##_64(Int n, Int bytes, const void* x, Int incx, void* y, Int incy) {         \
    return transfer({1, n, bytes, x, incx, y, incy}, direction, std::nullopt);                                    \
  }                                                                                                               \
  cublasStatus_t cublas##way##Matrix##_64(Int rows, Int columns, Int bytes, const void* a, Int lda, void* b,      \
                                          Int ldb) {                                                              \
    return transfer({rows, columns, bytes, a, lda, b, ldb}, direction, std::nullopt);                             \
  }                                                                                                               \
  cublasStatus_t cublas##way##VectorAsync##_64(Int n, Int bytes, const void* x, Int incx, void* y, Int incy,      \
                                               cudaStream_t stream) {                                             \
    return transfer({1, n, bytes, x, incx, y, incy}, direction, stream);                                          \
  }                                                                                                               \
  cublasStatus_t cublas##way##MatrixAsync##_64(Int rows, Int columns, Int bytes, const void* a, Int lda, void* b, \
                                               Int ldb, cudaStream_t stream) {                                    \
    return transfer({rows, columns, bytes, a, lda, b, ldb}, direction, stream);                                   \
  }
WARPSIM_TRANSFERS(Set, Direction::to_device, int, )
WARPSIM_TRANSFERS(Get, Direction::to_host, int, )
WARPSIM_TRANSFERS(Set, Direction::to_device, int64_t, _64)
WARPSIM_TRANSFERS(Get, Direction::to_host, int64_t, _64)
#undef WARPSIM_TRANSFERS
