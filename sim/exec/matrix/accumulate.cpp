#include "sim/exec/matrix/accumulate.h"

#include "sim/exec/compute/half.h"

namespace warpsim::sim::matrix {
namespace {

using namespace compute;
using isa::Type;

/// Every shape has a multiple of this many columns; the loops over them vectorise.
constexpr unsigned strip = 8;
using Strip = std::array<double, strip>;

double least_normal(Type type) { return type == Type::f16 ? 0x1p-14 : 0x1p-126; }

/// Two to the power of a number's stored exponent. Zero has none.
double magnitude(double value, double least) {
  const auto power = std::bit_cast<double>(to_word(value) & u64{0x7FF} << 52);
  return value == 0 ? 0 : std::max(power, least);
}

double round_sum(double sum, Type type) {
  if (type == Type::f16) return F16::to_float(F16::from_float(round_to_odd(sum))) + 0.0;
  if (std::abs(sum) >= 0x1p128) return sum * std::numeric_limits<double>::infinity();
  const auto nearest = static_cast<float>(sum);
  return from_word<float>(to_word(nearest) - static_cast<u32>(std::abs(nearest) > std::abs(sum))) + 0.0;
}

/// Adds `depth` products to a strip of sums. The exponent of a product is the sum of its factors', unnormalised.
void add_aligned(double* sums, const double* a, const double* b, unsigned b_stride, unsigned depth, Type factor,
                 Type sum) {
  constexpr double least_alignment = 0x1p-133, kept = 0x1p25;
  const double least_factor = least_normal(factor), least_sum = least_normal(sum);
  Strip largest, scale, total;
  for (unsigned j = 0; j < strip; ++j) largest[j] = std::max(magnitude(sums[j], least_sum), least_alignment);
  for (unsigned k = 0; k < depth; ++k) {
    const double of_a = magnitude(a[k], least_factor);
#pragma GCC unroll 1
    for (unsigned j = 0; j < strip; ++j) {
      const double of_product = of_a * magnitude(b[k * b_stride + j], least_factor);
      largest[j] = of_product > largest[j] ? of_product : largest[j];
    }
  }
  for (unsigned j = 0; j < strip; ++j) {
    scale[j] = kept / std::min(largest[j], 0x1p300);  // An infinity must not scale itself away.
    total[j] = std::trunc(sums[j] * scale[j]);
  }
  for (unsigned k = 0; k < depth; ++k) {
#pragma GCC unroll 1
    for (unsigned j = 0; j < strip; ++j) total[j] += std::trunc(a[k] * b[k * b_stride + j] * scale[j]);
  }
  for (unsigned j = 0; j < strip; ++j) sums[j] = round_sum(total[j] / scale[j], sum);
}

void add_all_aligned(Matrices& matrices, Type factor, Type sum, unsigned depth) {
  const auto [m, n, k] = matrices.shape;
  for (unsigned first = 0; first < k; first += depth) {
    for (unsigned row = 0; row < m; ++row) {
      for (unsigned column = 0; column < n; column += strip) {
        add_aligned(&matrices.sums[row * n + column], &matrices.a[row * k + first], &matrices.b[first * n + column], n,
                    depth, factor, sum);
      }
    }
  }
}

/// Replaces each sum by `step(sum, a, b)`, for one pair of factors after another.
template <class Step>
void fold(Matrices& matrices, Step step) {
  const auto [m, n, k] = matrices.shape;
  for (unsigned row = 0; row < m; ++row) {
    for (unsigned term = 0; term < k; ++term) {
      for (unsigned column = 0; column < n; ++column) {
        double& sum = matrices.sums[row * n + column];
        sum = step(sum, matrices.a[row * k + term], matrices.b[term * n + column]);
      }
    }
  }
}

}  // namespace

void accumulate_aligned(Matrices& matrices, Type factor, Type sum, unsigned depth) {
  vector_code<add_all_aligned>()(matrices, factor, sum, depth);
}

void accumulate_doubles(Matrices& matrices, Rounding rounding) {
  const RoundingScope scope(rounding);
  fold(matrices, [](double sum, double a, double b) { return settle_nan(std::fma(a, b, sum), a, sum, b); });
}

void accumulate_singles(Matrices& matrices) {
  const unsigned count = matrices.shape.m * matrices.shape.n;
  decltype(matrices.sums) c;
  for (unsigned index = 0; index < count; ++index) c[index] = std::exchange(matrices.sums[index], 0);
  fold(matrices, [](double sum, double a, double b) { return static_cast<float>(sum) + static_cast<float>(a * b); });
  for (unsigned index = 0; index < count; ++index) {
    matrices.sums[index] = static_cast<float>(matrices.sums[index]) + static_cast<float>(c[index]);
  }
}

void accumulate_integers(Matrices& matrices, bool counts_differences) {
  if (counts_differences) return fold(matrices, [](double sum, double a, double b) { return sum + std::abs(a - b); });
  fold(matrices, [](double sum, double a, double b) { return sum + a * b; });
}

}  // namespace warpsim::sim::matrix
