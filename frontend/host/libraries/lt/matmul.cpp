// cuBLASLt's handles, products and transforms.
#include <fmt/core.h>

#include "frontend/host/libraries/blas/routine.h"
#include "frontend/host/libraries/lt/epilogue.h"

namespace warpsim::libraries::lt {
namespace {

using namespace blas;

struct LtHandle {
  static constexpr const char* noun = "cuBLASLt handle";
};

/// A cuBLAS handle serves as well, and PyTorch passes one.
void check_handle(host::Context& context, cublasLtHandle_t handle) {
  if (context.objects().find<Settings>(handle) == nullptr) context.objects().get<LtHandle>(handle);
}

/// A matrix argument.
struct Laid {
  const void* start;
  cublasLtMatrixLayout_t layout;

  cudaDataType type() const { return static_cast<cudaDataType>(descriptor(layout)[CUBLASLT_MATRIX_LAYOUT_TYPE]); }
  Index count() const { return descriptor(layout)[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT]; }

  Operand as(const char* name, Index op = CUBLAS_OP_N) const {
    const Descriptor& given = descriptor(layout);
    const Index order = given[CUBLASLT_MATRIX_LAYOUT_ORDER];
    require(order >= CUBLASLT_ORDER_COL && order <= CUBLASLT_ORDER_COL32_2R_4R4, "there is no such order");
    if (order > CUBLASLT_ORDER_ROW) refuse("a matrix in one of cuBLASLt's tiled orders");
    if (given[CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET] != 0) refuse("CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET");
    const Pointer pointer{start, type(), given[CUBLASLT_MATRIX_LAYOUT_BATCH_MODE] == CUBLASLT_BATCH_MODE_POINTER_ARRAY};
    // A matrix that is stored by rows is the transpose of one that is stored by columns.
    const Operand matrix = general(name, pointer, order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N,
                                   given[CUBLASLT_MATRIX_LAYOUT_ROWS], given[CUBLASLT_MATRIX_LAYOUT_COLS],
                                   given[CUBLASLT_MATRIX_LAYOUT_LD]);
    return apply(static_cast<Op>(op), matrix.strided(given[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET]));
  }
};

void require_size(const Operand& operand, Index rows, Index columns) {
  if (operand.rows() == rows && operand.columns() == columns) return;
  throw CallFailure{Error::invalid_value, fmt::format("op({}) is {} x {}, where {} x {} is due", operand.name,
                                                      operand.rows(), operand.columns(), rows, columns)};
}

Index common_count(std::initializer_list<Laid> matrices) {
  const Index count = matrices.begin()->count();
  for (const Laid& matrix : matrices) require(matrix.count() == count, "the layouts differ in their batch counts");
  return batch_count(count);
}

Precision check_types(const Descriptor& matmul, Laid a, Laid b, Laid c, Laid d) {
  const auto compute = static_cast<cublasComputeType_t>(matmul[CUBLASLT_MATMUL_DESC_COMPUTE_TYPE]);
  // Beyond what cublasGemmEx does, sums of int8 may be scaled by a float and stored as int8.
  const bool is_requantised = d.type() == CUDA_R_8I;
  const Method method = method_of(compute, a.type(), b.type(), is_requantised ? CUDA_R_32I : d.type());
  require(c.type() == d.type(), "C and D differ in type", Error::not_supported);
  require(matmul[CUBLASLT_MATMUL_DESC_SCALE_TYPE] == (is_requantised ? CUDA_R_32F : method.factor_type),
          "the scale type does not suit the compute type and the matrices");
  return method.precision;
}

/// All but alpha and beta, which the search for an algorithm is not given.
Product product_of(const Descriptor& matmul, Laid a, Laid b, Laid c, Laid d) {
  for (const int scaling : {CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
                            CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER,
                            CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER,
                            CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER}) {
    if (matmul[scaling] != 0) refuse(matmul.name_of(scaling));
  }
  if (matmul[CUBLASLT_MATMUL_DESC_FILL_MODE] != CUBLAS_FILL_MODE_FULL) refuse("CUBLASLT_MATMUL_DESC_FILL_MODE");
  require(matmul[CUBLASLT_MATMUL_DESC_TRANSC] == CUBLAS_OP_N, "C cannot be transposed", Error::not_supported);
  const Precision precision = check_types(matmul, a, b, c, d);
  const Operand right = b.as("B", matmul[CUBLASLT_MATMUL_DESC_TRANSB]);
  Product product{one,
                  a.as("A", matmul[CUBLASLT_MATMUL_DESC_TRANSA]),
                  right,
                  zero,
                  c.as("C"),
                  d.as("D"),
                  common_count({a, b, c, d}),
                  precision};
  require_size(right, product.a.columns(), right.columns());
  require_size(product.c, product.a.rows(), right.columns());
  require_size(product.d, product.a.rows(), right.columns());
  return product;
}

void set_factors(Product& product, host::Context& context, Index mode, Pointer alpha, Pointer beta,
                 Index alpha_stride = 0) {
  require(mode >= CUBLASLT_POINTER_MODE_HOST && mode <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST,
          "there is no such pointer mode");
  const Index rows = product.d.rows();
  product.alpha = mode >= CUBLASLT_POINTER_MODE_DEVICE_VECTOR
                      ? vector_at("alpha", alpha, rows).strided(alpha_stride)
                      : factor_at(context, "alpha", alpha, mode == CUBLASLT_POINTER_MODE_HOST);
  if (mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO) return;
  product.beta = mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR
                     ? vector_at("beta", beta, rows)
                     : factor_at(context, "beta", beta, mode != CUBLASLT_POINTER_MODE_DEVICE);
}

/// There is one algorithm. It does all that the descriptors can ask, with no workspace.
cublasLtMatmulHeuristicResult_t algorithm_for(cublasLtMatmulDesc_t matmul, cublasLtMatrixLayout_t a,
                                              cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                                              cublasLtMatrixLayout_t d) {
  const Epilogue checked(descriptor(matmul), product_of(descriptor(matmul), {{}, a}, {{}, b}, {{}, c}, {{}, d}));
  return {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
}

}  // namespace
}  // namespace warpsim::libraries::lt

using namespace warpsim;
using namespace warpsim::libraries;
using namespace warpsim::libraries::lt;

size_t cublasLtGetVersion() { return blas::version.number(10000); }
cublasStatus_t cublasLtGetProperty(libraryPropertyType property, int* value) {
  return cublasGetProperty(property, value);
}
const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return blas_call([&](host::Context& context) {
    pointee(handle) = static_cast<cublasLtHandle_t>(context.objects().add(LtHandle{}));
  });
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return blas_call([&](host::Context& context) { context.objects().remove<LtHandle>(handle); });
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  return blas_call([&](host::Context& context) {
    check_handle(context, handle);
    descriptor(preference);
    require(wanted > 0, "no algorithm is asked for");
    pointee(found) = 0;
    pointee(results) = algorithm_for(matmul, a, b, c, d);
    std::fill_n(results + 1, wanted - 1, cublasLtMatmulHeuristicResult_t{.state = CUBLAS_STATUS_NOT_INITIALIZED});
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, cublasLtMatrixLayout_t a,
                                       cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t*, cublasLtMatmulHeuristicResult_t* result) {
  return blas_call([&](host::Context& context) {
    check_handle(context, handle);
    pointee(result) = algorithm_for(matmul, a, b, c, d);
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, const void* alpha, const void* a,
                              cublasLtMatrixLayout_t a_layout, const void* b, cublasLtMatrixLayout_t b_layout,
                              const void* beta, const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t*, void* workspace,
                              size_t workspace_bytes, cudaStream_t stream) {
  return blas_call([&](host::Context& context) {
    check_handle(context, handle);
    check_workspace(context, workspace, workspace_bytes);
    const Descriptor& given = descriptor(matmul);
    Product product = product_of(given, {a, a_layout}, {b, b_layout}, {c, c_layout}, {d, d_layout});
    const auto scale = static_cast<cudaDataType>(given[CUBLASLT_MATMUL_DESC_SCALE_TYPE]);
    set_factors(product, context, given[CUBLASLT_MATMUL_DESC_POINTER_MODE], {alpha, scale}, {beta, scale},
                given[CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE]);
    submit(context, stream, "cublasLtMatmul", [product, epilogue = Epilogue(given, product)](Device& device) {
      if (product.d.bytes_spanned() == 0) return;
      for (Index member = 0; member < product.count; ++member) {
        Matrix result = product.evaluate(device, member);
        epilogue.apply(result, product, device.memory, member);
        device.memory.store(device.memory.member(product.d, member), result);
      }
    });
  });
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t transform,
                                       const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                                       const void* beta, const void* b, cublasLtMatrixLayout_t b_layout, void* c,
                                       cublasLtMatrixLayout_t c_layout, cudaStream_t stream) {
  return blas_call([&](host::Context& context) {
    check_handle(context, handle);
    const Descriptor& given = descriptor(transform);
    const Laid output{c, c_layout};
    // An input whose factor is zero may go without a layout.
    const auto input = [&](const char* name, Laid matrix, int op) {
      if (matrix.layout == nullptr) return Laid{nullptr, c_layout}.as(name);
      common_count({matrix, output});
      Operand operand = matrix.as(name, given[op]);
      require_size(operand, output.as("C").rows(), output.as("C").columns());
      return operand;
    };
    Product product{one,
                    input("A", {a, a_layout}, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA),
                    {},
                    zero,
                    input("B", {b, b_layout}, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB),
                    output.as("C"),
                    batch_count(output.count())};
    const auto scale = static_cast<cudaDataType>(given[CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE]);
    const Index mode = given[CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE];
    // So may its factor.
    const bool lacks_beta = beta == nullptr && b == nullptr;
    set_factors(product, context, mode, {alpha, scale}, {lacks_beta ? alpha : beta, scale});
    if (lacks_beta) product.beta = zero;
    submit(context, stream, "cublasLtMatrixTransform", [product](Device& device) { product.run(device); });
  });
}
