#include "frontend/host/libraries/lt/epilogue.h"

#include <numbers>

namespace warpsim::libraries::lt {
namespace {

/// The bits of which each cublasLtEpilogue_t is made.
enum Step : std::uint16_t {
  relu = 2,
  add_bias = 4,
  relu_gradient = 8,
  bias_gradient = 16,
  gelu = 32,
  gelu_gradient = 64,
  auxiliary = 128,
  bias_gradient_of_a = 256,
  bias_gradient_of_b = 512,
};

constexpr unsigned epilogues[] = {
    CUBLASLT_EPILOGUE_DEFAULT,    CUBLASLT_EPILOGUE_BIAS,          CUBLASLT_EPILOGUE_BGRADA,
    CUBLASLT_EPILOGUE_BGRADB,     CUBLASLT_EPILOGUE_RELU,          CUBLASLT_EPILOGUE_RELU_BIAS,
    CUBLASLT_EPILOGUE_RELU_AUX,   CUBLASLT_EPILOGUE_RELU_AUX_BIAS, CUBLASLT_EPILOGUE_GELU,
    CUBLASLT_EPILOGUE_GELU_BIAS,  CUBLASLT_EPILOGUE_GELU_AUX,      CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
    CUBLASLT_EPILOGUE_DRELU,      CUBLASLT_EPILOGUE_DRELU_BGRAD,   CUBLASLT_EPILOGUE_DGELU,
    CUBLASLT_EPILOGUE_DGELU_BGRAD};

// GELU is the approximation x (1 + tanh(u)) / 2, where u = sqrt(2 / pi) (x + cubic x^3).
constexpr double gelu_scale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi, gelu_cubic = 0.044715;

double gelu_tanh(double x) { return std::tanh(gelu_scale * (x + gelu_cubic * x * x * x)); }
Number gelu_of(Number x) { return x.derived(x.real * (1 + gelu_tanh(x.real)) / 2); }
Number gelu_slope(Number x) {
  const double tanh = gelu_tanh(x.real), slope_of_u = gelu_scale * (1 + 3 * gelu_cubic * x.real * x.real);
  return x.derived((1 + tanh + x.real * (1 - tanh * tanh) * slope_of_u) / 2);
}

/// A bit for each element that is not negative, eight rows to a byte.
Matrix relu_mask(const Matrix& input) {
  Matrix mask({(input.shape().rows + 7) / 8, input.shape().columns});
  input.shape().for_each([&](Index i, Index j) {
    mask.set(i / 8, j, mask(i / 8, j) + input(i, j).derived(input(i, j).real >= 0 ? 1 << i % 8 : 0));
  });
  return mask;
}

Matrix row_sums(const Matrix& matrix) {
  Matrix sums({matrix.shape().rows, 1});
  matrix.shape().for_each([&](Index i, Index j) { sums.set(i, 0, sums(i) + matrix(i, j)); });
  return sums;
}

/// An attribute's pointer, and its type, which is `usual` unless another attribute says otherwise.
Pointer pointer_in(const Descriptor& matmul, int pointer, int type, cudaDataType usual) {
  return {host::pointer_to(matmul[pointer]), matmul[type] == -1 ? usual : static_cast<cudaDataType>(matmul[type])};
}

Operand auxiliary_of(const Descriptor& matmul, const Operand& d, bool is_mask) {
  const Pointer pointer = pointer_in(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
                                     CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, d.type->id);
  const Index leading = matmul[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD];
  const Index stride = matmul[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE];
  if (!is_mask) {
    require(leading % 8 == 0, "the leading dimension of GELU's auxiliary matrix must be a multiple of 8");
    return matrix_at("aux", pointer, {d.rows(), d.columns()}, leading).strided(stride);
  }
  require(leading % 128 == 0, "the leading dimension of ReLU's mask must be a multiple of 128 bits");
  return matrix_at("aux", {pointer.start, CUDA_R_8U}, {(d.rows() + 7) / 8, d.columns()}, leading / 8)
      .strided(stride / 8);
}

}  // namespace

Epilogue::Epilogue(const Descriptor& matmul, const blas::Product& product)
    : steps_(matmul[CUBLASLT_MATMUL_DESC_EPILOGUE]) {
  require(std::ranges::count(epilogues, steps_) == 1, "there is no such epilogue");
  if (steps_ == CUBLASLT_EPILOGUE_DEFAULT) return;
  const Operand& d = product.d;
  require(!d.type->is_complex, "complex products have no epilogues", Error::not_supported);
  if (has(add_bias | bias_gradient | bias_gradient_of_a | bias_gradient_of_b)) {
    require(!d.is_transposed, "a result that is stored by rows cannot have a bias", Error::not_supported);
    const Pointer bias = pointer_in(matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE,
                                    d.type->id == CUDA_R_8I ? CUDA_R_32F : d.type->id);
    bias_ = vector_at("bias", bias, has(bias_gradient_of_b) ? d.columns() : d.rows())
                .strided(matmul[CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE]);
  }
  if (has(auxiliary)) auxiliary_ = auxiliary_of(matmul, d, has(relu | relu_gradient));
}

void Epilogue::apply(Matrix& result, const blas::Product& product, DeviceMemory& memory, Index member) const {
  const auto load = [&](const Operand& operand) { return memory.load(memory.member(operand, member)); };
  const auto store = [&](const Operand& operand, const Matrix& matrix) {
    memory.store(memory.member(operand, member), matrix);
  };
  if (has(add_bias)) result.transform([bias = load(bias_)](Number x, Index i, Index) { return x + bias(i); });
  if (has(relu)) {
    if (has(auxiliary)) store(auxiliary_, relu_mask(result));
    result.transform([](Number x, Index, Index) { return x.derived(x.real < 0 ? 0 : x.real); });
  }
  if (has(gelu)) {
    if (has(auxiliary)) store(auxiliary_, result);
    result.transform([](Number x, Index, Index) { return gelu_of(x); });
  }
  if (has(relu_gradient)) {
    result.transform([mask = load(auxiliary_)](Number x, Index i, Index j) {
      const Number byte = mask(i / 8, j);
      return byte.derived(0) + ((static_cast<int>(byte.real) >> i % 8 & 1) != 0 ? x : blas::zero);
    });
  }
  if (has(gelu_gradient))
    result.transform([input = load(auxiliary_)](Number x, Index i, Index j) { return x * gelu_slope(input(i, j)); });
  if (has(bias_gradient)) store(bias_, row_sums(result));
  if (has(bias_gradient_of_a)) store(bias_, row_sums(load(product.a)));
  if (has(bias_gradient_of_b) && product.b) store(bias_, row_sums(load(product.b->transposed())));
}

}  // namespace warpsim::libraries::lt
