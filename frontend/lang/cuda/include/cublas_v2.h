// cuBLAS. Its routines are listed in warpsim/cublas_routines.def.
#pragma once

#include "warpsim/cublas_types.h"

#define CUBLAS_V2_H_
#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2

#pragma GCC visibility push(default)
extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count);

// clang-format off
#define WARPSIM_TRANSFERS(way, Int, _64)                                                                               \
  cublasStatus_t cublas##way##Vector##_64(Int n, Int bytes, const void* x, Int incx, void* y, Int incy);               \
  cublasStatus_t cublas##way##Matrix##_64(Int rows, Int columns, Int bytes, const void* a, Int lda, void* b, Int ldb); \
  cublasStatus_t cublas##way##VectorAsync##_64(Int n, Int bytes, const void* x, Int incx, void* y, Int incy,           \
                                               cudaStream_t stream);                                                   \
  cublasStatus_t cublas##way##MatrixAsync##_64(Int rows, Int columns, Int bytes, const void* a, Int lda, void* b,      \
                                               Int ldb, cudaStream_t stream);
// clang-format on
WARPSIM_TRANSFERS(Set, int, )
WARPSIM_TRANSFERS(Get, int, )
WARPSIM_TRANSFERS(Set, int64_t, _64)
WARPSIM_TRANSFERS(Get, int64_t, _64)
#undef WARPSIM_TRANSFERS

}  // extern "C"

// clang-format off
namespace warpsim_blas {
#define WARPSIM_SCOPES(types, Element, Part)                                       \
  namespace types##32 { using T = Element; using Real = Part; using Int = int; }   \
  namespace types##64 { using T = Element; using Real = Part; using Int = int64_t; }
WARPSIM_SCOPES(h, __half, __half)
WARPSIM_SCOPES(s, float, float)
WARPSIM_SCOPES(d, double, double)
WARPSIM_SCOPES(c, cuComplex, float)
WARPSIM_SCOPES(z, cuDoubleComplex, double)
#undef WARPSIM_SCOPES
}  // namespace warpsim_blas

// Programs may call a routine by either name: `cublasSgemm`, or its symbol `cublasSgemm_v2`.
#define WARPSIM_BLAS(scope, name, symbol, family, ...)                   \
  namespace warpsim_blas { namespace scope {                             \
  extern "C" cublasStatus_t name(cublasHandle_t, __VA_ARGS__) __asm__(#symbol); \
  extern "C" decltype(name) symbol;                                      \
  } }                                                                    \
  using warpsim_blas::scope::name;                                       \
  using warpsim_blas::scope::symbol;
// clang-format on
#include "warpsim/cublas_routines.def"
#undef WARPSIM_BLAS
#pragma GCC visibility pop

// Before CUDA 11 a data type said how to compute. The library still understands that.
inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                                   int n, int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                                   const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
                                   cudaDataType c_type, int ldc, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                      cublasComputeType_t(compute), algorithm);
}
inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                          int m, int n, int k, const void* alpha, const void* const a[],
                                          cudaDataType a_type, int lda, const void* const b[], cudaDataType b_type,
                                          int ldb, const void* beta, void* const c[], cudaDataType c_type, int ldc,
                                          int count, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type,
                             ldc, count, cublasComputeType_t(compute), algorithm);
}
inline cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                                 cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                                 const void* a, cudaDataType a_type, int lda, long long stride_a,
                                                 const void* b, cudaDataType b_type, int ldb, long long stride_b,
                                                 const void* beta, void* c, cudaDataType c_type, int ldc,
                                                 long long stride_c, int count, cudaDataType compute,
                                                 cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, stride_a, b, b_type, ldb,
                                    stride_b, beta, c, c_type, ldc, stride_c, count, cublasComputeType_t(compute),
                                    algorithm);
}
