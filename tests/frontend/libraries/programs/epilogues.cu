// cuBLASLt: descriptors, orders, batches, pointer modes and epilogues.
#include <cublasLt.h>

#include <cmath>
#include <functional>

#include "common.h"

using Floats = std::vector<float>;
constexpr int M = 16, N = 8, K = 24;
const float one = 1, zero = 0;
cublasLtHandle_t handle;

Floats table(int rows, int columns, const std::function<float(int, int)>& element) {
  Floats elements;
  for (int at = 0; at < rows * columns; ++at) elements.push_back(element(at % rows, at / rows));
  return elements;
}

float a_at(int i, int l) { return ((i * i + 3 * l + i * l) % 5 - 2) / 2.f; }
float b_at(int l, int j) { return ((l * l + j + j * l) % 7 - 3) / 2.f; }
float bias_at(int i, int) { return i % 3 - 1; }
float sum_of(int count, const std::function<float(int)>& term) {
  return count == 0 ? 0 : term(count - 1) + sum_of(count - 1, term);
}
float product_at(int i, int j) {
  return sum_of(K, [&](int l) { return a_at(i, l) * b_at(l, j); });
}
float biased_at(int i, int j) { return product_at(i, j) + bias_at(i, j); }
double gelu(double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

bool is_near(const Buffer<float>& buffer, const Floats& wanted) {
  const Floats found = buffer.values();
  return std::equal(wanted.begin(), wanted.end(), found.begin(), [](float a, float b) { return fabs(a - b) < 0.01; });
}

struct Layout {
  Layout(int rows, int columns, int leading, cudaDataType type = CUDA_R_32F) {
    OK(cublasLtMatrixLayoutCreate(&handle, type, rows, columns, leading));
  }
  ~Layout() { OK(cublasLtMatrixLayoutDestroy(handle)); }
  template <class Value>
  void set(cublasLtMatrixLayoutAttribute_t attribute, Value value) {
    OK(cublasLtMatrixLayoutSetAttribute(handle, attribute, &value, sizeof value));
  }

  cublasLtMatrixLayout_t handle;
};

struct Matmul {
  explicit Matmul(cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT, bool has_bias = false) {
    OK(cublasLtMatmulDescInit(&descriptor, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    if (has_bias) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, +bias);
  }
  template <class Value>
  void set(cublasLtMatmulDescAttributes_t attribute, Value value) {
    OK(cublasLtMatmulDescSetAttribute(&descriptor, attribute, &value, sizeof value));
  }
  void set_auxiliary(const void* pointer, int64_t leading) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, pointer);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, leading);
  }
  cublasStatus_t run(const float* alpha = &one) {
    return cublasLtMatmul(handle, &descriptor, alpha, a, a_layout.handle, b, b_layout.handle, &zero, d, d_layout.handle,
                          d, d_layout.handle, nullptr, workspace, 1 << 22, nullptr);
  }

  cublasLtMatmulDescOpaque_t descriptor;
  Layout a_layout{M, K, M}, b_layout{K, N, K}, d_layout{M, N, M};
  Buffer<float> a = table(M, K, a_at), b = table(K, N, b_at), bias = table(M, 1, bias_at), d = Buffer<float>(2 * M * N);
  Buffer<char> workspace = Buffer<char>(1 << 22);
};

void relu_and_its_gradient() {
  const Buffer<unsigned char> mask(std::vector<unsigned char>(16 * N));
  Matmul forward(CUBLASLT_EPILOGUE_RELU_AUX_BIAS, true), backward(CUBLASLT_EPILOGUE_DRELU_BGRAD, true);
  forward.set_auxiliary(mask, 128);
  OK(forward.run());
  EXPECT(is_near(forward.d, table(M, N, [](int i, int j) { return fmaxf(biased_at(i, j), 0); })));
  const std::vector<unsigned char> bits = mask.values();
  EXPECT(table(M, N, [&](int i, int j) { return bits[16 * j + i / 8] >> i % 8 & 1; }) ==
         table(M, N, [](int i, int j) { return biased_at(i, j) >= 0; }));

  backward.set_auxiliary(mask, 128);
  OK(backward.run());
  const auto passed = [](int i, int j) { return biased_at(i, j) >= 0 ? product_at(i, j) : 0; };
  EXPECT(is_near(backward.d, table(M, N, passed)));
  EXPECT(
      is_near(backward.bias, table(M, 1, [&](int i, int) { return sum_of(N, [&](int j) { return passed(i, j); }); })));
  forward.set_auxiliary(mask, 64);
  GIVES(CUBLAS_STATUS_INVALID_VALUE, forward.run());
}

void gelu_and_its_gradient() {
  const Buffer<float> input(M * N);
  Matmul forward(CUBLASLT_EPILOGUE_GELU_AUX_BIAS, true), backward(CUBLASLT_EPILOGUE_DGELU);
  forward.set_auxiliary(input, M);
  OK(forward.run());
  EXPECT(is_near(input, table(M, N, biased_at)));
  EXPECT(is_near(forward.d, table(M, N, [](int i, int j) { return gelu(biased_at(i, j)); })));
  backward.set_auxiliary(input, M);
  OK(backward.run());
  const auto slope = [](double x) { return (gelu(x + 1e-5) - gelu(x - 1e-5)) / 2e-5; };
  EXPECT(is_near(backward.d, table(M, N, [&](int i, int j) { return product_at(i, j) * slope(biased_at(i, j)); })));
}

void gradients_of_the_bias() {
  Matmul of_a(CUBLASLT_EPILOGUE_BGRADA, true), of_b(CUBLASLT_EPILOGUE_BGRADB, true);
  OK(of_a.run());
  EXPECT(is_near(of_a.bias, table(M, 1, [](int i, int) { return sum_of(K, [&](int l) { return a_at(i, l); }); })));
  const Floats transposed = table(N, K, [](int j, int l) { return b_at(l, j); });
  OK(cudaMemcpy(of_b.b, transposed.data(), N * K * sizeof(float), cudaMemcpyHostToDevice));
  of_b.set(CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T);
  of_b.b_layout.set(CUBLASLT_MATRIX_LAYOUT_ROWS, uint64_t{N});
  of_b.b_layout.set(CUBLASLT_MATRIX_LAYOUT_COLS, uint64_t{K});
  of_b.b_layout.set(CUBLASLT_MATRIX_LAYOUT_LD, int64_t{N});
  OK(of_b.run());
  EXPECT(is_near(of_b.bias, table(N, 1, [](int j, int) { return sum_of(K, [&](int l) { return b_at(l, j); }); })));
}

void orders_batches_and_factors() {
  Matmul batch;
  batch.d_layout.set(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
  batch.d_layout.set(CUBLASLT_MATRIX_LAYOUT_LD, int64_t{N});
  batch.d_layout.set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t{M * N});
  batch.d_layout.set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2);
  GIVES(CUBLAS_STATUS_INVALID_VALUE, batch.run());
  for (Layout* layout : {&batch.a_layout, &batch.b_layout}) layout->set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2);
  OK(batch.run());
  EXPECT(is_near(batch.d, table(N, 2 * M, [](int j, int i) { return product_at(i % M, j); })));
  batch.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  batch.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, +batch.bias);
  GIVES(CUBLAS_STATUS_NOT_SUPPORTED, batch.run());

  // NVIDIA's library has a vector of alphas only for some types, of which float is none.
  Matmul scaled;
  scaled.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
  OK(scaled.run(scaled.bias));
  EXPECT(is_near(scaled.d, table(M, N, [](int i, int j) { return bias_at(i, j) * product_at(i, j); })));
}

void int8_results_round_and_saturate() {
  using Bytes = std::vector<signed char>;
  cublasLtMatmulDesc_t descriptor;
  OK(cublasLtMatmulDescCreate(&descriptor, CUBLAS_COMPUTE_32I, CUDA_R_32F));
  const cublasOperation_t op = CUBLAS_OP_T;
  OK(cublasLtMatmulDescSetAttribute(descriptor, CUBLASLT_MATMUL_DESC_TRANSA, &op, sizeof op));
  const Layout square(4, 4, 4, CUDA_R_8I), column(4, 1, 4, CUDA_R_8I);
  const Buffer<signed char> a(Bytes{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 9, 0, 0, 0, -9, 0}), b(Bytes{5, 7, 100, 0}), d(4);
  const float half = 0.5f;
  OK(cublasLtMatmul(handle, descriptor, &half, a, square.handle, b, column.handle, &zero, d, column.handle, d,
                    column.handle, nullptr, nullptr, 0, nullptr));
  EXPECT(d.holds({2, 4, 127, -128}));
  OK(cublasLtMatmulDescDestroy(descriptor));
}

void transform() {
  cublasLtMatrixTransformDesc_t descriptor;
  OK(cublasLtMatrixTransformDescCreate(&descriptor, CUDA_R_32F));
  Layout from(2, 2, 2), to(2, 2, 2);
  to.set(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
  const Buffer<float> a{1, 2, 3, 4}, c(4);
  OK(cublasLtMatrixTransform(handle, descriptor, &one, a, from.handle, &zero, nullptr, nullptr, c, to.handle, nullptr));
  EXPECT(c.holds({1, 3, 2, 4}));
  OK(cublasLtMatrixTransformDescDestroy(descriptor));
}

void descriptors() {
  Matmul matmul;
  int32_t type = 0;
  size_t written = 0;
  OK(cublasLtMatmulDescGetAttribute(&matmul.descriptor, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, &type, sizeof type,
                                    &written));
  EXPECT(type == -1 && written == 4);
  OK(cublasLtMatmulDescGetAttribute(&matmul.descriptor, CUBLASLT_MATMUL_DESC_BIAS_POINTER, nullptr, 0, &written));
  EXPECT(written == 8);
  GIVES(CUBLAS_STATUS_INVALID_VALUE,
        cublasLtMatmulDescSetAttribute(&matmul.descriptor, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &type, 4));

  cublasLtMatmulPreference_t preference;
  OK(cublasLtMatmulPreferenceCreate(&preference));
  cublasLtMatmulHeuristicResult_t results[2];
  int found = 0;
  const auto search = [&] {
    return cublasLtMatmulAlgoGetHeuristic(handle, &matmul.descriptor, matmul.a_layout.handle, matmul.b_layout.handle,
                                          matmul.d_layout.handle, matmul.d_layout.handle, preference, 2, results,
                                          &found);
  };
  OK(search());
  EXPECT(found >= 1 && results[0].state == CUBLAS_STATUS_SUCCESS);
  matmul.set(CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUDA_R_64F);
  GIVES(CUBLAS_STATUS_INVALID_VALUE, search());
  matmul.set(CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUDA_R_32F);
  matmul.set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  GIVES(CUBLAS_STATUS_INVALID_VALUE, search());
  OK(cublasLtMatmulPreferenceDestroy(preference));
}

int main() {
  OK(cublasLtCreate(&handle));
  for (const auto test : {relu_and_its_gradient, gelu_and_its_gradient, gradients_of_the_bias,
                          orders_batches_and_factors, int8_results_round_and_saturate, transform, descriptors})
    test();
  OK(cublasLtDestroy(handle));
  puts("done");
}
