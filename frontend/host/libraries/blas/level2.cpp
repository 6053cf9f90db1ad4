// Level 2: a matrix and vectors. For real numbers, Hermitian is symmetric, so `hbmv` serves `sbmv` too, and so on.
#include "frontend/host/libraries/blas/families.h"

namespace warpsim::libraries::blas {
namespace {

using enum Structure;

Operand stepped(const char* name, Pointer pointer, Index count, Index increment) {
  require(increment != 0, "an increment is zero");
  return vector_at(name, pointer, count, increment);
}

struct VectorBatch {
  Index count = 1, stride_x = 0, stride_y = 0;
};

/// y = alpha A x + beta y. Unlike a product of matrices, it leaves y alone if A has no columns.
Product matrix_times_vector(const Call& call, Pointer alpha, const Operand& a, Pointer x, Index incx, Pointer beta,
                            Pointer y, Index incy, VectorBatch batch = {}) {
  return {.alpha = call.factor("alpha", alpha),
          .a = a,
          .b = vector_at("x", x, a.columns(), incx).strided(batch.stride_x),
          .beta = call.factor("beta", beta),
          .c = stepped("y", y, a.columns() == 0 ? 0 : a.rows(), incy).strided(batch.stride_y),
          .count = batch_count(batch.count)};
}

Status mirrored_times_vector(Routine routine, Structure structure, Triangle triangle, Pointer alpha, Pointer a,
                             Pointer x, Index incx, Pointer beta, Pointer y, Index incy) {
  return routine.enter([&](const Call& call) {
    call.submit(matrix_times_vector(call, alpha, one_triangle("A", a, triangle, structure), x, incx, beta, y, incy));
  });
}

Status triangle_times_vector(Routine routine, Triangle triangle, Op op, Diag diag, Pointer a, Pointer x, Index incx) {
  return routine.enter([&](const Call& call) {
    const Operand vector = stepped("x", x, triangle.n, incx);
    call.submit(Product{one, triangular(a, triangle, op, diag), vector, zero, vector});
  });
}

Status solve_for_vector(Routine routine, Triangle triangle, Op op, Diag diag, Pointer a, Pointer x, Index incx) {
  return routine.enter([&](const Call& call) {
    call.submit(Solution{one, triangular(a, triangle, op, diag), stepped("x", x, triangle.n, incx)});
  });
}

Status outer_product(Routine routine, bool conjugates, Index m, Index n, Pointer alpha, Pointer x, Index incx,
                     Pointer y, Index incy, Pointer a, Index lda) {
  return routine.enter([&](const Call& call) {
    call.submit(Product{call.factor("alpha", alpha), stepped("x", x, m, incx),
                        stepped("y", y, n, incy).transposed(conjugates), one, matrix_at("A", a, {m, n}, lda)});
  });
}

Status update_rank_1(Routine routine, Structure structure, Triangle triangle, Pointer alpha, Pointer x, Index incx,
                     Pointer a) {
  return routine.enter([&](const Call& call) {
    const Operand vector = stepped("x", x, triangle.n, incx);
    call.submit(Product{call.factor("alpha", alpha), vector, vector.transposed(structure == hermitian), one,
                        one_triangle("A", a, triangle, structure)});
  });
}

Status update_rank_2(Routine routine, Structure structure, Triangle triangle, Pointer alpha, Pointer x, Index incx,
                     Pointer y, Index incy, Pointer a) {
  return routine.enter([&](const Call& call) {
    call.submit(Product{.alpha = call.factor("alpha", alpha),
                        .a = stepped("x", x, triangle.n, incx),
                        .b = stepped("y", y, triangle.n, incy).transposed(structure == hermitian),
                        .beta = one,
                        .c = one_triangle("A", a, triangle, structure),
                        .adds_transpose = true});
  });
}

}  // namespace

Status gemv_strided(Routine routine, Op op, Index m, Index n, Pointer alpha, Pointer a, Index lda, Index stride_a,
                    Pointer x, Index incx, Index stride_x, Pointer beta, Pointer y, Index incy, Index stride_y,
                    Index count) {
  return routine.enter([&](const Call& call) {
    const Operand matrix = apply(op, matrix_at("A", a, {m, n}, lda)).strided(stride_a);
    call.submit(matrix_times_vector(call, alpha, matrix, x, incx, beta, y, incy, {count, stride_x, stride_y}));
  });
}

Status gemv_batched(Routine routine, Op op, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer x,
                    Index incx, Pointer beta, Pointer y, Index incy, Index count) {
  return gemv_strided(routine, op, m, n, alpha, a, lda, 0, x, incx, 0, beta, y, incy, 0, count);
}

Status gemv(Routine routine, Op op, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx,
            Pointer beta, Pointer y, Index incy) {
  return gemv_batched(routine, op, m, n, alpha, a, lda, x, incx, beta, y, incy, 1);
}

Status gbmv(Routine routine, Op op, Index m, Index n, Index kl, Index ku, Pointer alpha, Pointer a, Index lda,
            Pointer x, Index incx, Pointer beta, Pointer y, Index incy) {
  return routine.enter([&](const Call& call) {
    require(kl >= 0 && ku >= 0, "the width of the band is negative");
    const Operand band = matrix_at("A", a, {m, n, kl, ku}, lda, Storage::band);
    call.submit(matrix_times_vector(call, alpha, apply(op, band), x, incx, beta, y, incy));
  });
}

Status symv(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx,
            Pointer beta, Pointer y, Index incy) {
  return mirrored_times_vector(routine, symmetric, {uplo, n, lda}, alpha, a, x, incx, beta, y, incy);
}

Status hemv(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx,
            Pointer beta, Pointer y, Index incy) {
  return mirrored_times_vector(routine, hermitian, {uplo, n, lda}, alpha, a, x, incx, beta, y, incy);
}

Status hbmv(Routine routine, Uplo uplo, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx,
            Pointer beta, Pointer y, Index incy) {
  return mirrored_times_vector(routine, hermitian, banded(uplo, n, k, lda), alpha, a, x, incx, beta, y, incy);
}

Status hpmv(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer a, Pointer x, Index incx, Pointer beta,
            Pointer y, Index incy) {
  return mirrored_times_vector(routine, hermitian, packed(uplo, n), alpha, a, x, incx, beta, y, incy);
}

Status trmv(Routine routine, Uplo uplo, Op op, Diag diag, Index n, Pointer a, Index lda, Pointer x, Index incx) {
  return triangle_times_vector(routine, {uplo, n, lda}, op, diag, a, x, incx);
}

Status tbmv(Routine routine, Uplo uplo, Op op, Diag diag, Index n, Index k, Pointer a, Index lda, Pointer x,
            Index incx) {
  return triangle_times_vector(routine, banded(uplo, n, k, lda), op, diag, a, x, incx);
}

Status tpmv(Routine routine, Uplo uplo, Op op, Diag diag, Index n, Pointer a, Pointer x, Index incx) {
  return triangle_times_vector(routine, packed(uplo, n), op, diag, a, x, incx);
}

Status trsv(Routine routine, Uplo uplo, Op op, Diag diag, Index n, Pointer a, Index lda, Pointer x, Index incx) {
  return solve_for_vector(routine, {uplo, n, lda}, op, diag, a, x, incx);
}

Status tbsv(Routine routine, Uplo uplo, Op op, Diag diag, Index n, Index k, Pointer a, Index lda, Pointer x,
            Index incx) {
  return solve_for_vector(routine, banded(uplo, n, k, lda), op, diag, a, x, incx);
}

Status tpsv(Routine routine, Uplo uplo, Op op, Diag diag, Index n, Pointer a, Pointer x, Index incx) {
  return solve_for_vector(routine, packed(uplo, n), op, diag, a, x, incx);
}

Status ger(Routine routine, Index m, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a,
           Index lda) {
  return outer_product(routine, false, m, n, alpha, x, incx, y, incy, a, lda);
}

Status gerc(Routine routine, Index m, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a,
            Index lda) {
  return outer_product(routine, true, m, n, alpha, x, incx, y, incy, a, lda);
}

Status syr(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer a, Index lda) {
  return update_rank_1(routine, symmetric, {uplo, n, lda}, alpha, x, incx, a);
}

Status her(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer a, Index lda) {
  return update_rank_1(routine, hermitian, {uplo, n, lda}, alpha, x, incx, a);
}

Status hpr(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer a) {
  return update_rank_1(routine, hermitian, packed(uplo, n), alpha, x, incx, a);
}

Status syr2(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a,
            Index lda) {
  return update_rank_2(routine, symmetric, {uplo, n, lda}, alpha, x, incx, y, incy, a);
}

Status her2(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy, Pointer a,
            Index lda) {
  return update_rank_2(routine, hermitian, {uplo, n, lda}, alpha, x, incx, y, incy, a);
}

Status hpr2(Routine routine, Uplo uplo, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy,
            Pointer a) {
  return update_rank_2(routine, hermitian, packed(uplo, n), alpha, x, incx, y, incy, a);
}

}  // namespace warpsim::libraries::blas
