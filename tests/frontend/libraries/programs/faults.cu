// Each argument names a mistake, or something that only looks like one.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <curand.h>

#include <string>

#include "common.h"

constexpr cublasOperation_t N = CUBLAS_OP_N;
const float one = 1, zero = 0;

__global__ void print(const float* value) { printf("%g\n", *value); }

int main(int, char** words) {
  const std::string what = words[1];
  cublasHandle_t handle;
  OK(cublasCreate(&handle));
  // Of two columns, with one element of padding between them that is never written.
  float *a, *c, host[5] = {1, 2, 0, 3, 4};
  OK(cudaMalloc(&a, sizeof host));
  OK(cudaMalloc(&c, sizeof host));
  OK(cublasSetMatrix(2, 2, sizeof(float), host, 3, a, 3));

  if (what == "padding") {
    OK(cublasSgemm(handle, N, N, 2, 2, 2, &one, a, 3, a, 3, &zero, c, 3));
    print<<<1, 1>>>(c + 4);
  } else if (what == "spoilt" || what == "unspoilt") {
    // With a leading dimension of 2, A's first row takes in the padding.
    OK(cublasSgemm(handle, N, N, 2, 2, 2, &one, a, 2, a, 3, &zero, c, 3));
    print<<<1, 1>>>(c + (what == "spoilt" ? 3 : 4));
  } else if (what == "copied") {
    OK(cublasScopy(handle, 5, a, 1, c, 1));
    print<<<1, 1>>>(c + 2);
  } else if (what == "sum") {
    OK(cublasSasum(handle, 5, a, 1, host));
  } else if (what == "operands") {
    const int invalid = CUBLAS_STATUS_INVALID_VALUE;
    GIVES(invalid, cublasSgemm(handle, N, N, 2, 2, 2, &one, a, 3, a, 4, &zero, c, 3));
    GIVES(invalid, cublasSgemmStridedBatched(handle, N, N, 2, 1, 1, &one, a, 2, 0, a, 1, 0, &zero, c, 2, 2, 3));
    GIVES(invalid, cublasSaxpy(handle, 2, &one, host, 1, c, 1));
    GIVES(invalid, cublasSscal(handle, 2, a, c, 1));
    GIVES(invalid, cublasSscal_64(handle, INT64_MAX, &one, c, INT64_MAX));
    GIVES(invalid, cublasSgemmBatched(handle, N, N, 1, 1, 1, &one, (float**)a, 1, (float**)a, 1, &zero,
                                      Buffer<float*>(1), 1, 1));
    GIVES(invalid, cublasLtMatrixLayoutDestroy((cublasLtMatrixLayout_t)8));
    GIVES(CUBLAS_STATUS_NOT_INITIALIZED, cublasSscal((cublasHandle_t)8, 2, &one, c, 1));
    curandGenerator_t generator;
    OK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
    GIVES(CURAND_STATUS_OUT_OF_RANGE, curandGenerateUniform(generator, c, 6));
  } else if (what == "fp8") {
    cublasGemmEx(handle, N, N, 1, 1, 1, &one, a, CUDA_R_8F_E4M3, 1, a, CUDA_R_8F_E4M3, 1, &zero, c, CUDA_R_32F, 1,
                 CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  }
  cudaDeviceSynchronize();
  puts("done");
}
