#include "sim/exec/libc/math_library.h"

#include <numbers>

#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/erf.hpp>
#include "sim/exec/compute/float.h"

namespace warpsim::sim {
namespace {

using namespace compute;
using Arguments = std::array<u64, 4>;

constexpr double pi = std::numbers::pi, sqrt2 = std::numbers::sqrt2;
constexpr double infinity = std::numeric_limits<double>::infinity();

// What the host's library lacks

double sinpi(double x) {
  const double turn = std::remainder(x, 2.0);
  if (turn == std::trunc(turn)) return std::copysign(0.0, x);
  return std::sin(pi * (std::abs(turn) > 0.5 ? std::copysign(1.0, turn) - turn : turn));
}

double cospi(double x) { return std::sin(pi * (0.5 - std::abs(std::remainder(x, 2.0)))); }

/// exp(x * x) * erfc(x), by its continued fraction where the factors would leave the range.
double erfcx(double x) {
  if (x < -27) return infinity;
  if (!(x > 10)) return std::exp(x * x) * (1 + std::fma(x, x, -(x * x))) * std::erfc(x);
  double tail = x;
  for (int term = 20; term > 0; --term) tail = x + term / (2 * tail);
  return std::numbers::inv_sqrtpi / tail;
}

/// A kernel gets a NaN or an infinity where Boost.Math would throw.
namespace policies = boost::math::policies;
using Quiet =
    policies::policy<policies::domain_error<policies::ignore_error>, policies::overflow_error<policies::ignore_error>,
                     policies::evaluation_error<policies::ignore_error>,
                     policies::rounding_error<policies::ignore_error>>;

double erfinv(double y) { return std::isnan(y) || y == 0 ? y : boost::math::erf_inv(y, Quiet()); }
double erfcinv(double y) { return std::isnan(y) ? y : boost::math::erfc_inv(y, Quiet()); }

double lgamma(double x) {
  int sign = 0;  // std::lgamma would write it to a global.
  return ::lgamma_r(x, &sign);
}

/// The modified Bessel function of the first kind, which is even for order 0 and odd for order 1.
template <int Order>
double bessel_i(double x) {
  constexpr double beyond_range = 720;
  if (std::isnan(x)) return x;
  const double size = std::abs(x) > beyond_range ? infinity : boost::math::cyl_bessel_i(Order, std::abs(x), Quiet());
  return Order == 0 ? size : std::copysign(size, x);
}

double norm3d(double a, double b, double c) { return std::hypot(std::hypot(a, b), c); }
double norm4d(double a, double b, double c, double d) { return std::hypot(std::hypot(a, b), std::hypot(c, d)); }

double scaled(double x, s32 power) { return std::ldexp(x, power); }
s32 ilogb(double x) { return std::isnan(x) || x == 0 ? std::numeric_limits<s32>::min() : std::ilogb(x); }

s64 whole_to_s64(double whole) {
  if (whole >= 0x1p63) return std::numeric_limits<s64>::max();
  return whole >= -0x1p63 ? static_cast<s64>(whole) : std::numeric_limits<s64>::min();
}

// Adapting a function to raw bits

/// A float function is its double counterpart, rounded.
template <class Real, class T>
using As = std::conditional_t<std::is_same_v<T, double>, Real, T>;

template <class Result, class... Parameters>
constexpr unsigned arity(Result (*)(Parameters...)) {
  return sizeof...(Parameters);
}

template <class T>
constexpr isa::Type type_of = std::is_same_v<T, double>  ? isa::Type::f64
                              : std::is_same_v<T, float> ? isa::Type::f32
                                                         : isa::Type::s32;

template <class Real, class Result, class... Parameters>
constexpr std::array<isa::Type, 5> types_of(Result (*)(Parameters...)) {
  return {type_of<As<Real, Result>>, type_of<As<Real, Parameters>>...};
}

template <class Real, class Result, class... Parameters>
u64 call(Result (*function)(Parameters...), const Arguments& arguments) {
  const auto result = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return static_cast<As<Real, Result>>(function(from_word<As<Real, Parameters>>(arguments[Index])...));
  }
  (std::index_sequence_for<Parameters...>{});
  if constexpr (std::is_floating_point_v<Result>) {
    return to_word(settle_nan(result));
  } else {
    return to_word(result);
  }
}

template <class Real, auto Function>
constexpr MathFunction adapted{arity(Function), [](const Arguments& bits) { return call<Real>(Function, bits); },
                               types_of<Real>(Function)};

struct Entry {
  std::string_view name;  ///< Of the double function; the float one ends in `f`.
  MathFunction for_double, for_float;
};

template <auto Double, auto Float = Double>
constexpr Entry any(std::string_view name) {
  return {name, adapted<double, +Double>, adapted<float, +Float>};
}

template <double (*Function)(double)>
constexpr Entry unary(std::string_view name) {
  return any<Function>(name);
}

template <double (*Function)(double, double)>
constexpr Entry binary(std::string_view name) {
  return any<Function>(name);
}

// clang-format off
constexpr std::array entries{
    unary<::sin>("sin"), unary<::cos>("cos"), unary<::tan>("tan"), unary<sinpi>("sinpi"), unary<cospi>("cospi"),
    unary<::asin>("asin"), unary<::acos>("acos"), unary<::atan>("atan"), binary<::atan2>("atan2"),
    unary<::sinh>("sinh"), unary<::cosh>("cosh"), unary<::tanh>("tanh"),
    unary<::asinh>("asinh"), unary<::acosh>("acosh"), unary<::atanh>("atanh"),
    unary<::exp>("exp"), unary<::exp2>("exp2"), unary<::expm1>("expm1"), binary<::pow>("pow"),
    unary<::log>("log"), unary<::log2>("log2"), unary<::log10>("log10"), unary<::log1p>("log1p"),
    unary<::logb>("logb"), any<ilogb>("ilogb"), unary<::sqrt>("sqrt"), unary<::cbrt>("cbrt"),
    binary<::hypot>("hypot"), any<norm3d>("norm3d"), any<norm4d>("norm4d"),
    unary<::erf>("erf"), unary<::erfc>("erfc"), unary<erfcx>("erfcx"), unary<erfinv>("erfinv"),
    unary<erfcinv>("erfcinv"), unary<::tgamma>("tgamma"), unary<lgamma>("lgamma"),
    unary<::j0>("j0"), unary<::j1>("j1"), unary<::y0>("y0"), unary<::y1>("y1"),
    unary<bessel_i<0>>("cyl_bessel_i0"), unary<bessel_i<1>>("cyl_bessel_i1"),
    unary<::floor>("floor"), unary<::ceil>("ceil"), unary<::trunc>("trunc"), unary<::round>("round"),
    unary<::nearbyint>("rint"), unary<::nearbyint>("nearbyint"), unary<::fabs>("fabs"), unary<saturate>("saturate"),
    binary<::fmod>("fmod"), binary<::remainder>("remainder"), binary<::fdim>("fdim"), binary<::copysign>("copysign"),
    binary<extreme<double, false>>("fmin"), binary<extreme<double, true>>("fmax"),
    any<static_cast<double (*)(double, double, double)>(::fma), ::fmaf>("fma"),
    any<static_cast<double (*)(double, double)>(::nextafter), ::nextafterf>("nextafter"),
    any<scaled>("ldexp"), any<scaled>("scalbn"),
    any<[](s32 order, double x) { return order < 0 ? f64_nan : ::jn(order, x); }>("jn"),
    any<[](s32 order, double x) { return order < 0 ? f64_nan : ::yn(order, x); }>("yn"),
    any<[](double x) { return std::pow(10.0, x); }>("exp10"),
    any<[](double x, s32 power) { return std::pow(x, power); }>("powi"),
    any<[](double x, double y) { return x / y; }>("fdivide"),
    any<[](double x) { return 1 / std::sqrt(x); }>("rsqrt"),
    any<[](double x) { return 1 / std::cbrt(x); }>("rcbrt"),
    any<[](double x, double y) { return 1 / std::hypot(x, y); }>("rhypot"),
    any<[](double a, double b, double c) { return 1 / norm3d(a, b, c); }>("rnorm3d"),
    any<[](double a, double b, double c, double d) { return 1 / norm4d(a, b, c, d); }>("rnorm4d"),
    any<[](double x) { return std::erfc(-x / sqrt2) / 2; }>("normcdf"),
    any<[](double p) { return -sqrt2 * erfcinv(2 * p); }>("normcdfinv"),
    any<[](double x) { return whole_to_s64(std::nearbyint(x)); }>("llrint"),
    any<[](double x) { return whole_to_s64(std::round(x)); }>("llround"),
    any<[](double x) { return s32{std::isnan(x)}; }>("isnan"),
    any<[](double x) { return s32{std::isinf(x)}; }>("isinf"),
    any<[](double x) { return s32{std::isfinite(x)}; }>("isfinite"),
    any<[](double x) { return s32{std::isfinite(x)}; }>("finite"),
    any<[](double x) { return s32{std::signbit(x)}; }>("signbit"),
};
// clang-format on

bool remove_prefix(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

}  // namespace

std::optional<MathFunction> find_math_function(std::string_view name) {
  if (!remove_prefix(name, "__nv_")) return std::nullopt;
  remove_prefix(name, "fast_");
  for (const Entry& entry : entries) {
    std::string_view suffix = name;
    if (!remove_prefix(suffix, entry.name)) continue;
    if (suffix == "f") return entry.for_float;
    if (suffix.empty() || suffix == "d") return entry.for_double;  // As in `isnand`.
  }
  return std::nullopt;
}

}  // namespace warpsim::sim
