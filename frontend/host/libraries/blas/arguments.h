#pragma once

#include <cublas_v2.h>

#include "frontend/host/libraries/algebra/multiply.h"
#include "frontend/host/libraries/operand.h"

// From cuBLAS's arguments to operands. Each function throws CallFailure where cuBLAS would refuse.
namespace warpsim::libraries::blas {

using Op = cublasOperation_t;
using Uplo = cublasFillMode_t;
using Diag = cublasDiagType_t;
using Side = cublasSideMode_t;

/// op(operand).
Operand apply(Op op, const Operand& operand);
/// op(matrix), which has these `rows` and `columns`.
Operand general(const char* name, Pointer pointer, Op op, Index rows, Index columns, Index leading);

/// How a square matrix of order `n` is stored, when only one triangle is.
struct Triangle {
  Uplo uplo;
  Index n;
  Index leading = 0;
  Storage storage = Storage::full;
  Index band = n;  ///< The diagonals beside the main one.
};
Triangle banded(Uplo uplo, Index n, Index k, Index leading);
Triangle packed(Uplo uplo, Index n);

Operand one_triangle(const char* name, Pointer pointer, Triangle triangle, Structure structure);
/// op(A).
Operand triangular(Pointer pointer, Triangle triangle, Op op, Diag diag);

bool is_left(Side side);
Index batch_count(Index count);

/// How a general product is computed.
struct Method {
  cudaDataType factor_type;  ///< Of alpha and beta.
  Precision precision;
};
Method method_of(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c);

}  // namespace warpsim::libraries::blas
