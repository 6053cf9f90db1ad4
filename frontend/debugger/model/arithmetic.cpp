#include "frontend/debugger/model/arithmetic.h"

#include <fmt/core.h>

namespace warpsim::debugger {
namespace {

using NumberKind = isa::debug::Type::Kind;

Value truth_of(bool holds) { return Value::of_ptx(isa::Type::pred, holds ? 1 : 0); }

template <class Number>
std::optional<bool> compare_numbers(std::string_view name, Number left, Number right) {
  if (name == "==") return left == right;
  if (name == "!=") return left != right;
  if (name == "<") return left < right;
  if (name == "<=") return left <= right;
  if (name == ">") return left > right;
  return name == ">=" ? std::optional(left >= right) : std::nullopt;
}

Value pointer_to(const Value& value) {
  if (!value.address) throw CommandError("that value is not in memory, so it has no address");
  const Value::Type pointer{NumberKind::pointer, value.type->name + '*', sizeof(sim::Address)};
  return {.type = std::make_shared<Value::Type>(pointer), .target = value.type, .bits = *value.address};
}

bool points(const Value& value) {
  return value.type->kind == NumberKind::pointer || value.type->kind == NumberKind::array;
}

Value with_reals(std::string_view name, const Value& left, const Value& right, const Viewpoint& at) {
  double a = left.read_real(at), b = right.read_real(at);
  const auto is_float = [](const Value& value) { return value.is_real() && value.type->bytes < 8; };
  // Unlike in C, a float that prints as 0.1 equals 0.1.
  const bool compares_float = compare_numbers(name, a, b) && (is_float(left) || is_float(right));
  const bool is_single =
      compares_float || ((is_float(left) || !left.is_real()) && (is_float(right) || !right.is_real()));
  if (is_single) {
    a = static_cast<float>(a);
    b = static_cast<float>(b);
  }
  if (const std::optional<bool> holds = compare_numbers(name, a, b)) return truth_of(*holds);
  if (name.find_first_of("+-*/") != 0) throw CommandError(fmt::format("`{}` needs integers", name));
  return Value::of_real(name == "+" ? a + b : name == "-" ? a - b : name == "*" ? a * b : a / b, is_single ? 4 : 8);
}

Value with_integers(std::string_view name, const Value& left, const Value& right, const Viewpoint& at) {
  const bool shifts = name == "<<" || name == ">>";
  const unsigned bytes = std::max<std::uint64_t>({4, left.type->bytes, shifts ? 0 : right.type->bytes});
  const auto is_unsigned = [&](const Value& value) {
    return value.type->bytes == bytes && value.type->kind != NumberKind::signed_integer;
  };
  const bool is_signed = !is_unsigned(left) && (shifts || !is_unsigned(right));
  const auto result = [&](std::uint64_t bits) {
    return Value::of_bits(is_signed ? NumberKind::signed_integer : NumberKind::unsigned_integer, bytes, bits);
  };
  const std::uint64_t a = result(left.read(at)).read(at), b = result(right.read(at)).read(at);
  const auto signed_a = static_cast<std::int64_t>(a), signed_b = static_cast<std::int64_t>(b);
  if (const std::optional<bool> holds =
          is_signed ? compare_numbers(name, signed_a, signed_b) : compare_numbers(name, a, b))
    return truth_of(*holds);
  if (shifts && b >= std::uint64_t{8} * bytes) throw CommandError("the shift is too large");
  if (shifts) return result(name == "<<" ? a << b : is_signed ? signed_a >> b : a >> b);
  if (name == "/" || name == "%") {
    if (b == 0) throw CommandError("division by zero");
    const std::uint64_t quotient = !is_signed ? a / b : signed_b == -1 ? 0 - a : signed_a / signed_b;
    return result(name == "/" ? quotient : a - quotient * b);
  }
  return result(name == "+"   ? a + b
                : name == "-" ? a - b
                : name == "*" ? a * b
                : name == "&" ? a & b
                : name == "|" ? a | b
                              : a ^ b);
}

}  // namespace

Value apply_operator(std::string_view name, const Value& operand, const Viewpoint& at) {
  if (name == "*") return operand.element(at, 0);
  if (name == "&") return pointer_to(operand);
  if (name == "!") return truth_of(!operand.is_true(at));
  const Value factor = Value::of_ptx(isa::Type::s32, name == "+" ? 1 : -1);
  return apply_operator(name == "~" ? "^" : "*", operand, factor, at);
}

Value apply_operator(std::string_view name, const Value& left, const Value& right, const Viewpoint& at) {
  if (name == "+" && points(right) && !points(left)) return apply_operator(name, right, left, at);
  if (name == "-" && points(left) && points(right)) {
    const Value first = left.element(at, 0);
    const auto distance = static_cast<std::int64_t>(*first.address - *right.element(at, 0).address);
    return Value::of_ptx(isa::Type::s64,
                         distance / static_cast<std::int64_t>(std::max<std::uint64_t>(first.type->bytes, 1)));
  }
  if ((name == "+" || name == "-") && points(left))
    return pointer_to(left.element(at, static_cast<std::int64_t>(name == "+" ? right.read(at) : 0 - right.read(at))));
  return left.is_real() || right.is_real() ? with_reals(name, left, right, at) : with_integers(name, left, right, at);
}

}  // namespace warpsim::debugger
