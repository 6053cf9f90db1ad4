#include "sim/exec/matrix/accumulate.h"

#include <span>

#include "sim/base/vector8.h"
#include "sim/exec/compute/half.h"

namespace warpsim::sim::matrix {
namespace {

using namespace compute;
using isa::Type;

/// Every shape has a multiple of this many columns; the loops over them vectorise.
constexpr unsigned strip = 8;
using Strip = std::array<double, strip>;

double least_normal(Type type) {
  return type == Type::e4m3 ? 0x1p-6 : type == Type::f16 || type == Type::e5m2 ? 0x1p-14 : 0x1p-126;
}

/// What decides how a product's terms are aligned.
struct Precision {
  Type a, b, sum;
  double kept = 0x1p25;  ///< From the largest term down to the last bit that counts.
};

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
void add_aligned(double* sums, const double* a, const double* b, unsigned b_stride, unsigned depth,
                 Precision precision) {
  constexpr double least_alignment = 0x1p-133;
  const auto [a_type, b_type, sum, kept] = precision;
  const double least_a = least_normal(a_type), least_b = least_normal(b_type), least_sum = least_normal(sum);
  Strip largest, scale, total;
  for (unsigned j = 0; j < strip; ++j) largest[j] = std::max(magnitude(sums[j], least_sum), least_alignment);
  for (unsigned k = 0; k < depth; ++k) {
    const double of_a = magnitude(a[k], least_a);
#pragma GCC unroll 1
    for (unsigned j = 0; j < strip; ++j) {
      const double of_product = of_a * magnitude(b[k * b_stride + j], least_b);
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

/// A matrix in single precision, with the magnitude of each element.
template <std::size_t Size>
struct Singles {
  /// False unless each element is zero, or between 1 / `limit` and `limit`.
  bool read(const double* from, unsigned count, double least, float limit) {
    u32 outside = 0;
    for (unsigned at = 0; at < count; ++at) {
      const auto value = values[at] = static_cast<float>(from[at]);
      const float size = std::abs(value), power = std::bit_cast<float>(to_word(value) & 0x7F800000);
      magnitudes[at] = value == 0 ? 0 : std::max(power, static_cast<float>(least));
      outside |= static_cast<u32>(!(size <= limit)) | static_cast<u32>((size * limit < 1) & (size != 0));
    }
    return outside == 0;
  }

  alignas(32) std::array<float, Size> values, magnitudes;
};

/// A shortcut for add_aligned, with the same bits. No factor has more than 11 bits, so while the numbers are far from
/// the ends of a float's range, a float holds each scaled product exactly, and converting it to an integer is the cut.
/// False, with nothing done, for other numbers.
template <Type Sum>
bool add_in_singles(Matrices& matrices, Type factor) {
  using Floats = float __attribute__((vector_size(strip * sizeof(float))));
  constexpr unsigned deepest = 16;
  const auto [m, n, k] = matrices.shape;
  Singles<32 * deepest> a, b;
  Singles<std::tuple_size_v<decltype(Matrices::sums)>> c;
  if (k > deepest || !a.read(matrices.a.data(), m * k, least_normal(factor), 0x1p50F) ||
      !b.read(matrices.b.data(), k * n, least_normal(factor), 0x1p50F) ||
      !c.read(matrices.sums.data(), m * n, least_normal(Sum), 0x1p100F))
    return false;

  const auto strip_at = [](const auto& numbers, unsigned at) -> const Floats& {
    return *reinterpret_cast<const Floats*>(&numbers[at]);
  };
  // Sixteen terms of up to 2^27 could overflow one sum of 32 bits.
  alignas(32) std::array<s32, 256> even, odd;
  alignas(32) std::array<float, 256> units;
  for (unsigned row = 0; row < m; ++row) {
    for (unsigned column = 0; column < n; column += strip) {
      const unsigned at = row * n + column;
      Floats largest = strip_at(c.magnitudes, at), other = Floats{} + 0x1p-100F;
      for (unsigned term = 0; term < k; term += 2) {
        keep_greater(largest, a.magnitudes[row * k + term] * strip_at(b.magnitudes, term * n + column));
        keep_greater(other, a.magnitudes[row * k + term + 1] * strip_at(b.magnitudes, (term + 1) * n + column));
      }
      keep_greater(largest, other);
      const Floats scale = 0x1p25F / largest;
      S32x8 first = __builtin_convertvector(strip_at(c.values, at) * scale, S32x8), second{};
      for (unsigned term = 0; term < k; term += 2) {
        first +=
            __builtin_convertvector(a.values[row * k + term] * strip_at(b.values, term * n + column) * scale, S32x8);
        second += __builtin_convertvector(
            a.values[row * k + term + 1] * strip_at(b.values, (term + 1) * n + column) * scale, S32x8);
      }
      *reinterpret_cast<S32x8*>(&even[at]) = first;
      *reinterpret_cast<S32x8*>(&odd[at]) = second;
      *reinterpret_cast<Floats*>(&units[at]) = largest * 0x1p-25F;
    }
  }
  for (unsigned at = 0, count = m * n; at < count; ++at) {
    const double total = (static_cast<double>(even[at]) + odd[at]) * units[at];
    // It is far from overflow and underflow, so cutting it to a float only drops bits.
    matrices.sums[at] = Sum == Type::f16 ? round_sum(total, Sum) : std::bit_cast<double>(to_word(total) >> 29 << 29);
  }
  return true;
}

void add_all_aligned(Matrices& matrices, Type factor, Type sum, unsigned depth, bool shortcuts) {
  if (shortcuts && depth == matrices.shape.k &&
      (sum == Type::f16 ? add_in_singles<Type::f16>(matrices, factor) : add_in_singles<Type::f32>(matrices, factor)))
    return;
  const auto [m, n, k] = matrices.shape;
  for (unsigned first = 0; first < k; first += depth) {
    for (unsigned row = 0; row < m; ++row) {
      for (unsigned column = 0; column < n; column += strip) {
        add_aligned(&matrices.sums[row * n + column], &matrices.a[row * k + first], &matrices.b[first * n + column], n,
                    depth, {factor, factor, sum});
      }
    }
  }
}

void add_all_bytes(Matrices& matrices, Type a, Type b, Type sum) {
  constexpr unsigned fraction_bits = 13, dropped = 52 - fraction_bits;
  const auto [m, n, k] = matrices.shape;
  for (unsigned at = 0; at < m * n; at += strip)
    add_aligned(&matrices.sums[at], &matrices.a[at / n * k], &matrices.b[at % n], n, k,
                {a, b, sum, 1 << fraction_bits});
  for (double& total : std::span(matrices.sums).first(sum == Type::f32 ? m * n : 0))
    total = std::bit_cast<double>(to_word(total) >> dropped << dropped);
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

void accumulate_aligned(Matrices& matrices, Type factor, Type sum, unsigned depth, bool shortcuts) {
  vector_code<add_all_aligned>()(matrices, factor, sum, depth, shortcuts);
}

void accumulate_bytes(Matrices& matrices, Type a, Type b, Type sum) {
  vector_code<add_all_bytes>()(matrices, a, b, sum);
}

void accumulate_widened(Matrices& matrices, Type sum, bool shortcuts) {
  const auto [m, n, k] = matrices.shape;
  Matrices half;
  half.shape = {m, n, k / 2};
  half.sums.fill(0);
  for (const unsigned first : {0U, 2U}) {
    for (unsigned term = 0; term < k / 2; ++term) {
      const unsigned whole = term / 2 * 4 + term % 2 + first;
      for (unsigned row = 0; row < m; ++row) half.a[row * k / 2 + term] = matrices.a[row * k + whole];
      std::copy_n(&matrices.b[whole * n], n, &half.b[term * n]);
    }
    accumulate_aligned(half, Type::f16, sum, k / 2, shortcuts);
  }
  for (unsigned at = 0; at < m * n; ++at)
    matrices.sums[at] = static_cast<float>(matrices.sums[at]) + static_cast<float>(half.sums[at]);
}

void accumulate_doubles(Matrices& matrices, Rounding rounding) {
  const RoundingScope scope(rounding);
  fold(matrices, [](double sum, double a, double b) { return settle_nan(host::fma(a, b, sum), a, sum, b); });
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
