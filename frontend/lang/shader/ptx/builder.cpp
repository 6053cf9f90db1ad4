#include "frontend/lang/shader/ptx/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpsim::shader {
namespace {

std::optional<std::uint64_t> fold(IntOp op, Scalar left, Scalar right) {
  const std::uint64_t a = left.bits, b = right.bits;
  const std::int64_t sa = left.as_signed(), sb = right.as_signed();
  if (op >= IntOp::udiv && op <= IntOp::srem && (sb == 0 || sb == -1)) return std::nullopt;
  // clang-format off
  switch (op) {
    case IntOp::add: return a + b;
    case IntOp::sub: return a - b;
    case IntOp::mul: return a * b;
    case IntOp::udiv: return a / b;
    case IntOp::sdiv: return sa / sb;
    case IntOp::urem: return a % b;
    case IntOp::srem: return sa % sb;
    case IntOp::umin: return std::min(a, b);
    case IntOp::smin: return std::min(sa, sb);
    case IntOp::umax: return std::max(a, b);
    case IntOp::smax: return std::max(sa, sb);
    case IntOp::bit_and: return a & b;
    case IntOp::bit_or: return a | b;
    case IntOp::bit_xor: return a ^ b;
    case IntOp::shl: return b < 64 ? a << b : 0;
    case IntOp::lshr: return b < 64 ? a >> b : 0;
    case IntOp::ashr: return sa >> std::min<std::uint64_t>(b, 63);
  }
  // clang-format on
  return std::nullopt;
}

std::string opcode_of(IntOp op, Rep rep) {
  constexpr std::array<std::string_view, 17> opcodes{"add.s", "sub.s", "mul.lo.s", "div.u", "div.s", "rem.u",
                                                     "rem.s", "min.u", "min.s",    "max.u", "max.s", "and.b",
                                                     "or.b",  "xor.b", "shl.b",    "shr.u", "shr.s"};
  const std::string_view opcode = opcodes[static_cast<std::size_t>(op)];
  if (rep == Rep::pred) return fmt::format("{}pred", opcode.substr(0, opcode.size() - 1));
  return fmt::format("{}{}", opcode, bits_of(rep));
}

bool commutes(IntOp op) { return op == IntOp::add || op == IntOp::mul || (op >= IntOp::umin && op <= IntOp::bit_xor); }

std::uint64_t all_ones(Rep rep) { return rep == Rep::pred ? 1 : low_bits(bits_of(rep)); }

}  // namespace

std::optional<Scalar> Builder::simplify(IntOp op, Scalar a, Scalar b) {
  using enum IntOp;
  if (!b.is_constant()) return std::nullopt;
  if (a.is_constant()) {
    const std::optional<std::uint64_t> folded = fold(op, a, b);
    return folded ? std::optional(constant(a.rep, *folded)) : std::nullopt;
  }
  if (b.is(0) && (op == add || op == sub || op >= bit_or)) return a;
  if (b.is(0) && (op == mul || op == bit_and)) return b;
  if (b.is(1) && (op == mul || op == udiv || op == sdiv)) return a;
  if (op == bit_or && b.is(all_ones(a.rep))) return b;
  if (op == bit_xor && b.is(all_ones(a.rep))) return compute("not" + opcode_of(op, a.rep).substr(3), a.rep, {a});
  const std::uint64_t possible_bits = low_bits(std::bit_width(largest(a))) & all_ones(a.rep);
  if (op == bit_and && (possible_bits & ~b.bits) == 0) return a;
  const bool is_positive = largest(a) <= all_ones(a.rep) / 2 && b.as_signed() > 0;
  if (is_positive && (op == sdiv || op == srem)) return integer(op == sdiv ? udiv : urem, a, b);
  if (op == udiv && std::has_single_bit(b.bits)) return integer(lshr, a, std::countr_zero(b.bits));
  if (op == urem && std::has_single_bit(b.bits)) return integer(bit_and, a, b.bits - 1);
  return std::nullopt;
}

void Builder::note_bounds(Scalar result, IntOp op, Scalar a, Scalar b) {
  using enum IntOp;
  if (result.rep != Rep::i32) return;
  const std::uint64_t x = largest(a), y = largest(b);
  if (op == add) at_most(result, x + y);
  if (op == mul) at_most(result, x * y);
  if (op == sub && a.is_constant() && y <= x) at_most(result, x);
  if (op == bit_and || op == umin) at_most(result, std::min(x, y));
  if (op == bit_or || op == bit_xor) at_most(result, low_bits(std::bit_width(x | y)));
  if (!b.is_constant()) return;
  if (op == udiv && y != 0) at_most(result, x / y);
  if (op == urem) at_most(result, y - 1);
  if (op == shl && y < 32) at_most(result, x << y);
  if (y < 32 && (op == lshr || (op == ashr && x <= INT32_MAX))) at_most(result, x >> y);
  if (op == add && x + y <= INT32_MAX) {
    info(result).base = a;
    info(result).addend = y;
  }
}

Scalar Builder::integer(IntOp op, Scalar a, Scalar b) {
  if (commutes(op) && a.is_constant()) std::swap(a, b);
  if (const std::optional<Scalar> simple = simplify(op, a, b)) return *simple;
  const Scalar result = compute(opcode_of(op, a.rep), a.rep, {a, b});
  note_bounds(result, op, a, b);
  return result;
}

Scalar Builder::at_most(Scalar a, std::uint64_t largest) {
  if (a.is_register()) info(a).largest = std::min(info(a).largest, largest);
  return a;
}

Scalar Builder::compare(Compare how, Scalar a, Scalar b) {
  const auto row = static_cast<std::size_t>(how);
  if (a.is_constant() && b.is_constant()) {
    const std::array outcomes{a.bits == b.bits,
                              a.bits != b.bits,
                              a.bits < b.bits,
                              a.bits <= b.bits,
                              a.as_signed() < b.as_signed(),
                              a.as_signed() <= b.as_signed()};
    return truth(outcomes[row]);
  }
  if (a.rep == Rep::pred) {
    const Scalar differ = integer(IntOp::bit_xor, a, b);
    return how == Compare::ne ? differ : invert(differ);
  }
  constexpr std::array<std::string_view, 6> tests{"eq.u", "ne.u", "lt.u", "le.u", "lt.s", "le.s"};
  return compute(fmt::format("setp.{}{}", tests[row], bits_of(a.rep)), Rep::pred, {a, b});
}

Scalar Builder::select(Scalar condition, Scalar if_true, Scalar if_false) {
  if (condition.is_constant() || if_true == if_false) return condition.is(0) ? if_false : if_true;
  if (if_true.rep == Rep::pred) return either(both(condition, if_true), both(invert(condition), if_false));
  const Scalar result = typed("selp", {if_true, if_false, condition});
  return at_most(result, std::max(largest(if_true), largest(if_false)));
}

Scalar Builder::resize(Scalar a, Rep to, bool is_signed) {
  if (a.rep == to) return a;
  if (a.is_constant()) return constant(to, is_signed ? a.as_signed() : a.bits);
  return compute(to == Rep::i32 ? "cvt.u32.u64" : is_signed ? "cvt.s64.s32" : "cvt.u64.u32", to, {a});
}

Scalar Builder::sign_extend(Scalar a, unsigned from_bits) {
  if (from_bits >= 32) return a;
  return integer(IntOp::ashr, integer(IntOp::shl, a, 32 - from_bits), 32 - from_bits);
}

Scalar Builder::to_integer(Scalar a, Rep to, bool is_signed) {
  return compute(fmt::format("cvt.rzi.{}{}.{}", is_signed ? 's' : 'u', bits_of(to), name_of(a.rep)), to, {a});
}

Scalar Builder::to_real(Scalar a, Rep to, bool is_signed) {
  if (a.is_constant() && a.rep == Rep::i32) return real(to, is_signed ? a.as_signed() : 1.0 * a.bits);
  return compute(fmt::format("cvt.rn.{}.{}{}", name_of(to), is_signed ? 's' : 'u', bits_of(a.rep)), to, {a});
}

Scalar Builder::reinterpret(Scalar a, Rep to) {
  if (a.rep == to) return a;
  return a.is_constant() ? constant(to, a.bits) : compute(fmt::format("mov.b{}", bits_of(to)), to, {a});
}

Scalar Builder::highest_bit(Scalar a) {
  if (a.is_constant()) return word(std::bit_width(a.bits) - 1);
  return compute(fmt::format("bfind.u{}", bits_of(a.rep)), Rep::i32, {a});
}

Scalar Builder::count_bits(Scalar a) {
  if (a.is_constant()) return word(std::popcount(a.bits));
  return at_most(compute(fmt::format("popc.b{}", bits_of(a.rep)), Rep::i32, {a}), bits_of(a.rep));
}

Scalar Builder::typed(std::string_view opcode, const Value& inputs) {
  const Rep rep = inputs.at(0).rep;
  const bool only_moves = opcode == "selp" || opcode == "neg" || opcode == "abs";
  return compute(fmt::format("{}{}.{}", opcode, only_moves ? "" : flush_suffix(rep), name_of(rep)), rep, inputs);
}

Scalar Builder::round(std::string_view mode, Scalar a) {
  return compute(fmt::format("cvt.{}{}.{}.{}", mode, flush_suffix(a.rep), name_of(a.rep), name_of(a.rep)), a.rep, {a});
}

Scalar Builder::fcompare(std::string_view how, Scalar a, Scalar b) {
  return compute(fmt::format("setp.{}{}.{}", how, flush_suffix(a.rep), name_of(a.rep)), Rep::pred, {a, b});
}

Scalar Builder::dot(const Value& a, const Value& b) {
  Scalar sum = fmul(a.at(0), b.at(0));
  for (std::size_t index = 1; index < a.size(); ++index) sum = fma(a[index], b.at(index), sum);
  return sum;
}

Scalar Builder::to_half_bits(Scalar a) {
  const Scalar half = compute(fmt::format("cvt.rn.f16.{}", name_of(a.rep)), Rep::b16, {in_register(a)});
  return at_most(compute("cvt.u32.u16", Rep::i32, {half}), UINT16_MAX);
}

Scalar Builder::from_half_bits(Scalar a) {
  return compute("cvt.f32.f16", Rep::f32, {compute("cvt.u16.u32", Rep::b16, {in_register(a)})});
}

}  // namespace warpsim::shader
