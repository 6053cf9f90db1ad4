#include "frontend/host/libraries/blas/product.h"

namespace warpsim::libraries::blas {
namespace {

bool is_just(const Matrix& factor, double value) { return factor.shape().rows == 1 && factor(0).is_exactly(value); }

Number of_row(const Matrix& factor, Index row) { return factor(factor.shape().rows == 1 ? 0 : row); }

void scale(Matrix& matrix, const Matrix& factor) {
  if (!is_just(factor, 1)) matrix.transform([&](Number x, Index i, Index) { return of_row(factor, i) * x; });
}

/// alpha A B.
Matrix first_term(const Product& product, const Matrix& alpha, Device& device, Index member) {
  if (is_just(alpha, 0)) return Matrix({product.d.rows(), product.d.columns()});
  DeviceMemory& memory = device.memory;
  Matrix term = memory.load(memory.member(product.a, member));
  if (product.b)
    term = multiply(std::move(term), memory.load(memory.member(*product.b, member)), product.precision, device.threads);
  scale(term, alpha);
  if (product.adds_transpose) {
    const Matrix other = transposed(term, product.d.structure == Structure::hermitian);
    term.transform([&](Number x, Index i, Index j) { return x + other(i, j); });
  }
  return term;
}

}  // namespace

Factor factor_at(host::Context& context, const char* name, Pointer pointer, bool is_on_host) {
  Operand place = vector_at(name, pointer, 1);
  if (!is_on_host) return place;
  place.is_on_host = true;
  return DeviceMemory(context.memory()).load(place)(0);
}

Precision precision_of(const Operand& operand) {
  return operand.type->id == CUDA_R_64F || operand.type->id == CUDA_C_64F ? Precision::f64 : Precision::f32;
}

Matrix Product::evaluate(Device& device, Index member) const {
  DeviceMemory& memory = device.memory;
  // First, so that wrong sizes are reported before they can cost time or memory.
  memory.check(memory.member(d, member));
  Matrix result = first_term(*this, alpha.load(memory, member), device, member);
  const Matrix factor = beta.load(memory);
  if (is_just(factor, 0)) return result;
  const Matrix old = memory.load(memory.member(c, member));
  result.transform([&](Number x, Index i, Index j) { return x + of_row(factor, i) * old(i, j); });
  return result;
}

void Product::run(Device& device) const {
  DeviceMemory& memory = device.memory;
  if (d.bytes_spanned() == 0) return;
  const bool is_in_place = c.name == d.name;
  if (is_in_place && is_just(beta.load(memory), 1) && (a.columns() == 0 || is_just(alpha.load(memory), 0))) return;
  for (Index member = 0; member < count; ++member) memory.store(memory.member(d, member), evaluate(device, member));
}

void Solution::run(Device& device) const {
  DeviceMemory& memory = device.memory;
  if (b.bytes_spanned() == 0) return;
  const Matrix factor = alpha.load(memory);
  for (Index member = 0; member < count; ++member) {
    const Operand place = memory.member(b, member);
    memory.check(place);
    Matrix x = is_just(factor, 0) ? Matrix({b.rows(), b.columns()}) : memory.load(place);
    scale(x, factor);
    if (!is_just(factor, 0)) solve(memory.load(memory.member(a, member)), x);
    memory.store(place, x);
  }
}

}  // namespace warpsim::libraries::blas
