// Level 3 apart from the general product, and cuBLAS's own `geam` and `dgmm`.
#include "frontend/host/libraries/blas/families.h"

namespace warpsim::libraries::blas {
namespace {

using enum Structure;

/// C = alpha A B + beta C, or with the square matrix A on the right.
Product on_side(Side side, const Factor& alpha, const Operand& a, const Operand& b, const Factor& beta,
                const Operand& c) {
  return is_left(side) ? Product{alpha, a, b, beta, c} : Product{alpha, b, a, beta, c};
}

Status mirrored_times_matrix(Routine routine, Structure structure, Side side, Uplo uplo, Index m, Index n,
                             Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb, Pointer beta, Pointer c,
                             Index ldc) {
  return routine.enter([&](const Call& call) {
    call.submit(on_side(side, call.factor("alpha", alpha),
                        one_triangle("A", a, {uplo, is_left(side) ? m : n, lda}, structure),
                        matrix_at("B", b, {m, n}, ldb), call.factor("beta", beta), matrix_at("C", c, {m, n}, ldc)));
  });
}

/// C = alpha op(A) op(B)' + beta C on one triangle, and for rank 2k the transpose of that product too.
Status update_rank_k(Routine routine, Structure structure, bool is_2k, Uplo uplo, Op op, Index n, Index k,
                     Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb, Pointer beta, Pointer c, Index ldc) {
  return routine.enter([&](const Call& call) {
    require(!element_type(a.type).is_complex || op != (structure == hermitian ? CUBLAS_OP_T : CUBLAS_OP_C),
            "that operation would not keep C's symmetry");
    call.submit(Product{.alpha = call.factor("alpha", alpha),
                        .a = general("A", a, op, n, k, lda),
                        .b = general("B", b, op, n, k, ldb).transposed(structure == hermitian),
                        .beta = call.factor("beta", beta),
                        .c = one_triangle("C", c, {uplo, n, ldc}, structure),
                        .adds_transpose = is_2k});
  });
}

}  // namespace

Status symm(Routine routine, Side side, Uplo uplo, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b,
            Index ldb, Pointer beta, Pointer c, Index ldc) {
  return mirrored_times_matrix(routine, symmetric, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
}

Status hemm(Routine routine, Side side, Uplo uplo, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer b,
            Index ldb, Pointer beta, Pointer c, Index ldc) {
  return mirrored_times_matrix(routine, hermitian, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
}

Status syrk(Routine routine, Uplo uplo, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer beta,
            Pointer c, Index ldc) {
  return syrkx(routine, uplo, op, n, k, alpha, a, lda, a, lda, beta, c, ldc);
}

Status herk(Routine routine, Uplo uplo, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer beta,
            Pointer c, Index ldc) {
  return herkx(routine, uplo, op, n, k, alpha, a, lda, a, lda, beta, c, ldc);
}

Status syrkx(Routine routine, Uplo uplo, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b,
             Index ldb, Pointer beta, Pointer c, Index ldc) {
  return update_rank_k(routine, symmetric, false, uplo, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

Status herkx(Routine routine, Uplo uplo, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b,
             Index ldb, Pointer beta, Pointer c, Index ldc) {
  return update_rank_k(routine, hermitian, false, uplo, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

Status syr2k(Routine routine, Uplo uplo, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b,
             Index ldb, Pointer beta, Pointer c, Index ldc) {
  return update_rank_k(routine, symmetric, true, uplo, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

Status her2k(Routine routine, Uplo uplo, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer b,
             Index ldb, Pointer beta, Pointer c, Index ldc) {
  return update_rank_k(routine, hermitian, true, uplo, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

Status trmm(Routine routine, Side side, Uplo uplo, Op op, Diag diag, Index m, Index n, Pointer alpha, Pointer a,
            Index lda, Pointer b, Index ldb, Pointer c, Index ldc) {
  return routine.enter([&](const Call& call) {
    call.submit(on_side(side, call.factor("alpha", alpha), triangular(a, {uplo, is_left(side) ? m : n, lda}, op, diag),
                        matrix_at("B", b, {m, n}, ldb), zero, matrix_at("C", c, {m, n}, ldc)));
  });
}

Status trsm_batched(Routine routine, Side side, Uplo uplo, Op op, Diag diag, Index m, Index n, Pointer alpha, Pointer a,
                    Index lda, Pointer b, Index ldb, Index count) {
  return routine.enter([&](const Call& call) {
    // X A = B is A' X' = B'.
    const Op turn = is_left(side) ? CUBLAS_OP_N : CUBLAS_OP_T;
    call.submit(Solution{call.factor("alpha", alpha),
                         apply(turn, triangular(a, {uplo, is_left(side) ? m : n, lda}, op, diag)),
                         apply(turn, matrix_at("B", b, {m, n}, ldb)), batch_count(count)});
  });
}

Status trsm(Routine routine, Side side, Uplo uplo, Op op, Diag diag, Index m, Index n, Pointer alpha, Pointer a,
            Index lda, Pointer b, Index ldb) {
  return trsm_batched(routine, side, uplo, op, diag, m, n, alpha, a, lda, b, ldb, 1);
}

Status geam(Routine routine, Op transa, Op transb, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer beta,
            Pointer b, Index ldb, Pointer c, Index ldc) {
  return routine.enter([&](const Call& call) {
    require((a.start != c.start || (transa == CUBLAS_OP_N && lda == ldc)) &&
                (b.start != c.start || (transb == CUBLAS_OP_N && ldb == ldc)),
            "C may replace an input only if that is not transposed, and has the same leading dimension");
    call.submit(Product{call.factor("alpha", alpha),
                        general("A", a, transa, m, n, lda),
                        {},
                        call.factor("beta", beta),
                        general("B", b, transb, m, n, ldb),
                        matrix_at("C", c, {m, n}, ldc)});
  });
}

Status dgmm(Routine routine, Side side, Index m, Index n, Pointer a, Index lda, Pointer x, Index incx, Pointer c,
            Index ldc) {
  return routine.enter([&](const Call& call) {
    call.submit(on_side(side, one, vector_at("x", x, is_left(side) ? m : n, incx).with(diagonal),
                        matrix_at("A", a, {m, n}, lda), zero, matrix_at("C", c, {m, n}, ldc)));
  });
}

}  // namespace warpsim::libraries::blas
