// The general product, in all its forms.
#include "frontend/host/libraries/blas/families.h"

namespace warpsim::libraries::blas {
namespace {

/// An argument of a product, with its leading dimension and its stride in a batch.
struct Argument {
  Pointer pointer;
  Index leading, stride = 0;

  Operand as(const char* name, Op op, Index rows, Index columns) const {
    return general(name, pointer, op, rows, columns, leading).strided(stride);
  }
};

struct Gemm {
  Op transa, transb;
  Index m, n, k;
  const void* alpha;
  Argument a, b;
  const void* beta;
  Argument c;
  Index count;
  cublasComputeType_t compute;
};

/// Products of int8 take four elements at a time.
void require_words(const Operand& operand) {
  require(operand.type->id != CUDA_R_8I ||
              (operand.leading % 4 == 0 && (operand.is_array || host::address_of(operand.start) % 4 == 0)),
          "the pointers and leading dimensions of int8 matrices must be multiples of 4", Error::not_supported);
}

Status run(Routine routine, const Gemm& gemm) {
  return routine.enter([&](const Call& call) {
    const bool is_tf32 = gemm.compute == CUBLAS_COMPUTE_32F && call.allows_tf32();
    const Method method = method_of(is_tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : gemm.compute, gemm.a.pointer.type,
                                    gemm.b.pointer.type, gemm.c.pointer.type);
    const Operand a = gemm.a.as("A", gemm.transa, gemm.m, gemm.k), b = gemm.b.as("B", gemm.transb, gemm.k, gemm.n);
    require_words(a);
    require_words(b);
    call.submit(Product{.alpha = call.factor("alpha", {gemm.alpha, method.factor_type}),
                        .a = a,
                        .b = b,
                        .beta = call.factor("beta", {gemm.beta, method.factor_type}),
                        .c = gemm.c.as("C", CUBLAS_OP_N, gemm.m, gemm.n),
                        .count = batch_count(gemm.count),
                        .precision = method.precision});
  });
}

/// The routines that take no compute type work in that of alpha.
cublasComputeType_t compute_type_of(Pointer alpha) {
  if (alpha.type == CUDA_R_16F) return CUBLAS_COMPUTE_16F;
  return alpha.type == CUDA_R_64F || alpha.type == CUDA_C_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
}

}  // namespace

Status gemm_strided(Routine routine, Op transa, Op transb, Index m, Index n, Index k, Pointer alpha, Pointer a,
                    Index lda, Index stride_a, Pointer b, Index ldb, Index stride_b, Pointer beta, Pointer c, Index ldc,
                    Index stride_c, Index count) {
  return run(routine, {transa,
                       transb,
                       m,
                       n,
                       k,
                       alpha.start,
                       {a, lda, stride_a},
                       {b, ldb, stride_b},
                       beta.start,
                       {c, ldc, stride_c},
                       count,
                       compute_type_of(alpha)});
}

Status gemm_batched(Routine routine, Op transa, Op transb, Index m, Index n, Index k, Pointer alpha, Pointer a,
                    Index lda, Pointer b, Index ldb, Pointer beta, Pointer c, Index ldc, Index count) {
  return gemm_strided(routine, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, count);
}

Status gemm(Routine routine, Op transa, Op transb, Index m, Index n, Index k, Pointer alpha, Pointer a, Index lda,
            Pointer b, Index ldb, Pointer beta, Pointer c, Index ldc) {
  return gemm_batched(routine, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 1);
}

Status gemm_mixed(Routine routine, Op transa, Op transb, Index m, Index n, Index k, Pointer alpha, const void* a,
                  Type a_type, Index lda, const void* b, Type b_type, Index ldb, Pointer beta, void* c, Type c_type,
                  Index ldc) {
  return gemm(routine, transa, transb, m, n, k, alpha, {a, a_type}, lda, {b, b_type}, ldb, beta, {c, c_type}, ldc);
}

// The algorithm, which comes last, only tunes a GPU's speed.

Status gemm_strided_ex(Routine routine, Op transa, Op transb, Index m, Index n, Index k, const void* alpha,
                       const void* a, Type a_type, Index lda, Index stride_a, const void* b, Type b_type, Index ldb,
                       Index stride_b, const void* beta, void* c, Type c_type, Index ldc, Index stride_c, Index count,
                       cublasComputeType_t compute, cublasGemmAlgo_t) {
  const Argument left{{a, a_type}, lda, stride_a}, right{{b, b_type}, ldb, stride_b}, sum{{c, c_type}, ldc, stride_c};
  return run(routine, {transa, transb, m, n, k, alpha, left, right, beta, sum, count, compute});
}

Status gemm_batched_ex(Routine routine, Op transa, Op transb, Index m, Index n, Index k, const void* alpha,
                       const void* a, Type a_type, Index lda, const void* b, Type b_type, Index ldb, const void* beta,
                       const void* c, Type c_type, Index ldc, Index count, cublasComputeType_t compute,
                       cublasGemmAlgo_t) {
  const Argument left{{a, a_type, true}, lda}, right{{b, b_type, true}, ldb}, sum{{c, c_type, true}, ldc};
  return run(routine, {transa, transb, m, n, k, alpha, left, right, beta, sum, count, compute});
}

Status gemm_ex(Routine routine, Op transa, Op transb, Index m, Index n, Index k, const void* alpha, const void* a,
               Type a_type, Index lda, const void* b, Type b_type, Index ldb, const void* beta, void* c, Type c_type,
               Index ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  return gemm_strided_ex(routine, transa, transb, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0, beta, c, c_type,
                         ldc, 0, 1, compute, algorithm);
}

}  // namespace warpsim::libraries::blas
