#include "frontend/host/libraries/blas/arguments.h"

#include <fmt/core.h>

#include <array>

#include "frontend/host/libraries/call.h"

namespace warpsim::libraries::blas {
namespace {

struct Combination {
  cublasComputeType_t compute;
  cudaDataType factor, input, output;
};

constexpr auto combinations = std::to_array<Combination>({
    {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_8I, CUDA_C_32F},
    {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
});

/// The plain compute type of which this is a variant. Before CUDA 11, data types stood for them.
cublasComputeType_t plain_form_of(int compute) {
  // clang-format off
  switch (compute) {
    case CUBLAS_COMPUTE_16F: case CUBLAS_COMPUTE_16F_PEDANTIC: case CUDA_R_16F:
      return CUBLAS_COMPUTE_16F;
    case CUBLAS_COMPUTE_32I: case CUBLAS_COMPUTE_32I_PEDANTIC: case CUDA_R_32I:
      return CUBLAS_COMPUTE_32I;
    case CUBLAS_COMPUTE_32F: case CUBLAS_COMPUTE_32F_PEDANTIC: case CUDA_R_32F: case CUDA_C_32F:
    case CUBLAS_COMPUTE_32F_FAST_16F: case CUBLAS_COMPUTE_32F_FAST_16BF: case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
      return CUBLAS_COMPUTE_32F;
    case CUBLAS_COMPUTE_64F: case CUBLAS_COMPUTE_64F_PEDANTIC: case CUDA_R_64F: case CUDA_C_64F:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
      return CUBLAS_COMPUTE_64F;
    default:
      throw CallFailure{Error::not_supported, fmt::format("there is no compute type {}", compute)};
  }
  // clang-format on
}

Precision precision_of(cublasComputeType_t compute, const Combination& combination) {
  if (combination.compute == CUBLAS_COMPUTE_64F || combination.compute == CUBLAS_COMPUTE_32I) return Precision::f64;
  if (compute == CUBLAS_COMPUTE_16F_PEDANTIC || compute == CUBLAS_COMPUTE_32F_PEDANTIC) return Precision::f32;
  if (combination.compute == CUBLAS_COMPUTE_16F) return Precision::f16_into_f16;
  if (combination.input == CUDA_R_16F) return Precision::f16_into_f32;
  if (combination.input == CUDA_R_16BF) return Precision::bf16_into_f32;
  // The other two allow half and bfloat16, but a GPU takes tf32 for them too.
  const bool is_fast = compute == CUBLAS_COMPUTE_32F_FAST_TF32 || compute == CUBLAS_COMPUTE_32F_FAST_16F ||
                       compute == CUBLAS_COMPUTE_32F_FAST_16BF;
  return is_fast ? Precision::tf32 : Precision::f32;
}

}  // namespace

Operand apply(Op op, const Operand& operand) {
  require(op == CUBLAS_OP_N || op == CUBLAS_OP_T || op == CUBLAS_OP_C,
          "an operation is none of CUBLAS_OP_N, _T and _C");
  return op == CUBLAS_OP_N ? operand : operand.transposed(op == CUBLAS_OP_C);
}

Operand general(const char* name, Pointer pointer, Op op, Index rows, Index columns, Index leading) {
  return apply(op, matrix_at(name, pointer, op == CUBLAS_OP_N ? Shape{rows, columns} : Shape{columns, rows}, leading));
}

Triangle banded(Uplo uplo, Index n, Index k, Index leading) { return {uplo, n, leading, Storage::band, k}; }
Triangle packed(Uplo uplo, Index n) { return {uplo, n, 0, Storage::packed}; }

Operand one_triangle(const char* name, Pointer pointer, Triangle triangle, Structure structure) {
  const bool is_lower = triangle.uplo == CUBLAS_FILL_MODE_LOWER;
  require(is_lower || triangle.uplo == CUBLAS_FILL_MODE_UPPER, "the fill mode is neither lower nor upper");
  require(triangle.band >= 0, "a size is negative");
  const Shape shape{triangle.n, triangle.n, is_lower ? triangle.band : 0, is_lower ? 0 : triangle.band};
  Operand operand = matrix_at(name, pointer, shape, triangle.leading, triangle.storage).with(structure);
  if (structure == Structure::unit_triangle) (is_lower ? operand.shape.upper : operand.shape.lower) = -1;
  return operand;
}

Operand triangular(Pointer pointer, Triangle triangle, Op op, Diag diag) {
  require(diag == CUBLAS_DIAG_UNIT || diag == CUBLAS_DIAG_NON_UNIT, "the diagonal is neither unit nor non-unit");
  return apply(op, one_triangle("A", pointer, triangle,
                                diag == CUBLAS_DIAG_UNIT ? Structure::unit_triangle : Structure::as_stored));
}

bool is_left(Side side) {
  require(side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT, "the side is neither left nor right");
  return side == CUBLAS_SIDE_LEFT;
}

Index batch_count(Index count) {
  require(count >= 0, "the batch count is negative");
  return count;
}

Method method_of(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c) {
  for (const cudaDataType type : {a, b, c}) {
    if (type >= CUDA_R_8F_E4M3 && type <= CUDA_R_4F_E2M1) refuse("a product of 8-, 6- or 4-bit floating-point numbers");
  }
  const cublasComputeType_t plain = plain_form_of(compute);
  for (const Combination& known : combinations) {
    if (known.compute == plain && known.input == a && known.input == b && known.output == c)
      return {known.factor, precision_of(compute, known)};
  }
  throw CallFailure{Error::not_supported,
                    fmt::format("compute type {} does not multiply {} and {} into {}", int{compute},
                                element_type(a).name, element_type(b).name, element_type(c).name)};
}

}  // namespace warpsim::libraries::blas
