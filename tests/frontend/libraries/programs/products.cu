// What cuBLAS has beyond BLAS: mixed types, batches, pointer modes, copies and statuses. Also the rotations.
#include <cublas_v2.h>

#include <cmath>

#include "common.h"

using Floats = std::vector<float>;
using Halves = std::vector<unsigned short>;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
const float one = 1, zero = 0, two = 2;
cublasHandle_t handle;

bool is_near(const Floats& found, const Floats& wanted) {
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!(fabs(found[i] - wanted[i]) <= 1e-5 * fabs(wanted[i]))) return !printf("[%zu] is %.9g\n", i, found[i]);
  }
  return true;
}

void mixed_types() {
  // In half: 1, 2, 3 and 4; in bfloat16: 1, 2, 3 and 4.
  const Buffer<unsigned short> halves{0x3c00, 0x4000, 0x4200, 0x4400}, brains{0x3f80, 0x4000, 0x4040, 0x4080},
      narrow(4);
  const Buffer<float> wide(4);
  OK(cublasSgemmEx(handle, N, N, 2, 2, 2, &one, halves, CUDA_R_16F, 2, halves, CUDA_R_16F, 2, &zero, wide, CUDA_R_32F,
                   2));
  EXPECT(wide.holds({7, 10, 15, 22}));
  OK(cublasGemmEx(handle, N, N, 2, 2, 2, &one, brains, CUDA_R_16BF, 2, brains, CUDA_R_16BF, 2, &zero, narrow,
                  CUDA_R_16BF, 2, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
  EXPECT(narrow.holds({0x40e0, 0x4120, 0x4170, 0x41b0}));
  const unsigned short half_one = 0x3c00, half_zero = 0;
  const auto as_half = [](const unsigned short* bits) { return (__half*)bits; };
  OK(cublasHgemm(handle, N, N, 2, 2, 2, as_half(&half_one), as_half(halves), 2, as_half(halves), 2, as_half(&half_zero),
                 as_half(narrow), 2));
  EXPECT(narrow.holds({0x4700, 0x4900, 0x4b80, 0x4d80}));
  unsigned short sum = 0;
  OK(cublasDotEx(handle, 4, halves, CUDA_R_16F, 1, halves, CUDA_R_16F, 1, &sum, CUDA_R_16F, CUDA_R_32F));
  EXPECT(sum == 0x4f80);
  OK(cublasAxpyEx(handle, 2, &two, CUDA_R_32F, halves, CUDA_R_16F, 1, narrow, CUDA_R_16F, 1, CUDA_R_32F));
  EXPECT(narrow.holds({0x4880, 0x4b00, 0x4b80, 0x4d80}));
  GIVES(CUBLAS_STATUS_NOT_SUPPORTED,
        cublasGemmEx(handle, N, N, 2, 2, 2, &one, halves, CUDA_R_16F, 2, brains, CUDA_R_16BF, 2, &zero, wide,
                     CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));

  // Sums that a float could not hold.
  const int k = 2052, int_one = 1, int_zero = 0;
  std::vector<signed char> large(4 * k, 127);
  large[0] = 126;
  const Buffer<signed char> bytes(large);
  const Buffer<int> sums(16);
  const auto int_product = [&](int depth) {
    return cublasGemmEx(handle, T, N, 4, 4, depth, &int_one, bytes, CUDA_R_8I, depth, bytes, CUDA_R_8I, depth,
                        &int_zero, sums, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
  };
  OK(int_product(k));
  EXPECT(sums.values()[1] == 127 * 127 * k - 127);
  GIVES(CUBLAS_STATUS_NOT_SUPPORTED, int_product(k - 1));
}

void tensor_core_sums() {
  const int n = 17, k = 40;
  const Buffer<unsigned short> ones(Halves(n * k, 0x3c00)), narrow(n * n);
  const Buffer<float> wide(n * n);
  // In each column the first 16 terms are 2048 and three quarters of a float's last bit. Each later step adds 1.
  Halves columns(k * n);
  for (int at = 0; at < k * n; at += k)
    columns[at] = 0x6800, columns[at + 16] = columns[at + 32] = 0x3c00, columns[at + 1] = 0x0a00;
  const Buffer<unsigned short> terms(columns);
  OK(cublasGemmEx(handle, N, N, n, n, k, &one, ones, CUDA_R_16F, n, terms, CUDA_R_16F, k, &zero, wide, CUDA_R_32F, n,
                  CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  EXPECT(wide.values() == Floats(n * n, 2050));
  const unsigned short half_one = 0x3c00, half_zero = 0;
  OK(cublasGemmEx(handle, N, N, n, n, k, &half_one, ones, CUDA_R_16F, n, terms, CUDA_R_16F, k, &half_zero, narrow,
                  CUDA_R_16F, n, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT));
  EXPECT(narrow.values() == Halves(n * n, 0x6800));
}

/// What is left of `value` after a product with the identity. It is wide enough for several threads.
float rounded(float value, cublasComputeType_t compute) {
  const int n = 512;
  Floats identity(n * n);
  for (int i = 0; i < n; ++i) identity[i * n + i] = 1;
  const Buffer<float> a(Floats(n * n, value)), b(identity), c(n * n);
  OK(cublasGemmEx(handle, T, N, n, n, n, &one, a, CUDA_R_32F, n, b, CUDA_R_32F, n, &zero, c, CUDA_R_32F, n, compute,
                  CUBLAS_GEMM_DEFAULT));
  const Floats result = c.values();
  EXPECT(result == Floats(n * n, result[0]));
  return result[0];
}

void precisions() {
  EXPECT(rounded(0x1.001p0, CUBLAS_COMPUTE_32F) == 0x1.001p0);
  EXPECT(rounded(0x1.001p0, CUBLAS_COMPUTE_32F_FAST_TF32) == 1);
  EXPECT(rounded(0x1.003p0, CUBLAS_COMPUTE_32F_FAST_TF32) == 0x1.004p0);
  EXPECT(rounded(0x1.002p0, CUBLAS_COMPUTE_32F_FAST_TF32) == 1);
  EXPECT(rounded(0x1.005p20, CUBLAS_COMPUTE_32F_FAST_16F) == 0x1.004p20);
  OK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  EXPECT(rounded(0x1.001p0, CUBLAS_COMPUTE_32F) == 1);
  EXPECT(rounded(0x1.001p0, CUBLAS_COMPUTE_32F_PEDANTIC) == 0x1.001p0);
  OK(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
}

void batches() {
  const Buffer<float> a{1, 0, 2, 1, 2, 0, 0, 4}, x{1, 2}, y(4);
  OK(cublasSgemvStridedBatched(handle, N, 2, 2, &one, a, 2, 4, x, 1, 0, &zero, y, 1, 2, 2));
  EXPECT(y.holds({5, 2, 2, 8}));
  const Buffer<float*> as{a, a + 4}, xs{x, x}, ys{y, y + 2};
  OK(cublasSgemmBatched(handle, N, N, 2, 1, 2, &one, as, 2, xs, 2, &one, ys, 2, 2));
  EXPECT(y.holds({10, 4, 4, 16}));
  OK(cublasStrsmBatched(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_NON_UNIT, 2, 1, &one, as, 2,
                        ys, 2, 2));
  EXPECT(y.holds({2, 4, 2, 4}));
}

void scalars_on_the_device() {
  const Buffer<float> x{3, 4}, length(1);
  OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasSnrm2(handle, 2, x, 1, length));
  OK(cublasSscal(handle, 2, length, x, 1));
  OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
  EXPECT(is_near(x.values(), {15, 20}));
}

void copies() {
  const Floats from{1, 2, 3, 4, 5, 6};
  Floats back(4);
  const Buffer<float> device(Floats(6, 0));
  OK(cublasSetVector(3, 4, from.data(), 2, device, 1));
  OK(cublasSetMatrixAsync(1, 2, 4, &from[4], 1, device + 3, 2, nullptr));
  EXPECT(device.holds({1, 3, 5, 5, 0, 6}));
  OK(cublasGetMatrix(2, 2, 4, device, 3, back.data(), 2));
  EXPECT(back == Floats{1, 3, 5, 0});
  GIVES(CUBLAS_STATUS_INVALID_VALUE, cublasGetVector(2, 4, device, 0, back.data(), 1));

  // A signalling NaN keeps its bits.
  const Buffer<unsigned> bits{0x7f800001, 0};
  OK(cublasScopy(handle, 1, (float*)+bits, 1, (float*)+bits + 1, 1));
  EXPECT(bits.holds({0x7f800001, 0x7f800001}));
}

void rotations() {
  float a = 3, b = -4, c, s;
  OK(cublasSrotg(handle, &a, &b, &c, &s));
  EXPECT(is_near({a, b, c, s}, {-5, -1 / 0.6f, -0.6f, 0.8f}));
  cuComplex p{0, 3}, q{4, 0}, sine;
  OK(cublasCrotg(handle, &p, &q, &c, &sine));
  EXPECT(is_near({p.x, p.y, c, sine.x, sine.y}, {0, 5, 0.6f, 0, 0.8f}));

  // Each of the three forms takes (x, y) to (x', 0), and keeps the weighted length.
  for (const Floats& given : {Floats{2, 1, 3, 1}, Floats{1, 2, 1, 4}, Floats{1e-9f, 1e-9f, 2, 1}}) {
    float d1 = given[0], d2 = given[1], x = given[2], parameters[5] = {};
    OK(cublasSrotmg(handle, &d1, &d2, &x, &given[3], parameters));
    const Buffer<float> point{given[2], given[3]};
    OK(cublasSrotm(handle, 1, point, 1, point + 1, 1, parameters));
    EXPECT(is_near(point.values(), {x}) && fabs(point.values()[1]) < 1e-6 * x);
    EXPECT(is_near({d1 * x * x}, {given[0] * given[2] * given[2] + given[1] * given[3] * given[3]}));
  }
}

void edges() {
  const Buffer<float> a{1, 2, 3, 4}, c{NAN, NAN, INFINITY, 1};
  GIVES(CUBLAS_STATUS_NOT_INITIALIZED, cublasSscal(nullptr, 1, &one, a, 1));
  GIVES(CUBLAS_STATUS_INVALID_VALUE, cublasSgemm(handle, N, N, -1, 2, 2, &one, a, 2, a, 2, &one, c, 2));
  GIVES(CUBLAS_STATUS_INVALID_VALUE, cublasSgemm(handle, N, N, 2, 2, 2, &one, a, 1, a, 2, &one, c, 2));
  GIVES(CUBLAS_STATUS_INVALID_VALUE,
        cublasSgemm(handle, cublasOperation_t(7), N, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2));
  GIVES(CUBLAS_STATUS_INVALID_VALUE, cublasSgemm(handle, N, N, 2, 2, 2, nullptr, a, 2, a, 2, &one, c, 2));
  OK(cublasSgemv(handle, N, 1, 1, &one, a, 2, a, 0, &one, c, 1));
  GIVES(CUBLAS_STATUS_INVALID_VALUE, cublasSgeam(handle, T, N, 2, 2, &one, c, 2, &zero, a, 2, c, 2));
  GIVES(CUBLAS_STATUS_INVALID_VALUE, cublasSetPointerMode(handle, cublasPointerMode_t(2)));
  OK(cublasSgemm(handle, N, N, 0, 2, 2, &one, nullptr, 1, nullptr, 2, &one, nullptr, 1));
  float sum = 7;
  OK(cublasSasum(handle, 2, a, -1, &sum));
  EXPECT(sum == 0);
  sum = 7;
  OK(cublasSdot(handle, 0, a, 1, a, 1, &sum));
  EXPECT(sum == 0);
  OK(cublasSscal(handle, 1, &zero, c, 1));
  EXPECT(std::isnan(c.values()[0]));
  OK(cublasSscal(handle, 2, &two, c + 2, 1));
  EXPECT(c.values()[2] == INFINITY);
  OK(cublasSgeam(handle, T, N, 2, 2, &one, a, 2, &zero, nullptr, 2, c, 2));
  EXPECT(c.holds({1, 3, 2, 4}));
}

void graphs() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  const Buffer<float> x{1, 2};
  OK(cudaStreamCreate(&stream));
  OK(cublasSetStream(handle, stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  float factor = 3;
  OK(cublasSscal(handle, 2, &factor, x, 1));
  factor = 0;
  OK(cudaStreamEndCapture(stream, &graph));
  EXPECT(x.holds({1, 2}));
  OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  for (int launch = 0; launch < 2; ++launch) OK(cudaGraphLaunch(executable, stream));
  EXPECT(x.holds({9, 18}));
}

int main() {
  OK(cublasCreate(&handle));
  for (const auto test : {mixed_types, tensor_core_sums, precisions, batches, scalars_on_the_device, copies, rotations, edges, graphs})
    test();
  OK(cublasDestroy(handle));
  puts("done");
}
