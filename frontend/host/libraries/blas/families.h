#pragma once

#include "frontend/host/libraries/blas/routine.h"

// One function for each family of cublas_routines.def, with the parameters of NVIDIA's manual. It serves every type of
// element and of integer.
namespace warpsim::libraries::blas {

using Type = cudaDataType;

// level1.cpp
Status iamax(Routine, Index n, Pointer x, Index incx, Pointer result);
Status iamin(Routine, Index n, Pointer x, Index incx, Pointer result);
Status asum(Routine, Index n, Pointer x, Index incx, Pointer result);
Status nrm2(Routine, Index n, Pointer x, Index incx, Pointer result);
Status dot(Routine, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer result);
Status dotc(Routine, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer result);
Status axpy(Routine, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy);
Status scal(Routine, Index n, Pointer alpha, Pointer x, Index incx);
Status copy(Routine, Index n, Pointer x, Index incx, Pointer y, Index incy);
Status swap(Routine, Index n, Pointer x, Index incx, Pointer y, Index incy);
Status iamax_ex(Routine, Index n, const void* x, Type, Index incx, Pointer result);
Status iamin_ex(Routine, Index n, const void* x, Type, Index incx, Pointer result);
Status asum_ex(Routine, Index n, const void* x, Type, Index incx, void* result, Type, Type);
Status nrm2_ex(Routine, Index n, const void* x, Type, Index incx, void* result, Type, Type);
Status dot_ex(Routine, Index n, const void* x, Type, Index incx, const void* y, Type, Index incy, void* result, Type,
              Type);
Status dotc_ex(Routine, Index n, const void* x, Type, Index incx, const void* y, Type, Index incy, void* result, Type,
               Type);
Status axpy_ex(Routine, Index n, const void* alpha, Type, const void* x, Type, Index incx, void* y, Type, Index incy,
               Type);
Status scal_ex(Routine, Index n, const void* alpha, Type, void* x, Type, Index incx, Type);
Status copy_ex(Routine, Index n, const void* x, Type, Index incx, void* y, Type, Index incy);
Status swap_ex(Routine, Index n, void* x, Type, Index incx, void* y, Type, Index incy);

// rotations.cpp
Status rot(Routine, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer c, Pointer s);
Status rotm(Routine, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer param);
Status rotg(Routine, Pointer a, Pointer b, Pointer c, Pointer s);
Status rotmg(Routine, Pointer d1, Pointer d2, Pointer x1, Pointer y1, Pointer param);
Status rot_ex(Routine, Index n, void* x, Type, Index incx, void* y, Type, Index incy, const void* c, const void* s,
              Type, Type);
Status rotm_ex(Routine, Index n, void* x, Type, Index incx, void* y, Type, Index incy, const void* param, Type, Type);

// level2.cpp
Status gemv_strided(Routine, Op, Index m, Index n, Pointer alpha, Pointer a, Index lda, Index stride_a, Pointer x,
                    Index incx, Index stride_x, Pointer beta, Pointer y, Index incy, Index stride_y, Index count);
Status gemv_batched(Routine, Op, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx,
                    Pointer beta, Pointer y, Index incy, Index count);
Status gemv(Routine, Op, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx, Pointer beta,
            Pointer y, Index incy);
Status gbmv(Routine, Op, Index m, Index n, Index kl, Index ku, Pointer alpha, Pointer a, Index lda, Pointer x,
            Index incx, Pointer beta, Pointer y, Index incy);
Status symv(Routine, Uplo, Index n, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx, Pointer beta, Pointer y,
            Index incy);
Status hemv(Routine, Uplo, Index n, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx, Pointer beta, Pointer y,
            Index incy);
Status hbmv(Routine, Uplo, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx, Pointer beta,
            Pointer y, Index incy);
Status hpmv(Routine, Uplo, Index n, Pointer alpha, Pointer a, Pointer x, Index incx, Pointer beta, Pointer y,
            Index incy);
Status trmv(Routine, Uplo, Op, Diag, Index n, Pointer a, Index lda, Pointer x, Index incx);
Status tbmv(Routine, Uplo, Op, Diag, Index n, Index k, Pointer a, Index lda, Pointer x, Index incx);
Status tpmv(Routine, Uplo, Op, Diag, Index n, Pointer a, Pointer x, Index incx);
Status trsv(Routine, Uplo, Op, Diag, Index n, Pointer a, Index lda, Pointer x, Index incx);
Status tbsv(Routine, Uplo, Op, Diag, Index n, Index k, Pointer a, Index lda, Pointer x, Index incx);
Status tpsv(Routine, Uplo, Op, Diag, Index n, Pointer a, Pointer x, Index incx);
Status ger(Routine, Index m, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a,
           Index lda);
Status gerc(Routine, Index m, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a,
            Index lda);
Status syr(Routine, Uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer a, Index lda);
Status her(Routine, Uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer a, Index lda);
Status hpr(Routine, Uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer a);
Status syr2(Routine, Uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a, Index lda);
Status her2(Routine, Uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a, Index lda);
Status hpr2(Routine, Uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a);

// gemm.cpp
Status gemm_strided(Routine, Op, Op, Index m, Index n, Index k, Pointer alpha, Pointer a, Index lda, Index stride_a,
                    Pointer b, Index ldb, Index stride_b, Pointer beta, Pointer c, Index ldc, Index stride_c,
                    Index count);
Status gemm_batched(Routine, Op, Op, Index m, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b,
                    Index ldb, Pointer beta, Pointer c, Index ldc, Index count);
Status gemm(Routine, Op, Op, Index m, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb,
            Pointer beta, Pointer c, Index ldc);
Status gemm_mixed(Routine, Op, Op, Index m, Index n, Index k, Pointer alpha, const void* a, Type, Index lda,
                  const void* b, Type, Index ldb, Pointer beta, void* c, Type, Index ldc);
Status gemm_strided_ex(Routine, Op, Op, Index m, Index n, Index k, const void* alpha, const void* a, Type, Index lda,
                       Index stride_a, const void* b, Type, Index ldb, Index stride_b, const void* beta, void* c, Type,
                       Index ldc, Index stride_c, Index count, cublasComputeType_t, cublasGemmAlgo_t);
Status gemm_batched_ex(Routine, Op, Op, Index m, Index n, Index k, const void* alpha, const void* a, Type, Index lda,
                       const void* b, Type, Index ldb, const void* beta, const void* c, Type, Index ldc, Index count,
                       cublasComputeType_t, cublasGemmAlgo_t);
Status gemm_ex(Routine, Op, Op, Index m, Index n, Index k, const void* alpha, const void* a, Type, Index lda,
               const void* b, Type, Index ldb, const void* beta, void* c, Type, Index ldc, cublasComputeType_t,
               cublasGemmAlgo_t);

// level3.cpp
Status symm(Routine, Side, Uplo, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb,
            Pointer beta, Pointer c, Index ldc);
Status hemm(Routine, Side, Uplo, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb,
            Pointer beta, Pointer c, Index ldc);
Status syrk(Routine, Uplo, Op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer beta, Pointer c,
            Index ldc);
Status herk(Routine, Uplo, Op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer beta, Pointer c,
            Index ldc);
Status syrkx(Routine, Uplo, Op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb,
             Pointer beta, Pointer c, Index ldc);
Status herkx(Routine, Uplo, Op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb,
             Pointer beta, Pointer c, Index ldc);
Status syr2k(Routine, Uplo, Op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb,
             Pointer beta, Pointer c, Index ldc);
Status her2k(Routine, Uplo, Op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb,
             Pointer beta, Pointer c, Index ldc);
Status trmm(Routine, Side, Uplo, Op, Diag, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb,
            Pointer c, Index ldc);
Status trsm_batched(Routine, Side, Uplo, Op, Diag, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b,
                    Index ldb, Index count);
Status trsm(Routine, Side, Uplo, Op, Diag, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb);
Status geam(Routine, Op, Op, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer beta, Pointer b, Index ldb,
            Pointer c, Index ldc);
Status dgmm(Routine, Side, Index m, Index n, Pointer a, Index lda, Pointer x, Index incx, Pointer c, Index ldc);

}  // namespace warpsim::libraries::blas
